package hosts

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// jsonFile checks a file, and removes one of which nothing is left.
func jsonFile(edit func(text string, on bool) (string, error)) editor {
	return func(data []byte, on bool) ([]byte, error) {
		bom, text := data[:len(data)-len(withoutBOM(data))], string(withoutBOM(data))
		if strings.TrimSpace(text) == "" {
			text = "{}\n"
		}
		if err := json.Unmarshal([]byte(text), &struct{}{}); err != nil {
			return nil, fmt.Errorf("it is not a JSON object: %w", err)
		}
		edited, err := edit(text, on)
		switch {
		case err != nil, edited == text:
			return data, err
		case len(gjson.Parse(edited).Map()) == 0:
			return nil, nil
		}
		return append(slices.Clone(bom), edited...), nil
	}
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// insert adds a value at the end of the object or, with no key, the array at
// a path. It keeps every other byte, which no JSON library does while indenting.
func insert[T any](text string, path []string, key string, value T) (string, error) {
	opens, parent := map[bool]string{true: "[", false: "{"}[key == ""], gjson.Result{Raw: strings.TrimSpace(text), Index: strings.Index(text, "{")}
	if len(path) > 0 {
		parent = gjson.Get(text, strings.Join(path, "."))
	}
	if parent.Raw == "" {
		text, err := insert(text, path[:len(path)-1], path[len(path)-1], json.RawMessage(map[string]string{"[": "[]", "{": "{}"}[opens]))
		if err != nil {
			return "", err
		}
		return insert(text, path, key, value)
	} else if !strings.HasPrefix(parent.Raw, opens) {
		return "", fmt.Errorf("its %s does not start with %s", strings.Join(path, "."), opens)
	}
	unit := "  "
	if m := firstIndent.FindStringSubmatch(text); m != nil {
		unit = m[1]
	}
	margin := strings.Repeat(unit, len(path)+1)
	var member strings.Builder
	if member.WriteString("\n" + margin); key != "" {
		member.WriteString(`"` + key + `": `)
	}
	encoder := json.NewEncoder(&member)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, unit)
	err := encoder.Encode(value)
	body := strings.TrimRight(parent.Raw[:len(parent.Raw)-1], " \t\r\n")
	added, at, resume := ","+strings.TrimSuffix(member.String(), "\n"), parent.Index+len(body), parent.Index+len(body)
	if body == opens {
		added, resume = member.String()+margin[len(unit):], parent.Index+len(parent.Raw)-1
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return text[:at] + added + text[resume:], err
}

// remove deletes a value, and each container that it leaves empty.
func remove(text string, path ...string) (string, error) {
	text, err := sjson.Delete(text, strings.Join(path, "."))
	if parent := gjson.Get(text, strings.Join(path[:len(path)-1], ".")); err == nil && len(path) > 1 && len(parent.Raw) > 1 &&
		strings.TrimSpace(parent.Raw[1:len(parent.Raw)-1]) == "" {
		return remove(text, path[:len(path)-1]...)
	}
	return text, err
}

func jsonServer(s server) editor {
	return jsonFile(func(text string, on bool) (_ string, err error) {
		var have server
		entry := gjson.Get(text, "mcpServers.nexus")
		_ = json.Unmarshal([]byte(entry.Raw), &have) // one of another shape is foreign
		switch {
		case on && !entry.Exists():
			return insert(text, []string{"mcpServers"}, "nexus", s)
		case on && have.foreign():
			return "", errNameTaken
		case have.foreign(), on && have.Command == s.Command && slices.Equal(have.Args, s.Args):
			return text, nil
		case !on:
			return remove(text, "mcpServers", "nexus")
		}
		if text, err = sjson.Set(text, "mcpServers.nexus.command", s.Command); err != nil {
			return "", err
		}
		return sjson.Set(text, "mcpServers.nexus.args", s.Args)
	})
}

func jsonHooks(host, command string) editor {
	return jsonFile(func(text string, on bool) (_ string, err error) {
		for _, event := range Events(host) {
			found := false
			for g, group := range slices.Backward(gjson.Get(text, "hooks."+event).Array()) {
				handlers := group.Get("hooks").Array()
				for h, have := range slices.Backward(handlers) {
					at := []string{"hooks", event, fmt.Sprint(g), "hooks", fmt.Sprint(h)}
					switch is := have.Get("command").String(); {
					case err != nil, !isOurs(host, is):
					case !on && len(handlers) == 1:
						text, err = remove(text, at[:3]...)
					case !on:
						text, err = remove(text, at...)
					default:
						if found = true; is != command {
							text, err = sjson.Set(text, strings.Join(at, ".")+".command", command)
						}
					}
				}
			}
			if err == nil && on && !found {
				text, err = insert(text, []string{"hooks", event}, "", hookGroup{matcherFor(host, event), []handler{{Type: "command", Command: command, Timeout: hookTimeout}}})
			}
		}
		return text, err
	})
}
