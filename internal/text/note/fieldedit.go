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

func newEditor(data []byte, key string) (*editor, error) {
	e := &editor{data: data, lines: indexLines(data), key: key}
	e.front = readFront(data, e.lines)
	for _, problem := range []Mark{NotText(data), e.problem} {
		if problem.Text != "" {
			return nil, fault.New(fault.Invalid, "line %d: %s", problem.Line, message.Stored(problem.Text)).
				WithHint("No field can be changed until that line is mended.")
		}
	}
	e.at = e.fields.index(key)
	if e.at >= 0 {
		e.key = e.field().Key
	}
	return e, nil
}

func (e *editor) field() Field { return e.fields[e.at] }

// Set gives a field a value, adding the field or the frontmatter if need be.
func Set(data []byte, key string, v Value) ([]byte, error) {
	e, err := newEditor(data, key)
	if err != nil {
		return nil, err
	}
	if e.at < 0 {
		return e.choose(v.items, e.added(v))
	}
	old := e.field()
	sameShape := old.Shape != Nested && (old.Shape == List) == v.list
	if sameShape && slices.Equal(old.Values, v.items) {
		return data, nil
	}
	return e.choose(v.items, e.inPlace(v), e.replaced(v))
}

// Unset removes a field.
func Unset(data []byte, key string) ([]byte, error) {
	e, err := newEditor(data, key)
	if err != nil || e.at < 0 {
		return data, err
	}
	from, to := e.extent(data, e.lines, e.at)
	return e.choose(nil, splice(data, from, to, ""))
}

// AddItem adds item to the end of a list. A scalar becomes a list.
func AddItem(data []byte, key, item string) ([]byte, error) {
	e, err := newEditor(data, key)
	if err != nil {
		return nil, err
	}
	if e.at < 0 {
		return Set(data, key, Items(item))
	}
	old := e.field()
	if old.Shape == Nested {
		return nil, fault.New(fault.Invalid, "line %d: %s is not a list of plain values", old.Line, key)
	}
	want := Items(append(slices.Clone(old.Values), item)...)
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
		e, err := newEditor(data, key)
		if err != nil {
			return nil, err
		}
		want := Value{items: slices.Clone(e.field().Values), list: e.field().Shape == List}
		want.items[i] = text
		if text == "" {
			want = Items(want.items...)
		}
		data, err = e.choose(want.items, e.itemChanged(i, text), e.inPlace(want), e.replaced(want))
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// choose returns the first candidate in which the field has the wanted values
// and every other field is as it was.
func (e *editor) choose(want []string, candidates ...[]byte) ([]byte, error) {
	for _, data := range candidates {
		if data == nil {
			continue
		}
		if e.changesOnlyTheField(data, want) {
			return data, nil
		}
		if findFront(data).end > MaxFrontBytes {
			return nil, fault.New(fault.Invalid, "the frontmatter would be over the limit of 256 KiB")
		}
	}
	return nil, fault.New(fault.Invalid,
		"%s cannot be changed without touching other fields, because of how the YAML is laid out", e.key).
		WithHint("Use %s on its text.", message.Verb("edit").With("replace", ""))
}

func (e *editor) changesOnlyTheField(candidate []byte, want []string) bool {
	fields, problem := ParseFields(candidate)
	if problem.Text != "" {
		return false
	}
	var got []string
	if f, ok := fields.Get(e.key); ok && f.Key == e.key {
		got = f.Values
	}
	return slices.Equal(got, want) && reflect.DeepEqual(e.others(fields), e.others(e.fields))
}

// others returns the fields that the edit does not name, without their lines, which it may shift.
func (e *editor) others(fields Fields) Fields {
	kept := Fields{}
	for _, f := range fields {
		if f.Key != e.key {
			f.Line = 0
			kept = append(kept, f)
		}
	}
	return kept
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
	old := e.value()
	wasBlockList := old.Kind == yaml.SequenceNode && old.Style != yaml.FlowStyle
	if wasBlockList && v.list && len(v.items) > 0 {
		text = scalar(e.key, blockText) + ":"
		for _, item := range v.items {
			text += eol(e.data) + blockItem(old, item)
		}
	}
	return splice(e.data, from, to, e.indent()+text+eol(e.data))
}

// blockItem writes an item under the dashes of a block list.
func blockItem(list *yaml.Node, item string) string {
	return strings.Repeat(" ", list.Column-1) + "- " + scalar(item, blockText)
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
	if e.field().Shape != List || len(list.Content) == 0 {
		return nil
	}
	last := list.Content[len(list.Content)-1]
	inBlock, inFlow := blockItem(list, item), scalar(item, flowText)
	if isNumber := last.Tag == "!!int" || last.Tag == "!!float"; isNumber && plainNumber.MatchString(item) {
		inBlock, inFlow = strings.Replace(inBlock, inFlow, item, 1), item
	}
	if list.Style != yaml.FlowStyle {
		_, to := e.extent(e.data, e.lines, e.at)
		return splice(e.data, to, to, inBlock+eol(e.data))
	}
	if _, to, ok := e.span(last); ok {
		return splice(e.data, to, to, ", "+inFlow)
	}
	return nil
}

// itemChanged gives item i of a list another text, or removes it if that is empty.
func (e *editor) itemChanged(i int, text string) []byte {
	if e.field().Shape != List {
		return nil
	}
	list := e.value()
	items := slices.DeleteFunc(slices.Clone(list.Content), isEmptyItem) // as in the field's Values
	if text == "" {
		return e.itemRemoved(items, i)
	}
	from, to, ok := e.span(items[i])
	if !ok {
		return nil
	}
	role := blockText
	if list.Style == yaml.FlowStyle {
		role = flowText
	}
	return splice(e.data, from, to, requote(items[i], text, scalar(text, role)))
}

func isEmptyItem(n *yaml.Node) bool {
	text, _ := scalarOf(n)
	return text == ""
}

func (e *editor) itemRemoved(items []*yaml.Node, i int) []byte {
	from, to, ok := e.span(items[i])
	if !ok || len(items) == 1 {
		return nil
	}
	if e.value().Style != yaml.FlowStyle {
		lineStart := e.lines[e.lines.at(from)-1]
		nextLine := e.lines.start(e.lines.at(to)+1, len(e.data))
		return splice(e.data, lineStart, nextLine, "")
	}
	// One comma goes with the item: the one before it, or for the first item the one after.
	if i > 0 {
		_, from, ok = e.span(items[i-1])
	} else {
		to, _, ok = e.span(items[1])
	}
	if !ok || from > to {
		return nil
	}
	return splice(e.data, from, to, "")
}

// span locates a scalar or a flow list in the file.
func (e *editor) span(n *yaml.Node) (from, to int, ok bool) {
	from = e.offsetOf(n)
	if from >= e.end {
		return 0, 0, false
	}
	rest := e.data[from:e.end]
	switch {
	case n.Kind == yaml.SequenceNode && n.Style == yaml.FlowStyle:
		to, ok = e.flowListEnd(n, from)
		return from, to, ok
	case n.Kind != yaml.ScalarNode:
		return 0, 0, false
	case n.Style == plainStyle:
		return from, from + len(n.Value), bytes.HasPrefix(rest, []byte(n.Value))
	case n.Style == yaml.DoubleQuotedStyle, n.Style == yaml.SingleQuotedStyle:
		length, closed := quotedLength(rest)
		return from, from + length, closed
	}
	return 0, 0, false
}

// offsetOf returns where a node starts. YAML counts its columns in characters.
func (e *editor) offsetOf(n *yaml.Node) int {
	offset := e.lines.start(n.Line+1, e.end)
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(e.data[offset:])
		offset += size
	}
	return offset
}

// flowListEnd returns the offset after the "]" of the list that opens at from.
func (e *editor) flowListEnd(list *yaml.Node, from int) (end int, ok bool) {
	afterItems := from + 1
	if len(list.Content) > 0 {
		_, afterItems, ok = e.span(list.Content[len(list.Content)-1])
		if !ok {
			return 0, false
		}
	}
	i := bytes.IndexByte(e.data[afterItems:e.end], ']')
	return afterItems + i + 1, i >= 0
}

// quotedLength measures the quoted scalar that text starts with.
func quotedLength(text []byte) (length int, closed bool) {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\':
			i++
		case quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")):
			i++
		case text[i] == quote:
			return i + 1, true
		}
	}
	return 0, false
}
