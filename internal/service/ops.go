package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/relink"
)

// MaxOps bounds the operations of one apply.
const MaxOps = 1000

// Op is one operation of apply. Its keys are the flags of the command of that name.
type Op struct {
	Op      string  `json:"op"`
	Path    string  `json:"path"`
	Page    string  `json:"page"`
	From    string  `json:"from"`
	To      string  `json:"to"`
	Base    string  `json:"base"`
	Content *string `json:"content"`
	Replace *string `json:"replace"`
	With    *string `json:"with"`
	Append  *string `json:"append"`
	Section string  `json:"section"`
	Force   bool    `json:"force"`
	All     bool    `json:"all"`
	Set     pairs   `json:"set"`
	Unset   pairs   `json:"unset"`
	Add     pairs   `json:"add"`
	Remove  pairs   `json:"remove"`
}

var opKeys = map[string][]string{
	"write": {"op", "path", "content", "base", "force", "set"},
	"edit":  {"op", "page", "path", "base", "replace", "with", "all", "append", "section", "set", "unset", "add", "remove"},
	"mv":    {"op", "page", "path", "from", "to", "base"},
	"rm":    {"op", "page", "path", "base", "force"},
}

// ParseOps reads the input of apply. An error names the line.
func ParseOps(text string) ([]Op, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	refuse := func(offset int64, format string, args ...any) error {
		line := 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
		return fault.New(fault.Usage, "line %d: %s", line, fmt.Sprintf(format, args...)).
			WithHint(`Give a JSON array such as [{"op": "write", "path": "…", "content": "…"}].`)
	}
	var whole json.RawMessage
	if err := json.Unmarshal([]byte(text), &whole); err != nil {
		offset := int64(len(text))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		}
		return nil, refuse(offset, "not valid JSON: %v", err)
	}
	if first, _ := decoder.Token(); first != json.Delim('[') {
		return nil, refuse(0, "the input is not a JSON array")
	}
	var ops []Op
	for decoder.More() {
		if len(ops) == MaxOps {
			return nil, fault.New(fault.Invalid, "there are over 1,000 operations, which is the limit").WithHint("Split them over several calls.")
		}
		var raw json.RawMessage
		_ = decoder.Decode(&raw) // the whole is valid
		op, err := parseOp(raw)
		if err != nil {
			return nil, refuse(decoder.InputOffset()-int64(len(raw)), "operation %d: %v", len(ops)+1, err)
		}
		ops = append(ops, op)
	}
	return ops, nil
}

func parseOp(raw json.RawMessage) (op Op, err error) {
	if err := json.Unmarshal(raw, &op); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return op, fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
		} else if ok {
			return op, errors.New("it is not a JSON object")
		}
		return op, err
	}
	op.Op = strings.ToLower(strings.TrimSpace(op.Op))
	known, ok := opKeys[op.Op]
	if !ok {
		return op, fmt.Errorf(`"op" is %q, and must be write, edit, mv or rm`, op.Op)
	}
	var seen []string
	err = members(raw, func(key string, value json.RawMessage) error {
		switch key = strings.ToLower(key); {
		case slices.Contains(seen, key):
			return fmt.Errorf("%q is given twice", key)
		case !slices.Contains(known, key) && string(value) != "null":
			return fmt.Errorf("%s takes no %q; it takes %s", op.Op, key, strings.Join(known[1:], ", "))
		}
		seen = append(seen, key)
		return nil
	})
	switch {
	case err != nil:
	case op.Op == "write" && op.Content == nil:
		err = errors.New(`write needs "content"`)
	case op.Op == "mv" && (op.Page+op.From == "" || op.Path+op.To == "") && (op.Path == "" || op.To == ""):
		err = errors.New(`mv needs "page" and "path"`)
	case op.Page+op.Path+op.From == "":
		err = fmt.Errorf("%s needs %q", op.Op, known[1])
	}
	return op, err
}

// members visits a valid JSON object in the order written.
func members(object []byte, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		key, _ := decoder.Token()
		var value json.RawMessage
		if err = decoder.Decode(&value); err == nil {
			err = visit(fmt.Sprint(key), value)
		}
	}
	return err
}

// pairs are the values of a repeatable flag: "k=v", ["k=v", …] or {"k": v, …}.
type pairs []string

func (p *pairs) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*p = make(pairs, 1)
		return json.Unmarshal(data, &(*p)[0])
	case '{':
		return members(data, func(key string, value json.RawMessage) error {
			text, err := flagText(value)
			*p = append(*p, key+"="+text)
			return err
		})
	}
	return json.Unmarshal(data, (*[]string)(p))
}

func flagText(value json.RawMessage) (text string, err error) {
	switch value[0] {
	case '"', 'n':
		err = json.Unmarshal(value, &text)
		return text, err
	case '{':
		return "", errors.New("a field's value cannot be a JSON object")
	case '[':
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // it is valid
		texts := make([]string, len(items))
		for i, item := range items {
			if texts[i], err = flagText(item); err != nil {
				return "", err
			}
		}
		return note.Items(texts...).String(), nil
	}
	return string(value), nil
}

func (op Op) plan(p *change.Plan) error {
	page := cmp.Or(op.Page, op.From, op.Path)
	switch op.Op {
	case "write":
		return p.Write(change.Write{Path: op.Path, Content: *op.Content, Base: op.Base, Force: op.Force, Set: op.Set})
	case "edit":
		return p.Edit(change.Edit{Page: page, Base: op.Base, Replace: op.Replace, With: op.With, Append: op.Append, Section: op.Section,
			All: op.All, Set: op.Set, Unset: op.Unset, Add: op.Add, Remove: op.Remove})
	case "mv":
		return relink.Move(p, page, cmp.Or(op.To, op.Path), op.Base)
	}
	return relink.Remove(p, page, op.Base, op.Force)
}
