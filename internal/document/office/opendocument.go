package office

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

// openReader reads a text, a spreadsheet, a presentation or a drawing, which have one vocabulary.
type openReader struct {
	*archive
	// styles and listStyles are by their names.
	styles, listStyles map[string]*html.Node
	// counts holds the last number of each level, by a list's style.
	counts map[string]*[listLevels]int
	slides int
	title  string
}

func readOpenDocument(a *archive) (title string, body *html.Node) {
	title = markup.TextOf(markup.Find(a.optional("meta.xml"), "title"))
	o := &openReader{
		archive:    a,
		styles:     map[string]*html.Node{},
		listStyles: map[string]*html.Node{},
		counts:     map[string]*[listLevels]int{},
	}
	o.readStyles(a.optional("styles.xml"))
	content := a.xml("content.xml")
	o.readStyles(content)
	body = o.within("div", markup.Find(content, "body"))
	return cmp.Or(o.title, title), body
}

func (o *openReader) readStyles(part *html.Node) {
	for _, style := range all(part, "style") {
		o.styles[markup.Attr(style, "name")] = style
	}
	for _, style := range all(part, "list-style") {
		o.listStyles[markup.Attr(style, "name")] = style
	}
}

func (o *openReader) within(name string, n *html.Node) *html.Node {
	return convertEach(name, n, o.convert)
}

func (o *openReader) convert(n *html.Node) *html.Node {
	if n.Type == html.TextNode {
		return o.words(n.Data)
	}
	if markup.Is(n, "h", "p", "list") || holdsBlocks(n) {
		out := newFlow()
		o.block(n, out)
		return out.root
	}
	switch n.Data {
	case "tracked-changes", "note-citation", "creator", "creator-initials", "date-string", "binary-data", "forms",
		"table-of-content-source", "page-number", "scripts":
		return nil
	case "span":
		return o.lookOf(n).apply(o.within("span", n))
	case "s", "tab":
		return o.words(strings.Repeat(" ", min(max(markup.Number(n, "c", 1), 1), 80)))
	case "line-break":
		return markup.Element("br")
	case "a":
		return link(markup.Attr(n, "href"), o.within("span", n))
	case "note":
		return o.footnote(o.within("div", child(n, "note-body")))
	case "annotation":
		return o.annotation(n)
	case "title", "desc":
		return o.picture(markup.TextOf(n))
	case "object":
		return o.object(n)
	case "page":
		return o.slide(n)
	case "table":
		return o.table(n)
	}
	return o.within("span", n)
}

var holdsBlocks = markup.Named("section", "text", "text-box", "custom-shape", "index-body")

func (o *openReader) block(n *html.Node, out *flow) {
	switch {
	case n.Type != html.ElementNode:
	case n.Data == "h":
		out.add(heading(markup.Number(n, "outline-level", 1), dom.AllChildNodes(o.within("span", n))...))
	case n.Data == "p":
		o.paragraph(n, out)
	case n.Data == "list":
		o.list(n, out)
	case holdsBlocks(n):
		for inner := range n.ChildNodes() {
			o.block(inner, out)
		}
	default:
		out.add(o.convert(n))
	}
}

func (o *openReader) paragraph(p *html.Node, out *flow) {
	content := joinRuns(o.within("p", p))
	name := markup.Attr(p, "style-name")
	if strings.Trim(name, "P0123456789") == "" { // an automatic style
		name = markup.Attr(o.styles[name], "parent-style-name")
	}
	name = strings.ToLower(strings.ReplaceAll(name, "_20_", " "))
	switch {
	case name == "title":
		o.title = cmp.Or(o.title, markup.TextOf(content))
		out.add(heading(1, dom.AllChildNodes(content)...))
	case slices.Contains(codeStyles, name):
		out.addCode(content)
	case slices.Contains(quoteStyles, name):
		out.add(markup.Element("blockquote", content))
	default:
		out.add(content)
	}
}

func (o *openReader) lookOf(span *html.Node) look {
	style := o.styles[markup.Attr(span, "style-name")]
	base := o.styles[markup.Attr(style, "parent-style-name")]
	property := func(name string) string {
		return cmp.Or(markup.Attr(child(style, "text-properties"), name),
			markup.Attr(child(base, "text-properties"), name))
	}
	position, _, _ := strings.Cut(property("text-position"), " ")
	raised, _ := strconv.ParseFloat(strings.TrimSuffix(position, "%"), 64) // or else it is a word
	struck := property("text-line-through-style")
	return look{
		isBold:    property("font-weight") == "bold",
		isItalic:  property("font-style") == "italic",
		isStruck:  struck != "" && struck != "none",
		isRaised:  position == "super" || raised > 0,
		isLowered: position == "sub" || raised < 0,
	}
}

// list numbers its items on from where the last list of its style ended, if it says so.
func (o *openReader) list(list *html.Node, out *flow) {
	style := markup.Attr(list, "style-name")
	continues := markup.Attr(list, "continue-list") != "" || isTrue(markup.Attr(list, "continue-numbering"))
	if !continues || o.counts[style] == nil {
		o.counts[style] = &[listLevels]int{}
	}
	o.items(list, style, 0, out)
}

func (o *openReader) items(list *html.Node, style string, depth int, out *flow) {
	for _, listed := range children(list, "list-item", "list-header") {
		var content *html.Node
		for _, n := range dom.AllChildElements(listed) {
			switch {
			case n.Data == "list":
				o.items(n, style, levelOf(depth+1), out)
			case n.Data == "p" && content == nil:
				content = joinRuns(o.within("p", n))
				out.addItem(item{depth: depth, label: o.label(listed, style, depth), content: content})
			case n.Data == "p":
				markup.Add(content, o.within("p", n))
			default:
				o.block(n, out)
			}
		}
	}
}

// label counts an item, and returns "" for a bullet.
func (o *openReader) label(listed *html.Node, style string, depth int) string {
	counts := o.counts[style]
	clear(counts[depth+1:])
	for _, level := range children(o.listStyles[style], "list-level-style-number") {
		counting := []rune(markup.Attr(level, "num-format"))
		if len(counting) > 0 && markup.Number(level, "level", 1) == depth+1 {
			next := max(counts[depth]+1, markup.Number(level, "start-value", 1))
			counts[depth] = markup.Number(listed, "start-value", next)
			return markup.Counting(counting[:1]).Label(counts[depth]) + "."
		}
	}
	return ""
}

func (o *openReader) annotation(n *html.Node) *html.Node {
	content := markup.Element("div")
	for _, block := range children(n, "p", "list") {
		markup.Add(content, o.convert(block))
	}
	return o.comment(markup.TextOf(child(n, "creator")), content)
}

// object reads a formula, and nothing of a chart or another embedded file.
func (o *openReader) object(n *html.Node) *html.Node {
	math := markup.Find(n, "math")
	if folder := markup.Attr(n, "href"); math == nil && path.Clean(folder) != "." {
		math = markup.Find(o.optional(path.Join(folder, "content.xml")), "math")
	}
	if math == nil {
		return nil
	}
	return markup.Formula(markup.TeX(math), markup.InLine)
}

var pageFurniture = []string{"page-number", "date-time", "header", "footer"}

func (o *openReader) slide(page *html.Node) *html.Node {
	o.slides++
	title := ""
	content := markup.Element("div")
	for _, shape := range dom.AllChildElements(page) {
		switch role := markup.Attr(shape, "class"); {
		case markup.Is(shape, "notes"):
			markup.Add(content, speakersNotes(o.within("div", markup.Find(shape, "text-box"))))
		case role == "title" && title == "":
			title = o.plainText(shape)
		case !slices.Contains(pageFurniture, role):
			markup.Add(content, markup.Element("div", o.convert(shape)))
		}
	}
	if title == "" && markup.TextOf(content) == "" {
		return nil
	}
	if o.slides == 1 {
		o.title = title
	}
	return markup.Element("div", slideHeading(o.slides, title), content)
}

// plainText returns the paragraphs within an element, each on a line.
func (o *openReader) plainText(n *html.Node) string {
	var lines []string
	for _, p := range all(n, "p", "annotation") {
		if markup.Is(p, "p") {
			lines = append(lines, o.plainLine(p))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (o *openReader) plainLine(p *html.Node) string {
	var plain func(n *html.Node) *html.Node
	plain = func(n *html.Node) *html.Node {
		switch {
		case n.Type == html.TextNode:
			return markup.Words(n.Data)
		case markup.Is(n, "s", "tab", "line-break"):
			return markup.Words(" ")
		case markup.Is(n, "span"):
			return o.lookOf(n).apply(convertEach("span", n, plain))
		}
		return convertEach("span", n, plain)
	}
	return markup.PlainText(plain(p))
}
