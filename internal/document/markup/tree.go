package markup

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// The elements of our own. Each keeps its Markdown or TeX in the attribute value.
const (
	formulaTag = "nexus formula" // no parser gives a name with a space
	writtenTag = "nexus written"
	value      = "value"
)

// Element returns one with children, of which the nil ones are left out.
func Element(name string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: name}
	Add(n, children...)
	return n
}

// Add moves nodes to the end of an element.
func Add(n *html.Node, children ...*html.Node) {
	for _, child := range children {
		if child != nil {
			dom.RemoveNode(child)
			n.AppendChild(child)
		}
	}
}

// Words returns a node of text.
func Words(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// With gives an element an attribute, and returns the element.
func With(n *html.Node, key, text string) *html.Node {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: text})
	return n
}

// Written returns a node for Markdown of Nexus's own, which is not escaped.
func Written(markdown string) *html.Node {
	return With(Element(writtenTag, Words(markdown)), value, markdown)
}

// Attr returns an attribute, or "". The node may be nil.
func Attr(n *html.Node, key string) string {
	if n == nil {
		return ""
	}
	return dom.GetAttributeOr(n, key, "")
}

// Is reports whether a node is an element with one of the names.
func Is(n *html.Node, names ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(names, n.Data)
}

// Named returns the test of Is.
func Named(names ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return Is(n, names...) }
}

// Find returns the first element within a node that has one of the names. Both may be nil.
func Find(n *html.Node, names ...string) *html.Node {
	if n == nil {
		return nil
	}
	for inner := range n.Descendants() {
		if Is(inner, names...) {
			return inner
		}
	}
	return nil
}

// Outermost returns the elements within a node that pass a test, and none within those. The node may be nil.
func Outermost(n *html.Node, passes func(*html.Node) bool) (found []*html.Node) {
	if n == nil {
		return nil
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && passes(child) {
			found = append(found, child)
		} else {
			found = append(found, Outermost(child, passes)...)
		}
	}
	return found
}

// IsWithin reports whether an element around a node passes a test.
func IsWithin(n *html.Node, passes func(*html.Node) bool) bool {
	for outer := range n.Ancestors() {
		if passes(outer) {
			return true
		}
	}
	return false
}

// TextOf returns the words within a node, without the space around them. The node may be nil.
func TextOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(dom.CollectText(n))
}

// HasClass reports whether an element has one of the classes.
func HasClass(n *html.Node, classes ...string) bool {
	for class := range strings.FieldsSeq(Attr(n, "class")) {
		if slices.Contains(classes, class) {
			return true
		}
	}
	return false
}

// Style returns what an element's own style says of a property, in lower case.
func Style(n *html.Node, property string) string {
	for declaration := range strings.SplitSeq(strings.ToLower(Attr(n, "style")), ";") {
		name, setting, _ := strings.Cut(declaration, ":")
		if strings.TrimSpace(name) == property {
			return strings.TrimSpace(strings.Replace(setting, "!important", "", 1))
		}
	}
	return ""
}

// IsBlock reports whether an element stands on lines of its own.
func IsBlock(n *html.Node) bool {
	return n.Type == html.ElementNode && (dom.NameIsBlockNode(n.Data) || Is(n, "tr", "td", "th", "body"))
}

// IsHeading reports whether a node is one of any level.
func IsHeading(n *html.Node) bool { return Is(n, "h1", "h2", "h3", "h4", "h5", "h6") }

// IsFormula reports whether a node is one that Formula made.
func IsFormula(n *html.Node) bool { return Is(n, formulaTag) }

// wrapContent puts an element around all that is in another.
func wrapContent(n *html.Node, name string) { Add(n, Element(name, dom.AllChildNodes(n)...)) }

// enclose puts words before and after all that is in an element.
func enclose(n *html.Node, before, after string) {
	n.InsertBefore(Words(before), n.FirstChild)
	n.AppendChild(Words(after))
}

func rename(n *html.Node, name string) { n.Data, n.DataAtom = name, 0 }
