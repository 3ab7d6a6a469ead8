package note

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"nexus/internal/text/lazy"
)

// Value is something to store in a field. However it is made, it is written so
// that it reads back as the same text.
type Value struct {
	items []string
	list  bool
	// literal lets YAML take a single value for a number, a date or a boolean.
	literal  bool
	isAmount bool
}

// Text is a value that every YAML reader takes for a string.
func Text(s string) Value {
	if s == "" {
		return Value{}
	}
	return Value{items: []string{s}}
}

// Literal is a value that may read as a number, a date or a boolean.
func Literal(s string) Value {
	v := Text(s)
	v.literal = true
	return v
}

var decimal = lazy.Regexp(`^-?(?:0|[1-9]\d*)\.\d+$`)

// plainNumber matches one that every reader of YAML gives back as it is written.
var plainNumber = lazy.Regexp(`^-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?$`)

// Number is a value for a field that holds one, in which 9.50 may read as 9.5.
func Number(s string) Value {
	v := Literal(s)
	v.isAmount = decimal.MatchString(s)
	return v
}

// Items is a list of strings. Empty ones are dropped.
func Items(items ...string) Value {
	filled := slices.DeleteFunc(slices.Clone(items), func(s string) bool { return s == "" })
	return Value{items: filled, list: true}
}

// ValueOf returns a field's value, to be stored in another note.
func ValueOf(f Field) Value {
	return Value{items: f.Values, list: f.Shape == List, literal: true}
}

// ParseList reads "[a, b]" as a user types it. A [[link]] is not a list.
func ParseList(text string) ([]string, bool) {
	var doc yaml.Node
	if !strings.HasPrefix(text, "[") || yaml.Unmarshal([]byte(text), &doc) != nil {
		return nil, false
	}
	shape, values := valueOf(doc.Content[0])
	return values, shape == List
}

// Pair is a field for Compose.
type Pair struct {
	Key   string
	Value Value
}

// Compose writes a new note. Fields with an empty scalar are left out.
func Compose(body string, fields ...Pair) []byte {
	var out strings.Builder
	out.WriteString("---\n")
	for _, f := range fields {
		if f.Value.list || len(f.Value.items) > 0 {
			out.WriteString(f.Value.line(f.Key) + "\n")
		}
	}
	return []byte(out.String() + "---\n" + body)
}

// String returns the value as YAML on one line.
func (v Value) String() string { return v.flow() }

func (v Value) line(key string) string { return scalar(key, blockText) + ": " + v.flow() }

func (v Value) flow() string {
	if v.isAmount {
		return v.items[0]
	}
	if !v.list {
		return scalar(strings.Join(v.items, ""), v.role())
	}
	items := make([]string, len(v.items))
	for i, item := range v.items {
		items[i] = scalar(item, flowText)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (v Value) role() scalarRole {
	if v.literal {
		return blockLiteral
	}
	return blockText
}

// scalarRole is where a scalar stands and what it may be read as, which decides when it needs quotes.
type scalarRole uint8

const (
	blockText    scalarRole = iota // a string that is a key, or follows a key or a dash
	blockLiteral                   // the same, but it may read as a number, a date or a boolean
	flowText                       // a string between the brackets of a list
)

// oldBoolean matches what YAML 1.1 readers take for a boolean or a base-60 number.
var oldBoolean = lazy.Regexp(`^(?i:y|n|yes|no|on|off|\d+(:\d+)+)$`)

// scalar writes text as YAML, in quotes if it needs them.
func scalar(text string, role scalarRole) string {
	if needsQuotes(text, role) {
		return strconv.Quote(text) // Go's escapes are a subset of YAML's
	}
	return text
}

func needsQuotes(text string, role scalarRole) bool {
	if !printable(text) || oldBoolean.MatchString(text) {
		return true
	}
	if role == flowText && strings.ContainsAny(text, ",[]{}?") {
		return true
	}
	var doc yaml.Node
	if yaml.Unmarshal([]byte("k: "+text), &doc) != nil {
		return true
	}
	read := doc.Content[0].Content[1]
	readsBack := read.Kind == yaml.ScalarNode && read.Style == plainStyle && read.Value == text
	if !readsBack || read.Tag == "!!null" {
		return true
	}
	if read.Tag == "!!str" {
		return oldNumber.MatchString(text)
	}
	return role != blockLiteral || !readsAsTyped.MatchString(text)
}

var (
	// readsAsTyped matches the numbers, booleans and dates that every reader gives back as they were written.
	// Of 01234, +49123, 1.10, 1e3 or twenty digits it would make something else.
	readsAsTyped = lazy.Regexp(`^(?:0|-?[1-9]\d{0,14}|-?(?:0|[1-9]\d{0,8})\.\d{0,8}[1-9]|(?i:true|false)|` +
		`\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?)$`)
	// oldNumber matches what only readers of YAML 1.1 take for a number or another special value.
	oldNumber = lazy.Regexp(`^(?:[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?|[-+]?\d+|=)$`)
)

// plainStyle is that of a scalar with no quotes.
const plainStyle yaml.Style = 0

func printable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
}

// requote writes text in the quotes that old had, or else returns plain.
func requote(old *yaml.Node, text, plain string) string {
	switch {
	case old.Kind != yaml.ScalarNode:
		return plain
	case old.Style == yaml.SingleQuotedStyle && printable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case old.Style == yaml.DoubleQuotedStyle:
		return strconv.Quote(text)
	}
	return plain
}
