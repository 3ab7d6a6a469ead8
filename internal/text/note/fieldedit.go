package note

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"nexus/internal/fault"
	"nexus/internal/text/message"
)

// editor splices one field's bytes. Every result is parsed again and compared,
// so YAML of a shape that it misjudges is refused and never damaged.
type editor struct {
	front
	data  []byte
	lines lineIndex
	key   string
	at    int // index of key in fields, or -1
}

func edit(data []byte, key string) (*editor, error) {
	e := &editor{data: data, lines: indexLines(data), key: key}
	e.front = readFront(data, e.lines)
	for _, problem := range []Mark{NotText(data), e.problem} {
		if problem.Text != "" {
			return nil, fault.New(fault.Invalid, "line %d: %s", problem.Line, problem.Text).
				WithHint("No field can be changed until that line is mended.")
		}
	}
	if e.at = e.fields.index(key); e.at >= 0 {
		e.key = e.fields[e.at].Key
	}
	return e, nil
}

// Set gives a field a value, adding the field or the frontmatter if need be.
func Set(data []byte, key string, v Value) ([]byte, error) {
	e, err := edit(data, key)
	if err != nil {
		return nil, err
	}
	if e.at < 0 {
		return e.choose(v.items, e.added(v))
	}
	if old := e.fields[e.at]; old.Shape != Nested && (old.Shape == List) == v.list && slices.Equal(old.Values, v.items) {
		return data, nil
	}
	return e.choose(v.items, e.inPlace(v), e.replaced(v))
}

// Unset removes a field.
func Unset(data []byte, key string) ([]byte, error) {
	e, err := edit(data, key)
	if err != nil || e.at < 0 {
		return data, err
	}
	from, to := e.extent(data, e.lines, e.at)
	return e.choose(nil, splice(data, from, to, ""))
}

// AddItem adds item to the end of a list. A scalar becomes a list.
func AddItem(data []byte, key, item string) ([]byte, error) {
	e, err := edit(data, key)
	if err != nil {
		return nil, err
	}
	if e.at < 0 {
		return Set(data, key, Items(item))
	}
	if e.fields[e.at].Shape == Nested {
		return nil, fault.New(fault.Invalid, "line %d: %s is not a list of plain values", e.fields[e.at].Line, key)
	}
	want := Items(append(slices.Clone(e.fields[e.at].Values), item)...)
	return e.choose(want.items, e.appended(item), e.inPlace(want), e.replaced(want))
}

// MapItems replaces each value of a field with f's result, keeping its quoting
// where that can hold it. An empty result removes the value.
func MapItems(data []byte, key string, f func(string) string) ([]byte, error) {
	fields, _ := ParseFields(data)
	values := fields.List(key)
	for i, old := range slices.Backward(values) {
		text := f(old)
		if text == old {
			continue
		}
		e, err := edit(data, key)
		if err != nil {
			return nil, err
		}
		want := Value{items: slices.Clone(e.fields[e.at].Values), list: e.fields[e.at].Shape == List}
		if want.items[i] = text; text == "" {
			want = Items(want.items...)
		}
		if data, err = e.choose(want.items, e.itemChanged(i, text), e.inPlace(want), e.replaced(want)); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// choose returns the first candidate in which the field has the wanted values
// and every other field is as it was.
func (e *editor) choose(want []string, candidates ...[]byte) ([]byte, error) {
	others := func(fields Fields) Fields {
		kept := Fields{}
		for _, f := range fields {
			if f.Line = 0; f.Key != e.key {
				kept = append(kept, f)
			}
		}
		return kept
	}
	for _, data := range candidates {
		if data == nil {
			continue
		}
		fields, problem := ParseFields(data)
		var got []string
		if f, ok := fields.Get(e.key); ok && f.Key == e.key {
			got = f.Values
		}
		if problem.Text == "" && slices.Equal(got, want) && reflect.DeepEqual(others(fields), others(e.fields)) {
			return data, nil
		}
		if fences(data).end > MaxFrontBytes {
			return nil, fault.New(fault.Invalid, "the frontmatter would be over the limit of 256 KiB")
		}
	}
	return nil, fault.New(fault.Invalid, "%s cannot be changed without touching other fields, because of how the YAML is laid out", e.key).
		WithHint("Use %s on its text.", message.Verb("edit").With("replace", ""))
}

func (e *editor) indent() string {
	if len(e.nodes) == 0 {
		return ""
	}
	return strings.Repeat(" ", e.nodes[0].Column-1)
}

func (e *editor) added(v Value) []byte {
	line := e.indent() + v.line(e.key) + eol(e.data)
	if e.present {
		return splice(e.data, e.end, e.end, line)
	}
	return splice(e.data, e.body, e.body, "---"+eol(e.data)+line+"---"+eol(e.data))
}

// replaced rewrites the field's lines, and keeps a block list a block list.
func (e *editor) replaced(v Value) []byte {
	from, to := e.extent(e.data, e.lines, e.at)
	text := v.line(e.key)
	if old := e.value(); v.list && len(v.items) > 0 && old.Kind == yaml.SequenceNode && old.Style != yaml.FlowStyle {
		text = scalar(e.key, false, false) + ":"
		for _, item := range v.items {
			text += eol(e.data) + strings.Repeat(" ", old.Column-1) + "- " + scalar(item, false, false)
		}
	}
	return splice(e.data, from, to, e.indent()+text+eol(e.data))
}

func (e *editor) value() *yaml.Node { return e.nodes[2*e.at+1] }

// inPlace changes the value alone, which keeps the spacing and a comment after it.
func (e *editor) inPlace(v Value) []byte {
	old := e.value()
	from, to, ok := e.span(old)
	if !ok {
		return nil
	}
	text := v.flow()
	if !v.list && len(v.items) == 1 {
		text = requote(old, v.items[0], text)
	}
	if from == to {
		text = " " + text
	}
	return splice(e.data, from, to, text)
}

func (e *editor) appended(item string) []byte {
	list := e.value()
	if e.fields[e.at].Shape != List || len(list.Content) == 0 {
		return nil
	}
	last := list.Content[len(list.Content)-1]
	if list.Style != yaml.FlowStyle {
		_, to := e.extent(e.data, e.lines, e.at)
		return splice(e.data, to, to, strings.Repeat(" ", list.Column-1)+"- "+scalar(item, false, false)+eol(e.data))
	}
	if _, to, ok := e.span(last); ok {
		return splice(e.data, to, to, ", "+scalar(item, true, false))
	}
	return nil
}

func (e *editor) itemChanged(i int, text string) []byte {
	list := e.value()
	if e.fields[e.at].Shape != List {
		return nil
	}
	items := slices.DeleteFunc(slices.Clone(list.Content), func(n *yaml.Node) bool { s, _ := scalarOf(n); return s == "" })
	from, to, ok := e.span(items[i])
	flow := list.Style == yaml.FlowStyle
	switch {
	case !ok || text == "" && len(items) == 1:
		return nil
	case text != "":
		return splice(e.data, from, to, requote(items[i], text, scalar(text, flow, false)))
	case !flow:
		return splice(e.data, e.lines[e.lines.at(from)-1], e.lines.start(e.lines.at(to)+1, len(e.data)), "")
	case i > 0:
		_, from, ok = e.span(items[i-1])
	default:
		to, _, ok = e.span(items[1])
	}
	if !ok || from > to {
		return nil
	}
	return splice(e.data, from, to, "")
}

// span locates a scalar or a flow list in the file.
func (e *editor) span(n *yaml.Node) (from, to int, ok bool) {
	from = e.lines.start(n.Line+1, e.end)
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(e.data[from:])
		from += size
	}
	if from >= e.end {
		return 0, 0, false
	}
	rest := e.data[from:e.end]
	switch {
	case n.Kind == yaml.SequenceNode && n.Style == yaml.FlowStyle:
		to = from + 1
		if len(n.Content) > 0 {
			if _, to, ok = e.span(n.Content[len(n.Content)-1]); !ok {
				return 0, 0, false
			}
		}
		i := bytes.IndexByte(e.data[to:e.end], ']')
		return from, to + i + 1, i >= 0
	case n.Kind != yaml.ScalarNode:
		return 0, 0, false
	case n.Style == 0:
		return from, from + len(n.Value), bytes.HasPrefix(rest, []byte(n.Value))
	case n.Style != yaml.DoubleQuotedStyle && n.Style != yaml.SingleQuotedStyle:
		return 0, 0, false
	}
	for i, quote := 1, rest[0]; i < len(rest); i++ {
		if quote == '"' && rest[i] == '\\' || quote == '\'' && bytes.HasPrefix(rest[i:], []byte("''")) {
			i++
		} else if rest[i] == quote {
			return from, from + i + 1, true
		}
	}
	return 0, 0, false
}
