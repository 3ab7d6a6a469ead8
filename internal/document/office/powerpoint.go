package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

func readPowerPoint(a *archive) (title string, body *html.Node) {
	title = a.officeTitle()
	main := a.part(a.mainPart())
	body = markup.Element("div")
	for i, id := range all(child(markup.Find(main.content(), "presentation"), "sldIdLst"), "sldId") {
		if a.isSpent() {
			break
		}
		s := slide{a.part(main.targetOf(id))}
		name, content := s.read(s.content())
		_, notes := slide{a.part(s.targets["notesSlide"])}.read(s.related("notesSlide"))
		if name == "" && markup.TextOf(content)+markup.TextOf(notes) == "" {
			continue
		}
		if i == 0 {
			title = cmp.Or(name, title) // a deck's own title is most often that of its template
		}
		markup.Add(body, slideHeading(i+1, name), content, speakersNotes(notes))
	}
	return title, body
}

type slide struct{ part }

// slideFurniture are the placeholders for a number, a date, a header, a footer, and the slide's picture in its notes.
var slideFurniture = []string{"sldNum", "dt", "hdr", "ftr", "sldImg"}

func (s slide) read(root *html.Node) (title string, content *html.Node) {
	out := newFlow()
	for _, shape := range all(root, "sp", "graphicFrame", "pic", "Fallback") {
		placeholder := markup.Find(shape, "ph")
		switch role := markup.Attr(placeholder, "type"); {
		case markup.Is(shape, "Fallback"), slices.Contains(slideFurniture, role):
		case title == "" && (role == "title" || role == "ctrTitle"):
			title = s.titleIn(shape)
		case markup.Is(shape, "pic"):
			out.add(s.described(markup.Find(shape, "cNvPr")))
		case markup.Is(shape, "sp"):
			hasBullets := placeholder != nil && role != "subTitle" && markup.Find(root, "notes") == nil
			s.paragraphs(shape, hasBullets, out)
		case markup.Find(shape, "tbl") != nil:
			out.add(s.table(shape))
		default:
			out.add(s.graphic(shape))
		}
	}
	return title, out.root
}

func (s slide) titleIn(shape *html.Node) string {
	title := markup.Element("span")
	for _, p := range all(shape, "p") {
		markup.Add(title, convertEach("span", p, s.piece), markup.Words(" "))
	}
	return strings.TrimSpace(markup.PlainText(title))
}

func (s slide) described(picture *html.Node) *html.Node {
	return markup.Element("p", s.picture(markup.Attr(picture, "descr")))
}

func (s slide) paragraphs(shape *html.Node, hasBullets bool, out *flow) {
	var counts [listLevels]int
	for _, p := range all(shape, "p") {
		content := joinRuns(convertEach("p", p, s.piece))
		properties := child(p, "pPr")
		depth := levelOf(markup.Number(properties, "lvl", 0))
		numbered := child(properties, "buAutoNum")
		switch {
		case markup.TextOf(content) == "":
		case numbered != nil:
			label := strconv.Itoa(markup.Number(numbered, "startAt", 1) + counts[depth])
			counts[depth]++
			clear(counts[depth+1:])
			out.addItem(item{depth: depth, label: label, content: content})
		case child(properties, "buChar") != nil, hasBullets && child(properties, "buNone") == nil:
			out.addItem(item{depth: depth, content: content})
		default:
			out.add(content)
		}
	}
}

func (s slide) piece(n *html.Node) *html.Node {
	switch {
	case markup.Is(n, "br"):
		return markup.Element("br")
	case markup.Is(n, "r", "fld") && child(n, "t") != nil:
		return s.run(n)
	case markup.Find(n, "oMath") != nil:
		return formula(markup.Find(n, "oMathPara", "oMath"))
	}
	return nil
}

func (s slide) run(r *html.Node) *html.Node {
	properties := child(r, "rPr")
	baseline := markup.Number(properties, "baseline", 0)
	strike := markup.Attr(properties, "strike")
	content := look{
		isBold:    isTrue(markup.Attr(properties, "b")),
		isItalic:  isTrue(markup.Attr(properties, "i")),
		isStruck:  strike != "" && strike != "noStrike",
		isRaised:  baseline > 0,
		isLowered: baseline < 0,
	}.apply(s.words(dom.CollectText(child(r, "t"))))
	if click := child(properties, "hlinkClick"); click != nil {
		return link(s.targetOf(click), content)
	}
	return content
}

func (s slide) table(frame *html.Node) *html.Node {
	var rows []*html.Node
	for _, row := range all(frame, "tr") {
		cells := markup.Element("tr")
		for _, cell := range children(row, "tc") {
			if isTrue(markup.Attr(cell, "hMerge")) || isTrue(markup.Attr(cell, "vMerge")) {
				continue
			}
			text := newFlow()
			s.paragraphs(cell, false, text)
			spanning := markup.With(markup.Element("td", text.root), "colspan", markup.Attr(cell, "gridSpan"))
			markup.Add(cells, markup.With(spanning, "rowspan", markup.Attr(cell, "rowSpan")))
		}
		rows = append(rows, cells)
	}
	return dataTable(rows)
}
