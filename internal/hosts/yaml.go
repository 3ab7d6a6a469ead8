package hosts

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nexus/internal/text/note"
)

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
			_ = entry.Decode(&have) // one of another shape is foreign
			if taken := len(entry.Content) > 0 && have.foreign(); taken && on {
				return errNameTaken
			} else if !taken && !on {
				entry.Content = nil
			} else if on && (have.Command != s.Command || !slices.Equal(have.Args, s.Args)) {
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
