package note

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Value is something to store in a field. However it is made, it is written so
// that it reads back as the same text.
type Value struct {
	items []string
	list  bool
	loose bool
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
	v.loose = true
	return v
}

// Items is a list of strings. Empty ones are dropped.
func Items(items ...string) Value {
	return Value{items: slices.DeleteFunc(slices.Clone(items), func(s string) bool { return s == "" }), list: true}
}

// ValueOf returns a field's value, to be stored in another note.
func ValueOf(f Field) Value {
	return Value{items: f.Values, list: f.Shape == List, loose: true}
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

func (v Value) line(key string) string { return scalar(key, false, false) + ": " + v.flow() }

func (v Value) flow() string {
	if !v.list {
		return scalar(strings.Join(v.items, ""), false, v.loose)
	}
	items := make([]string, len(v.items))
	for i, item := range v.items {
		items[i] = scalar(item, true, false)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// oldBoolean matches what YAML 1.1 readers take for a boolean or a base-60 number.
var oldBoolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|\d+(:\d+)+)$`)

func scalar(text string, inFlow, loose bool) string {
	var doc yaml.Node
	if !printable(text) || inFlow && strings.ContainsAny(text, ",[]{}?") || oldBoolean.MatchString(text) ||
		yaml.Unmarshal([]byte("k: "+text), &doc) != nil {
		return strconv.Quote(text)
	}
	n := doc.Content[0].Content[1]
	if n.Kind != yaml.ScalarNode || n.Style != 0 || n.Value != text || n.Tag == "!!null" || n.Tag != "!!str" && !loose {
		return strconv.Quote(text) // Go's escapes are a subset of YAML's
	}
	return text
}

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
