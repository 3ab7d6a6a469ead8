// Package tomledit sets keys in a TOML file that someone else keeps, and takes them out again.
// It keeps every other byte. A table may be written under a header, with dotted keys or inline.
//
// Each function takes a text that is valid TOML, and a path whose keys need no quotes.
package tomledit

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"nexus/internal/fault"
)

// Check returns what is wrong with a text, if anything.
func Check(text string) error { return toml.Unmarshal([]byte(text), &struct{}{}) }

// Get returns the value at a path, as JSON would have it.
func Get(text string, path []string) gjson.Result {
	var document any
	_ = toml.Unmarshal([]byte(text), &document) // it was checked
	asJSON, _ := json.Marshal(document)
	for _, key := range path {
		asJSON = []byte(gjson.GetBytes(asJSON, gjson.Escape(key)).Raw)
	}
	return gjson.ParseBytes(asJSON)
}

// Set replaces the value at a path, or else adds it to its table.
func Set(text string, path []string, value any) (string, error) {
	encoded, err := encode(value)
	if err != nil {
		return "", err
	}
	all := scan(text)
	if e := all.at(path); e != nil && !e.isHeader {
		return text[:e.value] + encoded + text[e.end:], nil
	}
	text = all.add(text, path, encoded)
	if err := Check(text); err != nil {
		return "", fault.New(fault.Invalid, "it cannot take %s: %v", strings.Join(path, "."), err)
	}
	return text, nil
}

// Append adds an item to the array at a path. It goes first, where no comment or comma is in the way.
func Append(text string, path []string, item any) (string, error) {
	e := scan(text).at(path)
	if e == nil {
		return Set(text, path, []any{item})
	}
	if e.isHeader || text[e.value] != '[' {
		return "", fault.New(fault.Invalid, "its %s does not start with %s", strings.Join(path, "."), "[")
	}
	encoded, err := encode(item)
	if len(e.items) > 0 {
		encoded += ", "
	}
	return text[:e.value+1] + encoded + text[e.value+1:], err
}

func encode(value any) (string, error) {
	line, err := toml.Marshal(struct{ V any }{value})
	return strings.TrimSuffix(strings.TrimPrefix(string(line), "V = "), "\n"), err
}

// add writes a new key beside its nearest kin, or under a new header.
func (all entries) add(text string, path []string, value string) string {
	table := path[:len(path)-1]
	assignmentFrom := func(depth int) string { return strings.Join(path[depth:], ".") + " = " + value }
	for _, e := range slices.Backward(all) {
		isInlineParent := !e.isHeader && startsWith(table, e.path) && text[e.value] == '{'
		switch {
		case isInlineParent && len(Get(text, e.path).Map()) == 0:
			return text[:e.value+1] + assignmentFrom(len(e.path)) + text[e.value+1:]
		case isInlineParent:
			return text[:e.value+1] + " " + assignmentFrom(len(e.path)) + "," + text[e.value+1:]
		case !e.isInline && e.depth <= len(table) && startsWith(e.path, table):
			at := len(strings.TrimRight(text[:endOfLine(text, e.end)], "\r\n"))
			return text[:at] + lineEnd(text) + assignmentFrom(e.depth) + text[at:]
		}
	}
	lines := []string{"[" + strings.Join(table, ".") + "]", assignmentFrom(len(table)), ""}
	if text != "" {
		text += lineEnd(text)
	}
	return text + strings.Join(lines, lineEnd(text))
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func endOfLine(text string, at int) int {
	line, _, hasEnd := strings.Cut(text[at:], "\n")
	if !hasEnd {
		return len(text)
	}
	return at + len(line) + 1
}

func startsWith(path, start []string) bool {
	return len(path) >= len(start) && slices.Equal(path[:len(start)], start)
}

// Remove deletes a key, a table or a string of an array by its number, and each container that it leaves empty.
func Remove(text string, path []string) string {
	if !Get(text, path).Exists() {
		return text
	}
	above := path[:len(path)-1]
	if number, err := strconv.Atoi(path[len(path)-1]); err == nil {
		text = withoutListed(text, scan(text).at(above).items[number])
	}
	for _, e := range slices.Backward(scan(text)) {
		if startsWith(e.path, path) {
			text = scan(text).at(e.path).cutFrom(text)
		}
	}
	left := Get(text, above)
	if len(above) > 0 && (left.Raw == "{}" || left.Raw == "[]") {
		return Remove(text, above)
	}
	return text
}

// cutFrom keeps a comment on the entry's line. A header takes the line break before it along.
func (e *entry) cutFrom(text string) string {
	if e.isInline {
		return withoutListed(text, e.span)
	}
	start, end := strings.LastIndexByte(text[:e.start], '\n')+1, endOfLine(text, e.end)
	if rest := text[e.end:end]; strings.Contains(rest, "#") {
		return text[:start] + text[e.end+strings.Index(rest, "#"):]
	}
	before := text[:start]
	isLast := end == len(text)
	followsBlank := strings.HasSuffix(before, "\n"+lineEnd(text))
	if e.isHeader && followsBlank || isLast && !strings.HasSuffix(text, "\n") {
		before = strings.TrimSuffix(before, lineEnd(text))
	}
	return before + text[end:]
}

// withoutListed cuts an item of an array or an inline table, with its comma.
func withoutListed(text string, s span) string {
	before, after := text[:s.start], text[s.end:]
	if rest, hasComma := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); hasComma {
		if strings.HasSuffix(before, "{ ") {
			return strings.TrimSuffix(before, " ") + rest
		}
		return before + strings.TrimPrefix(rest, " ")
	}
	return strings.TrimSuffix(strings.TrimRight(before, " \t"), ",") + after
}
