package host

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nexus/internal/text/note"
)

func readYAMLServers(data []byte) (map[string]Server, error) {
	var config struct {
		Servers map[string]Server `yaml:"mcp_servers"`
	}
	err := yaml.Unmarshal(data, &config)
	return config.Servers, err
}

type yamlHandler struct {
	Matcher string `yaml:"matcher,omitempty"`
	Command string `yaml:"command"`
	Timeout int    `yaml:"timeout"`
}

func yamlServerAndHooks(s Server, hooks *Hooks, command hookCommand) Editor {
	serverAt := []string{"mcp_servers", serverName}
	add := func(root *yaml.Node) error {
		err := yamlEdit{yaml.MappingNode, makeMissing, s.putInto}.at(root, serverAt)
		for _, hook := range hooks.Events {
			handler := yamlHandler{hooks.matcher(hook), command.line, hookTimeout}
			put := func(list *yaml.Node) error { return command.putInto(list, handler) }
			err = cmp.Or(err, yamlEdit{yaml.SequenceNode, makeMissing, put}.at(root, []string{"hooks", hook.Name}))
		}
		return err
	}
	remove := func(root *yaml.Node) error {
		err := yamlEdit{yaml.MappingNode, skipMissing, clearOwnServer}.at(root, serverAt)
		for _, hook := range hooks.Events {
			err = cmp.Or(err, yamlEdit{yaml.SequenceNode, skipMissing, command.takeFrom}.at(root, []string{"hooks", hook.Name}))
		}
		return err
	}
	return Editor{yamlFile(add), yamlFile(remove)}
}

func serverIn(entry *yaml.Node) (s Server) {
	_ = entry.Decode(&s) // one of another shape is foreign
	return s
}

func (s Server) putInto(entry *yaml.Node) error {
	switch have := serverIn(entry); {
	case len(entry.Content) > 0 && have.isForeign():
		return errNameTaken
	case have.equals(s):
		return nil
	}
	return entry.Encode(s)
}

func clearOwnServer(entry *yaml.Node) error {
	if !serverIn(entry).isForeign() {
		entry.Content = nil
	}
	return nil
}

func commandIn(item *yaml.Node) string {
	var handler yamlHandler
	_ = item.Decode(&handler) // another's entry may have any shape
	return handler.Command
}

// putInto has a handler take the place of those of earlier connections.
func (c hookCommand) putInto(list *yaml.Node, handler yamlHandler) error {
	isCurrent := func(item *yaml.Node) bool { return commandIn(item) == c.line }
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool {
		return c.wasOurs(commandIn(item)) && !isCurrent(item)
	})
	if slices.ContainsFunc(list.Content, isCurrent) {
		return nil
	}
	item := &yaml.Node{}
	list.Content = append(list.Content, item)
	return item.Encode(handler)
}

func (c hookCommand) takeFrom(list *yaml.Node) error {
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool { return c.wasOurs(commandIn(item)) })
	return nil
}

// yamlFile edits a file as a document, which keeps its comments and its order.
func yamlFile(edit func(root *yaml.Node) error) Rewrite {
	return func(data []byte) ([]byte, error) {
		var doc yaml.Node
		if err := yaml.Unmarshal(data, &doc); err != nil {
			return nil, err
		}
		var out strings.Builder
		if len(doc.Content) == 0 { // the file has comments at most
			doc = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
			out.WriteString(strings.TrimLeft(note.Tidy(string(data))+"\n", "\n"))
		}
		before, _ := yaml.Marshal(&doc) // it was just read
		if err := edit(doc.Content[0]); err != nil {
			return nil, err
		}
		if after, _ := yaml.Marshal(&doc); bytes.Equal(before, after) {
			return data, nil
		}
		if len(doc.Content[0].Content) == 0 && !bytes.Contains(data, []byte("#")) {
			return nil, nil
		}
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		err := encoder.Encode(&doc)
		return note.Restyle(data, out.String()), err
	}
}

// whenMissing says what an edit does where its path leads to nothing.
type whenMissing uint8

const (
	skipMissing whenMissing = iota
	makeMissing
)

// yamlEdit changes a node of one kind.
type yamlEdit struct {
	kind    yaml.Kind
	missing whenMissing
	edit    func(*yaml.Node) error
}

// at edits the node at a path under parent, and drops what that leaves empty.
func (e yamlEdit) at(parent *yaml.Node, path []string) error {
	if parent.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d is not the mapping that should hold %s", parent.Line, path[0])
	}
	key := 0
	for key < len(parent.Content) && parent.Content[key].Value != path[0] {
		key += 2
	}
	isAbsent := key == len(parent.Content)
	if e.missing == skipMissing && (isAbsent || len(parent.Content[key+1].Content) == 0) {
		return nil
	}
	if isAbsent {
		parent.Content = append(parent.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{})
	}
	node := parent.Content[key+1]
	err := e.enter(node, path)
	if len(node.Content) == 0 {
		parent.Content = slices.Delete(parent.Content, key, key+2)
	}
	return err
}

// enter goes on from the node that the first key of a path leads to.
func (e yamlEdit) enter(node *yaml.Node, path []string) error {
	wanted := yaml.MappingNode
	if len(path) == 1 {
		wanted = e.kind
	}
	holdsValue := node.Kind == yaml.AliasNode || node.Kind == yaml.ScalarNode && node.Tag != "!!null"
	if len(node.Content) == 0 && !holdsValue {
		*node = yaml.Node{Kind: wanted}
	}
	switch {
	case node.Kind != wanted:
		return fmt.Errorf("line %d: %s has a shape that Nexus cannot add to", node.Line, path[0])
	case len(path) == 1:
		return e.edit(node)
	}
	return e.at(node, path[1:])
}
