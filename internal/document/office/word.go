package office

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

// wordReader reads a text as it stands with its tracked changes accepted. Headers and footers are furniture.
type wordReader struct {
	part
	styles    wordStyles
	numbering *wordNumbering
	// asides are the footnotes, endnotes and comments that nothing has referred to yet, by their kind and id.
	asides map[string]aside
	title  string
}

type aside struct {
	in      part
	content *html.Node
}

func readWord(a *archive) (title string, body *html.Node) {
	main := a.part(a.mainPart())
	w := &wordReader{
		part:      main,
		styles:    readWordStyles(main.related("styles")),
		numbering: readWordNumbering(main.related("numbering")),
		asides:    map[string]aside{},
	}
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		in := a.part(main.targets[kind+"s"])
		for _, n := range all(main.related(kind+"s"), kind) {
			w.asides[kind+markup.Attr(n, "id")] = aside{in, n}
		}
	}
	title = a.officeTitle()
	body = w.blocks(markup.Find(main.content(), "body"))
	return cmp.Or(w.title, title), body
}

func (w *wordReader) blocks(container *html.Node) *html.Node {
	out := newFlow()
	for _, n := range all(container, "p", "tbl", "Fallback", "altChunk") {
		switch n.Data {
		case "altChunk":
			w.hasForeignPart = true
		case "p":
			w.paragraph(n, out)
		case "tbl":
			out.add(w.table(n))
		}
	}
	return out.root
}

func (w *wordReader) paragraph(p *html.Node, out *flow) {
	style := w.styles.of(child(p, "pPr"))
	gatherLinks(p)
	content := joinRuns(w.inline("p", p))
	if markup.TextOf(content) == "" {
		return
	}
	label, isListed := w.numbering.next(style.list, style.depth)
	switch {
	case style.isTitle:
		w.title = cmp.Or(w.title, markup.TextOf(content))
		out.add(heading(1, dom.AllChildNodes(content)...))
	case style.outline > 0:
		content.InsertBefore(markup.Words(label+" "), content.FirstChild)
		out.add(heading(style.outline, dom.AllChildNodes(content)...))
	case isListed:
		out.addItem(item{depth: style.depth, label: label, content: content})
	case style.isCode:
		out.addCode(content)
	case style.isQuote:
		out.add(markup.Element("blockquote", content))
	default:
		out.add(content)
	}
}

// inline returns an element with the runs in a node, side by side.
func (w *wordReader) inline(name string, n *html.Node) *html.Node {
	out := convertEach(name, n, w.piece)
	for _, group := range children(out, "span") {
		dom.UnwrapNode(group)
	}
	return out
}

func (w *wordReader) piece(n *html.Node) *html.Node {
	if n.Type != html.ElementNode {
		return nil
	}
	switch n.Data {
	case "pPr", "rPr", "del", "moveFrom", "instrText", "Fallback", "sdtPr":
		return nil
	case "r":
		return w.run(n)
	case "t":
		return w.words(dom.CollectText(n))
	case "sym":
		return w.words(symbol(markup.Attr(n, "font"), markup.Attr(n, "char")))
	case "rt":
		return markup.Element("span", markup.Words("("), w.inline("span", n), markup.Words(")"))
	case "tab", "ptab":
		return markup.Words(" ")
	case "br", "cr":
		return markup.Element("br")
	case "noBreakHyphen":
		return markup.Words("-")
	case "hyperlink":
		return link(w.targetOf(n), joinRuns(w.inline("span", n)))
	case "fldSimple":
		if address := fieldAddress(markup.Attr(n, "instr")); address != "" {
			return link(address, joinRuns(w.inline("span", n)))
		}
	case "oMath", "oMathPara":
		return formula(n)
	case "footnoteReference", "endnoteReference", "commentReference":
		return w.aside(strings.TrimSuffix(n.Data, "Reference") + markup.Attr(n, "id"))
	case "docPr":
		return w.picture(markup.Attr(n, "descr"))
	case "txbxContent":
		return w.blocks(n)
	case "graphicData":
		return markup.Element("span", w.graphic(n), w.inline("span", n))
	}
	return w.inline("span", n)
}

func (w *wordReader) run(r *html.Node) *html.Node {
	properties := child(r, "rPr")
	if isOn(child(properties, "vanish")) {
		return nil
	}
	content := w.inline("span", r)
	if markup.Find(r, "footnoteReference", "endnoteReference", "commentReference", "txbxContent") != nil {
		return content
	}
	style := w.styles.runProperties(setting(properties, "rStyle"))
	property := func(name string) *html.Node { return cmp.Or(child(properties, name), child(style, name)) }
	position := markup.Attr(property("vertAlign"), "val")
	const leastShift = 5 // in half points; less only aligns a formula or a picture
	shift := markup.Number(property("position"), "val", 0)
	return look{
		isBold:    isOn(property("b")),
		isItalic:  isOn(property("i")),
		isStruck:  isOn(property("strike")) || isOn(property("dstrike")),
		isRaised:  position == "superscript" || shift >= leastShift,
		isLowered: position == "subscript" || shift <= -leastShift,
	}.apply(content)
}

func (w *wordReader) aside(key string) *html.Node {
	found, isThere := w.asides[key]
	if !isThere {
		return nil
	}
	delete(w.asides, key) // or one could refer to itself
	inner := *w
	inner.part = found.in
	return w.comment(markup.Attr(found.content, "author"), inner.blocks(found.content))
}

func (w *wordReader) table(table *html.Node) *html.Node {
	var rows []*html.Node
	above := map[int]*html.Node{} // by column, the cell that a merged one continues
	for _, row := range all(table, "tr") {
		if child(row, "trPr", "del") != nil {
			continue
		}
		cells := markup.Element("tr")
		column := markup.Number(child(row, "trPr", "gridBefore"), "val", 0)
		if column > 0 {
			markup.Add(cells, markup.With(markup.Element("td"), "colspan", strconv.Itoa(column)))
		}
		for _, cell := range all(row, "tc") {
			width := markup.Number(child(cell, "tcPr", "gridSpan"), "val", 1)
			merge := child(cell, "tcPr", "vMerge")
			if top := above[column]; top != nil && merge != nil && markup.Attr(merge, "val") != "restart" {
				markup.With(top, "rowspan", strconv.Itoa(markup.Number(top, "rowspan", 1)+1))
			} else {
				above[column] = markup.With(markup.Element("td", w.blocks(cell)), "colspan", strconv.Itoa(width))
				markup.Add(cells, above[column])
			}
			column += width
		}
		rows = append(rows, cells)
	}
	return dataTable(rows)
}
