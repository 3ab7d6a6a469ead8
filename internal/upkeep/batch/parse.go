package batch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/text/arguments"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
)

// Parse reads a JSON array of operations. An error names the line.
func Parse(text []byte) ([]Operation, error) {
	refuse := func(offset int64, why error) error {
		line := 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
		return fault.New(fault.Usage, "line %d: %v", line, why).
			WithHint(`Give a JSON array such as [{"op": "write", "path": "…", "content": "…"}].`)
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		offset := int64(len(text))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		}
		return nil, refuse(offset, fault.New(fault.Usage, "not valid JSON: %v", err))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('[') {
		return nil, refuse(0, fault.New(fault.Usage, "the input is not a JSON array"))
	}
	var operations []Operation
	for decoder.More() {
		if len(operations) == MaxOperations {
			return nil, tooMany()
		}
		var object json.RawMessage
		_ = decoder.Decode(&object) // the whole is valid
		operation, err := parseOne(object)
		if err != nil {
			start := decoder.InputOffset() - int64(len(object))
			return nil, refuse(start, fault.Within(err, "operation %d", len(operations)+1))
		}
		operations = append(operations, operation)
	}
	return operations, nil
}

// head is an operation's verb, and the other names that its files may go by.
type head struct {
	Op      string  `json:"op"`
	Path    string  `json:"path"`
	From    string  `json:"from"`
	Content *string `json:"content"`
}

var parsers = map[string]func(object []byte, h head) (Operation, error){
	action.Write.Name:  parseWrite,
	action.Edit.Name:   parseEdit,
	action.Move.Name:   parseMove,
	action.Remove.Name: parseRemove,
}

// Holds reports whether a verb can be an operation.
func Holds(verb string) bool { return parsers[verb] != nil }

// Takes reports whether some operation has an argument of that name.
func Takes(argument string) bool {
	return slices.Contains(slices.Concat(
		ownArguments[edit.WriteRequest](),
		ownArguments[edit.Request](),
		ownArguments[refactor.MoveRequest](),
		ownArguments[remove.Request](),
	), argument)
}

func parseOne(object []byte) (Operation, error) {
	var h head
	if err := arguments.Decode(object, &h); err != nil {
		return Operation{}, err
	}
	h.Op = strings.ToLower(strings.TrimSpace(h.Op))
	parse, known := parsers[h.Op]
	if !known {
		return Operation{}, fault.New(fault.Usage, `"op" is %q, and must be write, edit, mv or rm`, h.Op)
	}
	return parse(object, h)
}

func parseWrite(object []byte, h head) (Operation, error) {
	r, err := decode[edit.WriteRequest](object, h)
	if h.Content == nil {
		err = cmp.Or(err, h.needs("content"))
	}
	if r.Path == "" {
		err = cmp.Or(err, h.needs("path"))
	}
	return Write(r), err
}

func parseEdit(object []byte, h head) (Operation, error) {
	r, err := decode[edit.Request](object, h, "path")
	r.Page = cmp.Or(r.Page, h.Path)
	if r.Page == "" {
		err = cmp.Or(err, h.needs("page"))
	}
	return Edit(r), err
}

// parseMove takes "path" for whichever end has no other name.
func parseMove(object []byte, h head) (Operation, error) {
	r, err := decode[refactor.MoveRequest](object, h, "path", "from")
	r.Page = cmp.Or(r.Page, h.From)
	if r.Page == "" {
		r.Page = h.Path
	} else {
		r.To = cmp.Or(r.To, h.Path)
	}
	if err == nil && (r.Page == "" || r.To == "") {
		err = fault.New(fault.Usage, `mv needs "page" and "path"`)
	}
	return Move(r), err
}

func parseRemove(object []byte, h head) (Operation, error) {
	r, err := decode[remove.Request](object, h, "path")
	r.Page = cmp.Or(r.Page, h.Path)
	if r.Page == "" {
		err = cmp.Or(err, h.needs("page"))
	}
	return Remove(r), err
}

func (h head) needs(key string) error { return fault.New(fault.Usage, "%s needs %q", h.Op, key) }

// ownArguments returns those of a request, without a message and propose, which belong to the batch as a whole.
func ownArguments[R any]() []string {
	ofBatch := arguments.Names(reflect.TypeFor[change.ZonedOptions]())
	return slices.DeleteFunc(arguments.Names(reflect.TypeFor[R]()), func(name string) bool {
		return slices.Contains(ofBatch, name)
	})
}

func decode[R any](object []byte, h head, aliases ...string) (request R, err error) {
	if _, err := arguments.Given(object, h.Op, slices.Concat([]string{"op"}, ownArguments[R](), aliases)); err != nil {
		return request, err
	}
	err = arguments.Decode(object, &request)
	return request, err
}
