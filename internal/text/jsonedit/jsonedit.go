// Package jsonedit adds to a JSON object that someone else keeps, and takes that out again.
// It keeps every other byte, which no JSON library does while it indents what it adds.
package jsonedit

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Put adds a member at the end of the object at a path. What is missing on the way is made.
func Put(text string, path []string, key string, value any) (string, error) {
	return insert(text, path, "{}", `"`+key+`": `, value)
}

// Append is Put for an array.
func Append(text string, path []string, value any) (string, error) {
	return insert(text, path, "[]", "", value)
}

// insert adds a value after a label, in a container that reads as empty when it is.
func insert(text string, path []string, empty, label string, value any) (string, error) {
	parent := gjson.Result{Raw: strings.TrimSpace(text), Index: strings.Index(text, "{")}
	if len(path) > 0 {
		parent = gjson.Get(text, strings.Join(path, "."))
	}
	if parent.Raw == "" {
		text, err := Put(text, path[:len(path)-1], path[len(path)-1], json.RawMessage(empty))
		if err != nil {
			return "", err
		}
		return insert(text, path, empty, label, value)
	}
	opener := empty[:1]
	if !strings.HasPrefix(parent.Raw, opener) {
		return "", fmt.Errorf("its %s does not start with %s", strings.Join(path, "."), opener)
	}
	unit := indentOf(text)
	outer := strings.Repeat(unit, len(path))
	encoded, err := encode(value, outer+unit, unit)
	member := "\n" + outer + unit + label + encoded
	content := strings.TrimRight(parent.Raw[:len(parent.Raw)-1], " \t\r\n")
	start := parent.Index + len(content)
	added, end := ","+member, start
	if content == opener {
		added, end = member+"\n"+outer, parent.Index+len(parent.Raw)-1
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return text[:start] + added + text[end:], err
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
	parent := gjson.Get(text, strings.Join(above, ".")).Raw
	if len(parent) > 1 && strings.TrimSpace(parent[1:len(parent)-1]) == "" {
		return Remove(text, above...)
	}
	return text, nil
}
