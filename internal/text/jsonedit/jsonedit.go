// Package jsonedit adds to a JSON object that someone else keeps, and takes that out again.
// It keeps every other byte, comments too, which no JSON library does while it indents what it adds.
//
// A path has a key, or an item's number, for each level.
package jsonedit

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
)

// Strict returns a text with its comments and trailing commas left blank, so that all else keeps its place.
func Strict(text string) string { return string(jsonc.ToJSON([]byte(text))) }

// Get returns the value at a path.
func Get(text string, path []string) gjson.Result {
	text = Strict(text)
	if len(path) == 0 {
		root := gjson.Parse(strings.TrimSpace(text))
		root.Index = strings.Index(text, "{")
		return root
	}
	escaped := make([]string, len(path))
	for i, key := range path {
		escaped[i] = gjson.Escape(key)
	}
	return gjson.Get(text, strings.Join(escaped, "."))
}

// Set replaces the value at a path, or else adds it at the end of its object. What is missing on the way is made.
func Set(text string, path []string, value any) (string, error) {
	if old := Get(text, path); old.Exists() {
		encoded, err := encode(text, value, len(path))
		return text[:old.Index] + withLineEndsOf(text, encoded) + text[old.Index+len(old.Raw):], err
	}
	above, key := path[:len(path)-1], path[len(path)-1]
	label, _ := encode(text, key, 0) // a string always fits
	return insert(text, above, object, label+": ", value)
}

// Append adds an item at the end of the array at a path.
func Append(text string, path []string, value any) (string, error) {
	return insert(text, path, array, "", value)
}

// container is a kind of value that holds others, as it reads when it is empty.
type container string

const (
	object container = "{}"
	array  container = "[]"
)

func (c container) opener() string { return string(c[:1]) }

// insert adds a value after a label, at the end of the container at a path.
func insert(text string, path []string, kind container, label string, value any) (string, error) {
	parent := Get(text, path)
	if !parent.Exists() {
		text, err := Set(text, path, json.RawMessage(kind))
		if err != nil {
			return "", err
		}
		return insert(text, path, kind, label, value)
	}
	if !strings.HasPrefix(parent.Raw, kind.opener()) {
		return "", fault.New(fault.Invalid, "its %s does not start with %s", strings.Join(path, "."), kind.opener())
	}
	encoded, err := encode(text, value, len(path)+1)
	if err != nil {
		return "", err
	}
	margin := marginOf(text, len(path))
	return addLast(text, parent, "\n"+marginOf(text, len(path)+1)+label+encoded, margin), nil
}

// addLast puts a member after the last of a container, and after the comments that follow that.
// In an empty one, the closing bracket moves to the margin.
func addLast(text string, parent gjson.Result, member, margin string) string {
	closer := parent.Index + len(parent.Raw) - 1
	endOfLast := len(strings.TrimRight(Strict(text)[:closer], space))
	end := len(strings.TrimRight(text[:closer], space))
	tail := text[endOfLast:end]
	switch {
	case len(membersOf(parent)) == 0:
		return text[:end] + withLineEndsOf(text, member+"\n"+margin) + text[closer:]
	case commaIn(tail) >= 0:
		return text[:end] + withLineEndsOf(text, member+",") + text[end:]
	}
	return text[:endOfLast] + "," + tail + withLineEndsOf(text, member) + text[end:]
}

const space = " \t\r\n"

// commaIn returns where the text between two values has its comma, or -1.
func commaIn(gap string) int { return strings.Index(Strict(gap+"\n0"), ",") }

func withLineEndsOf(text, added string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(added, "\n", "\r\n")
	}
	return added
}

var firstIndent = lazy.Regexp(`\n([ \t]+)"`)

func marginOf(text string, depth int) string {
	if m := firstIndent.FindStringSubmatch(text); m != nil {
		return strings.Repeat(m[1], depth)
	}
	return strings.Repeat("  ", depth)
}

// encode writes a value as it would stand at a depth of a text.
func encode(text string, value any, depth int) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(marginOf(text, depth), marginOf(text, 1))
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}
