package office

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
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
		var s sheet
		for _, row := range all(a.xml(main.targetOf(tab)), "row") {
			s.addRow(w.cells(row))
		}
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

func (w workbook) cells(row *html.Node) map[int]string {
	cells := map[int]string{}
	column := 0
	for _, cell := range children(row, "c") {
		column = cmp.Or(columnOf(markup.Attr(cell, "r")), column+1)
		cells[column] = w.shown(cell)
	}
	return cells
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
