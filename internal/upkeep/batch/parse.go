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
	"nexus/internal/upkeep/archive"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/rename"
)

// Parse reads a JSON array of operations. An error names the line.
func Parse(text []byte) ([]Operation, error) {
	if err := checkValid(text); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('[') {
		return nil, refuseAt(text, 0, fault.New(fault.Usage, "the input is not a JSON array"))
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
			start := int(decoder.InputOffset()) - len(object)
			return nil, refuseAt(text, start, fault.Within(err, "operation %d", len(operations)+1))
		}
		operations = append(operations, operation)
	}
	return operations, nil
}

func checkValid(text []byte) error {
	err := json.Unmarshal(text, new(json.RawMessage))
	if err == nil {
		return nil
	}
	offset := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = min(offset, int(syntax.Offset))
	}
	return refuseAt(text, offset, fault.New(fault.Usage, "not valid JSON: %v", err))
}

// refuseAt names the line that an offset of the text is on.
func refuseAt(text []byte, offset int, why *fault.Error) error {
	line := 1 + bytes.Count(text[:offset], []byte("\n"))
	return fault.New(fault.Usage, "line %d: %v", line, why).
		WithHint(`Give a JSON array such as [{"op": "write", "path": "…", "content": "…"}].`)
}

// head is an operation's verb, and the other names that its files may go by.
type head struct {
	Op      string  `json:"op"`
	Path    string  `json:"path"`
	From    string  `json:"from"`
	Content *string `json:"content"`
}

var parsers = map[string]func(object []byte, h head) (Operation, error){
	action.Write.Name:   parseWrite,
	action.Edit.Name:    parseEdit,
	action.Move.Name:    parseMove,
	action.Remove.Name:  parseRemove,
	mergeVerb:           parseMerge,
	action.Rename.Name:  parseRename,
	action.Archive.Name: parseArchive,
}

// HoldsVerb reports whether a verb can be an operation.
func HoldsVerb(verb string) bool { return parsers[verb] != nil }

// TakesArgument reports whether some operation has an argument of that name.
func TakesArgument(argument string) bool {
	return slices.Contains(slices.Concat(
		ownArguments[edit.WriteRequest](),
		ownArguments[edit.Request](),
		ownArguments[refactor.MoveRequest](),
		ownArguments[remove.Request](),
		ownArguments[refactor.MergeRequest](),
		ownArguments[rename.Request](),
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
		return Operation{}, fault.New(fault.Usage,
			`"op" is %q, and must be write, edit, mv, rm, merge, rename or archive`, h.Op)
	}
	return parse(object, h)
}

func parseWrite(object []byte, h head) (Operation, error) {
	r, err := decode[edit.WriteRequest](object, h)
	switch {
	case err != nil:
		return Operation{}, err
	case h.Content == nil:
		return Operation{}, h.needs("content")
	case r.Path == "":
		return Operation{}, h.needs("path")
	}
	return Write(r), nil
}

func parseEdit(object []byte, h head) (Operation, error) {
	r, err := decode[edit.Request](object, h, "path")
	if err != nil {
		return Operation{}, err
	}
	r.Page = cmp.Or(r.Page, h.Path)
	if r.Page == "" {
		return Operation{}, h.needs("page")
	}
	return Edit(r), nil
}

// parseMove takes "path" for whichever end has no other name.
func parseMove(object []byte, h head) (Operation, error) {
	r, err := decode[refactor.MoveRequest](object, h, "path", "from")
	if err != nil {
		return Operation{}, err
	}
	r.Page = cmp.Or(r.Page, h.From)
	if r.Page == "" {
		r.Page = h.Path
	} else {
		r.To = cmp.Or(r.To, h.Path)
	}
	if r.Page == "" || r.To == "" {
		return Operation{}, fault.New(fault.Usage, `mv needs "page" and "path"`)
	}
	return Move(r), nil
}

func parseRemove(object []byte, h head) (Operation, error) {
	r, err := decode[remove.Request](object, h, "path")
	if err != nil {
		return Operation{}, err
	}
	r.Page = cmp.Or(r.Page, h.Path)
	if r.Page == "" {
		return Operation{}, h.needs("page")
	}
	return Remove(r), nil
}

func parseMerge(object []byte, h head) (Operation, error) {
	r, err := decode[refactor.MergeRequest](object, h, "from")
	r.Page = cmp.Or(r.Page, h.From)
	return Merge(r), cmp.Or(err, h.needsAll("page", r.Page, "into", r.Into))
}

func parseRename(object []byte, h head) (Operation, error) {
	r, err := decode[rename.Request](object, h)
	return Rename(r), cmp.Or(err, h.needsAll("kind", string(r.Kind), "old", r.Old, "new", r.New))
}

func parseArchive(object []byte, h head) (Operation, error) {
	r, err := decode[archive.Request](object, h, "path")
	r.Page = cmp.Or(r.Page, h.Path)
	return Archive(r), cmp.Or(err, h.needsAll("page", r.Page))
}

// needsAll takes keys and their values by turns, and refuses the first that is empty.
func (h head) needsAll(keysAndValues ...string) error {
	for pair := range slices.Chunk(keysAndValues, 2) {
		if pair[1] == "" {
			return h.needs(pair[0])
		}
	}
	return nil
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
	takes := slices.Concat([]string{"op"}, ownArguments[R](), aliases)
	if _, err := arguments.Given(object, h.Op, takes); err != nil {
		return request, err
	}
	err = arguments.Decode(object, &request)
	return request, err
}
