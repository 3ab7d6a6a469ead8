package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/note"
)

// workbook is what the cells of all sheets refer to.
type workbook struct {
	texts []string
	// formats holds the format of numbers for each style of a cell.
	formats    []numberFormat
	startsLate bool // its dates count from 1904
}

func readExcel(a *archive) (title string, body *html.Node) {
	title = a.officeTitle()
	main := a.part(a.mainPart())
	content := main.content()
	w := workbook{
		formats:    readNumberFormats(main.related("styles")),
		startsLate: isTrue(markup.Attr(markup.Find(content, "workbookPr"), "date1904")),
	}
	nodes := a.nodesLeft
	for _, shared := range all(main.related("sharedStrings"), "si") {
		w.texts = append(w.texts, richText(shared))
	}
	if !a.isSpent() {
		a.nodesLeft = nodes // only their texts are kept
	}
	body = markup.Element("div")
	for _, tab := range all(content, "sheet") {
		s := w.sheet(a.part(main.targetOf(tab)))
		markup.Add(body, s.section(a, markup.Attr(tab, "name")))
	}
	return title, body
}

// richText leaves out the readings above Japanese words.
func richText(n *html.Node) string {
	var text strings.Builder
	for _, piece := range all(n, "t", "rPh") {
		if markup.Is(piece, "t") {
			position := markup.Attr(child(piece.Parent, "rPr", "vertAlign"), "val")
			shift := look{isRaised: position == "superscript", isLowered: position == "subscript"}
			text.WriteString(markup.PlainText(shift.apply(markup.Words(dom.CollectText(piece)))))
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "_x000D_", ""))
}

func (w workbook) sheet(p part) (s sheet) {
	content := p.content()
	addresses := map[string]string{}
	for _, link := range all(content, "hyperlink") {
		addresses[firstCellOf(link)] = withPlace(p.targetOf(link), markup.Attr(link, "location"))
	}
	comments := readCellComments(p)
	for _, row := range all(content, "row") {
		cells := map[int]sheetCell{}
		column := 0
		for _, cell := range children(row, "c") {
			place := markup.Attr(cell, "r")
			column = cmp.Or(columnOf(place), column+1)
			cells[column] = sheetCell{text: w.shown(cell), address: addresses[place], comment: comments.take(place)}
		}
		s.addRow(cells)
	}
	for _, place := range slices.Sorted(maps.Keys(comments.texts)) { // of cells that the file leaves out as empty
		s.addRow(map[int]sheetCell{columnOf(place): {comment: comments.take(place)}})
	}
	return s
}

// firstCellOf returns the place that a link or a comment is on, such as "B2".
func firstCellOf(n *html.Node) string {
	place, _, _ := strings.Cut(markup.Attr(n, "ref"), ":")
	return place
}

// cellComments are those of a sheet that no cell has taken yet, by their places.
type cellComments struct {
	*archive
	texts map[string][]string
}

// readCellComments prefers a thread to the copy of it that is kept for older programs.
func readCellComments(p part) cellComments {
	texts := map[string][]string{}
	for _, comment := range all(p.related("threadedComment"), "threadedComment") {
		place := firstCellOf(comment)
		texts[place] = append(texts[place], markup.TextOf(child(comment, "text")))
	}
	for _, comment := range all(p.related("comments"), "comment") {
		if place := firstCellOf(comment); texts[place] == nil {
			texts[place] = []string{richText(comment)}
		}
	}
	return cellComments{p.archive, texts}
}

// take returns the mark of a footnote, or nil.
func (c cellComments) take(place string) *html.Node {
	texts, has := c.texts[place]
	if !has {
		return nil
	}
	delete(c.texts, place)
	return c.footnote(markup.Element("span", c.words(note.OneLine(strings.Join(texts, " / ")))))
}

// columnOf returns 28 for "AB7", and 0 for no address.
func columnOf(address string) (column int) {
	for _, letter := range strings.TrimRight(address, "0123456789") {
		column = 26*column + int(letter-'A') + 1
	}
	return column
}

// shown returns a cell's value. A formula that was never worked out stands for itself.
func (w workbook) shown(cell *html.Node) string {
	value := markup.TextOf(child(cell, "v"))
	switch kind := markup.Attr(cell, "t"); {
	case kind == "inlineStr":
		return richText(cell)
	case value == "" && kind != "str" && markup.TextOf(child(cell, "f")) != "":
		return "=" + markup.TextOf(child(cell, "f"))
	case kind == "s":
		index, err := strconv.Atoi(value)
		if err != nil || index < 0 || index >= len(w.texts) {
			return ""
		}
		return w.texts[index]
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(isTrue(value)))
	case kind != "" && kind != "n":
		return value
	}
	style := markup.Number(cell, "s", 0)
	if style < 0 || style >= len(w.formats) {
		return shortest(value)
	}
	return w.formats[style].show(value, w.startsLate)
}
