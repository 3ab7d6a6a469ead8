// Package jsonedit adds to a JSON object that someone else keeps, and takes that out again.
// It keeps every other byte, which no JSON library does while it indents what it adds.
package jsonedit

import (
	"encoding/json"
	"regexp"
	"strings"

	"nexus/internal/fault"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Put adds a member at the end of the object at a path. What is missing on the way is made.
func Put(text string, path []string, key string, value any) (string, error) {
	return insert(text, path, object, `"`+key+`": `, value)
}

// Append is Put for an array.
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
	parent := valueAt(text, path)
	if parent.Raw == "" {
		above, key := path[:len(path)-1], path[len(path)-1]
		text, err := Put(text, above, key, json.RawMessage(kind))
		if err != nil {
			return "", err
		}
		return insert(text, path, kind, label, value)
	}
	if !strings.HasPrefix(parent.Raw, kind.opener()) {
		return "", fault.New(fault.Invalid, "its %s does not start with %s", strings.Join(path, "."), kind.opener())
	}
	unit := indentOf(text)
	margin := strings.Repeat(unit, len(path))
	encoded, err := encode(value, margin+unit, unit)
	if err != nil {
		return "", err
	}
	return addLast(text, parent, "\n"+margin+unit+label+encoded, margin), nil
}

func valueAt(text string, path []string) gjson.Result {
	if len(path) == 0 {
		return gjson.Result{Raw: strings.TrimSpace(text), Index: strings.Index(text, "{")}
	}
	return gjson.Get(text, strings.Join(path, "."))
}

// addLast puts a member after the last of a container. In an empty one, the closing bracket moves to the margin.
func addLast(text string, parent gjson.Result, member, margin string) string {
	closer := parent.Index + len(parent.Raw) - 1
	endOfLast := len(strings.TrimRight(text[:closer], " \t\r\n"))
	if isEmpty(parent) {
		return text[:endOfLast] + withLineEndsOf(text, member+"\n"+margin) + text[closer:]
	}
	return text[:endOfLast] + withLineEndsOf(text, ","+member) + text[endOfLast:]
}

func isEmpty(parent gjson.Result) bool {
	raw := parent.Raw
	return len(raw) > 1 && strings.TrimSpace(raw[1:len(raw)-1]) == ""
}

func withLineEndsOf(text, added string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(added, "\n", "\r\n")
	}
	return added
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func indentOf(text string) string {
	if m := firstIndent.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return "  "
}

func encode(value any, margin, unit string) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, unit)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Remove deletes a value, and each container that it leaves empty.
func Remove(text string, path ...string) (string, error) {
	text, err := sjson.Delete(text, strings.Join(path, "."))
	if err != nil || len(path) == 1 {
		return text, err
	}
	above := path[:len(path)-1]
	if isEmpty(valueAt(text, above)) {
		return Remove(text, above...)
	}
	return text, nil
}
