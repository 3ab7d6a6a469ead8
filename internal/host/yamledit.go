package host

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// yamlFile edits a file as a document, which keeps its comments and its order.
func yamlFile(edit func(root *yaml.Node) error) Rewrite {
	return func(data []byte) ([]byte, error) {
		doc, err := parseYAML(data)
		if err != nil {
			return nil, err
		}
		comments := commentsIn(doc)
		before, _ := yaml.Marshal(doc) // it was just read
		if err := edit(doc.Content[0]); err != nil {
			return nil, err
		}
		if after, _ := yaml.Marshal(doc); bytes.Equal(before, after) {
			return data, nil
		}
		rescueComments(doc, comments)
		text, err := encodeYAML(doc)
		if err != nil || text == "" {
			return nil, err
		}
		return note.Restyle(data, text), nil
	}
}

// parseYAML takes a file that has comments at most for an empty mapping under those comments.
func parseYAML(data []byte) (*yaml.Node, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(data, &doc); err != nil {
		return nil, err
	}
	if len(doc.Content) > 0 {
		return &doc, nil
	}
	root := &yaml.Node{Kind: yaml.MappingNode, HeadComment: note.Tidy(string(withoutBOM(data)))}
	return &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{root}}, nil
}

// encodeYAML gives only the comments of a document that has no key left.
func encodeYAML(doc *yaml.Node) (string, error) {
	var out strings.Builder
	if len(doc.Content[0].Content) == 0 {
		for _, comment := range commentsIn(doc) {
			out.WriteString(comment + "\n")
		}
		return out.String(), nil
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(doc)
	return out.String(), err
}

// commentsIn returns the comments of a node and of all that it holds.
func commentsIn(node *yaml.Node) []string {
	comments := []string{node.HeadComment, node.LineComment}
	for _, child := range node.Content {
		comments = append(comments, commentsIn(child)...)
	}
	comments = append(comments, node.FootComment)
	return slices.DeleteFunc(comments, func(comment string) bool { return comment == "" })
}

// rescueComments puts at a document's end those of its earlier comments that it has lost.
// A comment hangs on a node, and would go when that is dropped or replaced. Nexus writes none, so each is the user's.
func rescueComments(doc *yaml.Node, earlier []string) {
	left := commentsIn(doc)
	for _, comment := range earlier {
		if i := slices.Index(left, comment); i >= 0 {
			left = slices.Delete(left, i, i+1)
			continue
		}
		doc.FootComment = strings.TrimPrefix(doc.FootComment+"\n"+comment, "\n")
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
		return fault.New(fault.Invalid, "line %d is not the mapping that should hold %s", parent.Line, path[0])
	}
	key := indexOfKey(parent, path[0])
	isAbsent := key == len(parent.Content)
	holdsNothing := isAbsent || len(parent.Content[key+1].Content) == 0
	if holdsNothing && e.missing == skipMissing {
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

// indexOfKey returns where a mapping has a key, which its value follows, or else the mapping's length.
func indexOfKey(mapping *yaml.Node, name string) int {
	key := 0
	for key < len(mapping.Content) && mapping.Content[key].Value != name {
		key += 2
	}
	return key
}

// enter goes on from the node that the first key of a path leads to.
func (e yamlEdit) enter(node *yaml.Node, path []string) error {
	wanted := yaml.MappingNode
	if len(path) == 1 {
		wanted = e.kind
	}
	holdsScalar := node.Kind == yaml.ScalarNode && node.Tag != "!!null"
	holdsValue := holdsScalar || node.Kind == yaml.AliasNode
	if len(node.Content) == 0 && !holdsValue {
		*node = yaml.Node{Kind: wanted}
	}
	switch {
	case node.Kind != wanted:
		return fault.New(fault.Invalid, "line %d: %s has a shape that Nexus cannot add to", node.Line, path[0])
	case len(path) == 1:
		return e.edit(node)
	}
	return e.at(node, path[1:])
}
