package office

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// This file builds the parts of a text that several formats have.

func heading(level int, content ...*html.Node) *html.Node {
	h := markup.Element("h"+strconv.Itoa(min(max(level, 1), 6)), content...)
	for _, bold := range all(h, "b") { // which says nothing in a heading, and would stand in every link to it
		dom.UnwrapNode(bold)
	}
	return h
}

// slideHeading gives a citation a name for the slide.
func slideHeading(number int, title string) *html.Node {
	label := strings.TrimSuffix(fmt.Sprintf("Slide %d: %s", number, note.OneLine(title)), ": ")
	return heading(2, markup.Words(label))
}

func speakersNotes(notes *html.Node) *html.Node {
	if markup.TextOf(notes) == "" {
		return nil
	}
	return markup.Element("blockquote", markup.Element("p", markup.Words("Notes:")), notes)
}

// look is how a run of text is set, as far as that means something.
type look struct{ isBold, isItalic, isStruck, isRaised, isLowered bool }

func (l look) apply(n *html.Node) *html.Node {
	if markup.TextOf(n) == "" {
		return n
	}
	for _, mark := range []struct {
		isSet bool
		tag   string
	}{{l.isRaised, "sup"}, {l.isLowered, "sub"}, {l.isStruck, "del"}, {l.isItalic, "i"}, {l.isBold, "b"}} {
		if mark.isSet {
			n = markup.Element(mark.tag, n)
		}
	}
	return n
}

// joinRuns makes one of each two neighbours that are set alike, since an editor splits runs anywhere.
func joinRuns(paragraph *html.Node) *html.Node {
	for _, n := range dom.AllChildElements(paragraph) {
		if markup.Is(n, "b", "i", "del", "sup", "sub") && markup.Is(n.PrevSibling, n.Data) {
			markup.Add(n.PrevSibling, dom.AllChildNodes(n)...)
			dom.RemoveNode(n)
		}
	}
	for _, n := range dom.AllChildElements(paragraph) {
		joinRuns(n)
	}
	return paragraph
}

func link(address string, content ...*html.Node) *html.Node {
	return markup.With(markup.Element("a", content...), "href", address)
}

// withPlace adds the place in a page that a link keeps apart from its address. One within the document has no address.
func withPlace(address, place string) string {
	if address == "" || place == "" {
		return address
	}
	return address + "#" + place
}

var pictureFile = lazy.Regexp(`(?i)^\S+\.(?:png|jpe?g|gif|svg|[ew]mf|tiff?|bmp|webp)$`)

// picture stands for one by its description.
func (a *archive) picture(description string) *html.Node {
	description = note.OneLine(description)
	if description == "" || pictureFile.MatchString(description) {
		return nil
	}
	return a.words(" (" + description + ") ")
}

// footnote keeps a text for the end of the document, and returns the mark that refers to it.
func (a *archive) footnote(content *html.Node) *html.Node {
	if markup.TextOf(content) == "" {
		return nil
	}
	for _, block := range dom.FindAllNodes(content, markup.IsBlock) { // a footnote is one line
		block.Data = "span"
		markup.Add(block, markup.Words(" "))
	}
	content.Data = "span"
	mark := fmt.Sprintf("[^%d]", len(a.footnotes)+1)
	a.footnotes = append(a.footnotes, markup.Element("p", markup.Written(mark+":"), markup.Words(" "), content))
	return markup.Written(mark)
}

func (a *archive) comment(author string, content *html.Node) *html.Node {
	if author != "" && markup.TextOf(content) != "" {
		content.InsertBefore(markup.Words(note.Clip(author, 100)+": "), content.FirstChild)
	}
	return a.footnote(content)
}

// item is a paragraph of a list. Its label is empty for a bullet.
type item struct {
	depth   int
	label   string
	content *html.Node
}

// flow gathers blocks, and nests the items of lists, which documents keep side by side.
type flow struct {
	root *html.Node
	// lists are those that are open, the outermost first.
	lists []*html.Node
}

func newFlow() *flow { return &flow{root: markup.Element("div")} }

func (f *flow) add(block *html.Node) {
	if block != nil {
		f.lists = nil
		markup.Add(f.root, block)
	}
}

// addCode adds a paragraph to the listing that the flow ends in, or starts one.
func (f *flow) addCode(paragraph *html.Node) {
	if !markup.Is(f.root.LastChild, "pre") {
		f.add(markup.Element("pre"))
	}
	paragraph.Data = "span"
	markup.Add(f.root.LastChild, paragraph, markup.Words("\n"))
}

// The names that the editors and converters give to the styles of quotes and of code, in lower case.
var (
	quoteStyles = []string{"quote", "intense quote", "quotations", "block text"}
	codeStyles  = []string{"source code", "preformatted text", "html preformatted", "code"}
)

func (f *flow) addItem(it item) {
	number, err := strconv.Atoi(strings.TrimRight(it.label, ".)"))
	kind := "ol"
	if err != nil {
		kind = "ul"
		it.content.InsertBefore(markup.Words(it.label+" "), it.content.FirstChild)
	}
	depth := min(max(it.depth, 0), len(f.lists))
	if depth == len(f.lists) || f.lists[depth].Data != kind || kind == "ol" && nextNumber(f.lists[depth]) != number {
		f.openList(depth, markup.With(markup.Element(kind), "start", strconv.Itoa(number)))
	}
	f.lists = f.lists[:depth+1]
	it.content.Data = "li"
	markup.Add(f.lists[depth], it.content)
	markup.With(f.lists[depth], "next", strconv.Itoa(number+1))
}

func nextNumber(list *html.Node) int { return markup.Number(list, "next", 1) }

func (f *flow) openList(depth int, list *html.Node) {
	parent := f.root
	if depth > 0 {
		parent = f.lists[depth-1].LastChild
	}
	markup.Add(parent, list)
	f.lists = append(f.lists[:depth], list)
}

// dataTable returns one that markup takes for data whatever its shape, unless it is only a box around some text.
func dataTable(rows []*html.Node) *html.Node {
	table := markup.Element("table", rows...)
	if cells := all(table, "td"); len(cells) > 1 {
		cells[0].Data = "th"
	}
	return table
}
