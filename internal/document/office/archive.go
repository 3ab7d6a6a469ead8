package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nexus/internal/document/markup"
	"nexus/internal/text/note"
)

// A few kilobytes of zip can stand for gigabytes, so one document may read and make only so much.
const (
	maxXMLBytes = 128 << 20
	maxNodes    = 1_500_000
	maxDepth    = 200
)

// archive is a document's parts, and what its reading has come to so far.
type archive struct {
	// hasForeignPart is set for a text that takes in a file of another format.
	hasForeignPart bool
	// parts are by their names in lower case.
	parts map[string]*zip.File
	// What is left of the limits: on XML that is read, on its nodes, and on what is made of them.
	bytesLeft, nodesLeft, textLeft int

	unreadable []string
	footnotes  []*html.Node
}

func open(data []byte) (*archive, error) {
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked
		return nil, err
	}
	a := &archive{parts: map[string]*zip.File{}, bytesLeft: maxXMLBytes, nodesLeft: maxNodes, textLeft: note.MaxBytes}
	for _, f := range files.File {
		a.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	return a, nil
}

func (a *archive) isSpent() bool { return a.bytesLeft <= 0 || a.nodesLeft <= 0 || a.textLeft <= 0 }

// words returns a node of the document's text. One string may be shown any number of times, so each showing counts.
func (a *archive) words(text string) *html.Node {
	const leastCost = 16
	if a.textLeft <= 0 {
		return nil
	}
	a.textLeft -= max(len(text), leastCost)
	return markup.Words(text)
}

func (a *archive) has(name string) bool { return a.parts[strings.ToLower(name)] != nil }

// opening returns the first bytes of a part, or "".
func (a *archive) opening(name string, length int) string {
	if !a.has(name) {
		return ""
	}
	part, err := a.parts[strings.ToLower(name)].Open()
	if err != nil {
		return ""
	}
	defer part.Close()
	data, _ := io.ReadAll(io.LimitReader(part, int64(length))) // what there is will do
	return string(data)
}

// optional is xml for a part that a document may do without.
func (a *archive) optional(name string) *html.Node {
	if !a.has(name) {
		return markup.Element("")
	}
	return a.xml(name)
}

// xml returns a part as a tree, as far as it can be read. Names have no prefix, but for "r:id" and its like.
func (a *archive) xml(name string) *html.Node {
	root := markup.Element("")
	if err := a.parse(name, root); err != nil && !a.isSpent() {
		a.unreadable = append(a.unreadable, name)
	}
	return root
}

func (a *archive) parse(name string, root *html.Node) error {
	if !a.has(name) {
		return zip.ErrFormat
	}
	part, err := a.parts[strings.ToLower(name)].Open()
	if err != nil {
		return err
	}
	defer part.Close()
	limited := &io.LimitedReader{R: part, N: int64(a.bytesLeft)}
	defer func() { a.bytesLeft = int(limited.N) }()
	return a.build(newDecoder(name, limited), root)
}

// newDecoder is as lenient as the chapters of real books need.
func newDecoder(name string, r io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	if strings.Contains(path.Ext(name), "htm") {
		decoder.AutoClose = xml.HTMLAutoClose
	}
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // which its byte-order mark has seen to
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder
}

var errTooDeep = errors.New("nested too deep")

func (a *archive) build(decoder *xml.Decoder, at *html.Node) error {
	for depth := 0; a.nodesLeft > 0; a.nodesLeft-- {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			at.AppendChild(elementOf(token))
			at = at.LastChild
			depth++
		case xml.EndElement:
			at = at.Parent
			depth--
			a.nodesLeft++
		case xml.CharData:
			at.AppendChild(markup.Words(string(token)))
		}
		if depth > maxDepth {
			return errTooDeep
		}
	}
	return nil
}

func elementOf(start xml.StartElement) *html.Node {
	n := markup.Element(start.Name.Local)
	for _, attribute := range start.Attr {
		key := attribute.Name.Local
		if strings.HasSuffix(attribute.Name.Space, "/relationships") {
			key = "r:" + key
		}
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: attribute.Value})
	}
	return n
}

// beside returns the part that a reference in another one names.
func (a *archive) beside(part, reference string) string {
	name := path.Join(path.Dir(part), reference)
	if strings.HasPrefix(reference, "/") {
		name = path.Clean(reference)[1:]
	}
	if decoded, err := url.PathUnescape(name); err == nil && !a.has(name) {
		return decoded
	}
	return name
}

// child follows a path of names down from an element. It returns nil where that ends.
func child(n *html.Node, names ...string) *html.Node {
	for _, name := range names {
		found := children(n, name)
		if len(found) == 0 {
			return nil
		}
		n = found[0]
	}
	return n
}

func children(n *html.Node, names ...string) (found []*html.Node) {
	if n == nil {
		return nil
	}
	for inner := range n.ChildNodes() {
		if markup.Is(inner, names...) {
			found = append(found, inner)
		}
	}
	return found
}

// all returns the outermost elements with one of the names.
func all(n *html.Node, names ...string) []*html.Node {
	return markup.Outermost(n, markup.Named(names...))
}

// convertEach returns an element with what each child of a node comes to.
func convertEach(name string, n *html.Node, convert func(*html.Node) *html.Node) *html.Node {
	converted := markup.Element(name)
	if n != nil {
		for inner := range n.ChildNodes() {
			markup.Add(converted, convert(inner))
		}
	}
	return converted
}
