package hosts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"go.yaml.in/yaml/v3"

	"nexus/internal/note"
)

// An editor adds Nexus's part to a file, or with on false takes it out. Nil bytes mean no file.
type editor func(data []byte, on bool) ([]byte, error)

// whole is for a file that is Nexus's alone.
func whole(text string) editor {
	return func(_ []byte, on bool) ([]byte, error) {
		if !on {
			return nil, nil
		}
		return []byte(text), nil
	}
}

// block keeps text between two marker lines at the end of a file.
func block(begin, end, text string) editor {
	ours := regexp.MustCompile(`(?s)(\r?\n)?` + regexp.QuoteMeta(begin) + `.*?` + regexp.QuoteMeta(end) + `(\r?\n)?`)
	return func(data []byte, on bool) ([]byte, error) {
		if problem := note.NotText(data); problem.Text != "" {
			return nil, fmt.Errorf("%s", problem.Text)
		}
		var part []byte
		if on {
			part = []byte("\n" + begin + "\n" + text + end + "\n")
		}
		if bytes.Contains(data, []byte("\r\n")) {
			part = bytes.ReplaceAll(part, []byte("\n"), []byte("\r\n"))
		}
		at := ours.FindIndex(data)
		if at == nil {
			at = []int{len(data), len(data)}
		}
		if at[0] == 0 {
			part = bytes.TrimLeft(part, "\r\n")
		} else if !on && at[1] < len(data) && data[at[0]-1] != '\n' {
			part = []byte("\n")
		}
		if data = slices.Concat(data[:at[0]], part, data[at[1]:]); len(data) == 0 {
			return nil, nil
		}
		return data, nil
	}
}

// server is an MCP entry.
type server struct {
	Command string   `json:"command" toml:"command" yaml:"command"`
	Args    []string `json:"args" toml:"args" yaml:"args"`
}

// servers reads the MCP entries of any host's file.
type servers struct {
	JSON  map[string]server `json:"mcpServers" toml:"-" yaml:"-"`
	Other map[string]server `json:"-" toml:"mcp_servers" yaml:"mcp_servers"`
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

func tomlServer(s server) editor {
	entry, _ := toml.Marshal(s) // strings always fit
	edit := block("# nexus connect: begin", "# nexus connect: end", "[mcp_servers.nexus]\n"+string(entry))
	return func(data []byte, on bool) ([]byte, error) {
		data, err := edit(data, on)
		if err == nil && on {
			if err = toml.Unmarshal(withoutBOM(data), &servers{}); err != nil {
				err = fmt.Errorf("it would not be valid TOML; if it has a nexus server of its own, take that out: %w", err)
			}
		}
		return data, err
	}
}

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
		if entry := gjson.Get(text, "mcpServers.nexus"); !entry.Exists() && on {
			return insert(text, []string{"mcpServers"}, "nexus", s)
		} else if !entry.Exists() || json.Unmarshal([]byte(entry.Raw), &have) == nil && on && have.Command == s.Command && slices.Equal(have.Args, s.Args) {
			return text, nil
		} else if !on {
			return remove(text, "mcpServers", "nexus")
		}
		if text, err = sjson.Set(text, "mcpServers.nexus.command", s.Command); err != nil {
			return "", err
		}
		return sjson.Set(text, "mcpServers.nexus.args", s.Args)
	})
}

type handler struct {
	Type    string `json:"type" yaml:"-"`
	Matcher string `json:"-" yaml:"matcher,omitempty"`
	Command string `json:"command" yaml:"command"`
	Timeout int    `json:"timeout" yaml:"timeout"`
}

type hookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// hookTimeout, in seconds, outlasts a wait for the vault's lock.
const hookTimeout = 60

func matcherFor(host, event string) string {
	if strings.Contains(strings.ToLower(event), "tool") {
		return matchers[host]
	}
	return ""
}

func isOurs(host, command string) bool { return strings.Contains(command, " hook "+host+" --agent ") }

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

// hermesConfig edits the YAML as a document, which keeps its comments and its order.
func hermesConfig(s server, command string) editor {
	return func(data []byte, on bool) ([]byte, error) {
		var doc yaml.Node
		if err := yaml.Unmarshal(data, &doc); err != nil {
			return nil, err
		}
		var comments []byte
		if len(doc.Content) == 0 {
			comments, doc = data, yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
		}
		before, _ := yaml.Marshal(&doc) // it was just read
		err := editYAML(doc.Content[0], []string{"mcp_servers", "nexus"}, yaml.MappingNode, on, func(entry *yaml.Node) error {
			var have server
			if !on {
				entry.Content = nil
			} else if entry.Decode(&have) != nil || have.Command != s.Command || !slices.Equal(have.Args, s.Args) {
				return entry.Encode(s)
			}
			return nil
		})
		for _, event := range Events(Hermes) {
			err = cmp.Or(err, editYAML(doc.Content[0], []string{"hooks", event}, yaml.SequenceNode, on, func(list *yaml.Node) error {
				wanted, found := handler{Matcher: matcherFor(Hermes, event), Command: command, Timeout: hookTimeout}, !on
				list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool {
					var have handler
					_ = item.Decode(&have) // another's entry may have any shape
					found = found || have.Command == command
					return isOurs(Hermes, have.Command) && (!on || have.Command != command)
				})
				if found {
					return nil
				}
				list.Content = append(list.Content, &yaml.Node{})
				return list.Content[len(list.Content)-1].Encode(wanted)
			}))
		}
		if after, _ := yaml.Marshal(&doc); err != nil || bytes.Equal(before, after) {
			return data, err
		} else if len(doc.Content[0].Content) == 0 && !bytes.Contains(data, []byte("#")) {
			return nil, nil
		}
		var out bytes.Buffer
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		err = encoder.Encode(&doc)
		return note.Restyle(data, strings.TrimLeft(note.Tidy(string(comments))+"\n", "\n")+out.String()), err
	}
}

// editYAML changes the node at a path. It makes what is missing if create is set, and drops what an edit empties.
func editYAML(parent *yaml.Node, path []string, kind yaml.Kind, create bool, edit func(*yaml.Node) error) error {
	if parent.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d is not the mapping that should hold %s", parent.Line, path[0])
	}
	i := 0
	for i < len(parent.Content) && parent.Content[i].Value != path[0] {
		i += 2
	}
	if i == len(parent.Content) && create {
		parent.Content = append(parent.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{})
	} else if i == len(parent.Content) || !create && len(parent.Content[i+1].Content) == 0 {
		return nil
	}
	node, wanted := parent.Content[i+1], map[bool]yaml.Kind{true: kind, false: yaml.MappingNode}[len(path) == 1]
	if len(node.Content) == 0 && (node.Kind != yaml.ScalarNode || node.Tag == "!!null") && node.Kind != yaml.AliasNode {
		*node = yaml.Node{Kind: wanted}
	}
	var err error
	if node.Kind != wanted {
		err = fmt.Errorf("line %d: %s has a shape that Nexus cannot add to", node.Line, path[0])
	} else if len(path) == 1 {
		err = edit(node)
	} else {
		err = editYAML(node, path[1:], kind, create, edit)
	}
	if len(node.Content) == 0 {
		parent.Content = slices.Delete(parent.Content, i, i+2)
	}
	return err
}
