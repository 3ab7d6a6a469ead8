package office

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

func (o *openReader) table(table *html.Node) *html.Node {
	if markup.Is(table.Parent, "spreadsheet") {
		return o.sheet(table)
	}
	var rows []*html.Node
	for _, row := range all(table, "table-row") {
		cells := markup.Element("tr")
		for _, cell := range children(row, "table-cell") {
			converted := markup.With(o.within("td", cell), "colspan", markup.Attr(cell, "number-columns-spanned"))
			markup.Add(cells, markup.With(converted, "rowspan", markup.Attr(cell, "number-rows-spanned")))
		}
		rows = append(rows, cells)
	}
	return dataTable(rows)
}

// sheet spells out the cells and rows that a file gives once with a count, as far as the limit on nodes goes.
func (o *openReader) sheet(table *html.Node) *html.Node {
	var s sheet
	for _, row := range all(table, "table-row") {
		cells := o.sheetCells(row)
		s.addRow(cells)
		for range markup.Number(row, "number-rows-repeated", 1) - 1 {
			if len(cells) == 0 || o.nodesLeft <= 0 {
				break
			}
			o.nodesLeft -= len(cells)
			s.addRow(cells)
		}
	}
	return s.section(o.archive, markup.Attr(table, "name"))
}

func (o *openReader) sheetCells(row *html.Node) map[int]sheetCell {
	cells := map[int]sheetCell{}
	column := 0
	for _, cell := range children(row, "table-cell", "covered-table-cell") {
		count := max(markup.Number(cell, "number-columns-repeated", 1), 1)
		if content := o.sheetCell(cell); !content.isEmpty() {
			copies := min(count-1, max(o.nodesLeft, 0))
			o.nodesLeft -= copies
			for i := range 1 + copies {
				cells[column+i] = content
			}
		}
		column += count
	}
	return cells
}

func (o *openReader) sheetCell(cell *html.Node) sheetCell {
	content := sheetCell{text: o.shown(cell)}
	if links := all(cell, "a"); len(links) == 1 {
		content.address = markup.Attr(links[0], "href")
	}
	if annotation := child(cell, "annotation"); annotation != nil {
		content.comment = o.annotation(annotation)
	}
	return content
}

// shown returns a cell's text, but a date as ISO writes it, since 03/02/26 can be read in three ways.
func (o *openReader) shown(cell *html.Node) string {
	date := strings.Replace(strings.TrimSuffix(markup.Attr(cell, "date-value"), "T00:00:00"), "T", " ", 1)
	return cmp.Or(date, o.plainText(cell), markup.Attr(cell, "value"))
}
