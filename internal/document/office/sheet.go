package office

import (
	"maps"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

// sheet gathers the cells of a spreadsheet that hold something. A row has them by their columns.
type sheet struct{ rows []map[int]sheetCell }

type sheetCell struct {
	// address is where the text leads, if anywhere.
	text, address string
	// comment is the mark of a footnote, or nil.
	comment *html.Node
}

func (c sheetCell) isEmpty() bool { return c.text == "" && c.comment == nil }

func (s *sheet) addRow(cells map[int]sheetCell) {
	maps.DeleteFunc(cells, func(_ int, c sheetCell) bool { return c.isEmpty() })
	if len(cells) > 0 {
		s.rows = append(s.rows, cells)
	}
}

// section returns the sheet as a table under its name, without the columns that are empty.
func (s *sheet) section(a *archive, name string) *html.Node {
	if len(s.rows) == 0 {
		return nil
	}
	used := map[int]bool{}
	for _, row := range s.rows {
		for column := range row {
			used[column] = true
		}
	}
	columns := slices.Sorted(maps.Keys(used))
	var rows []*html.Node
	for _, row := range s.rows {
		if a.textLeft <= 0 {
			break
		}
		cells := markup.Element("tr")
		for _, column := range columns {
			markup.Add(cells, a.cell(row[column]))
		}
		rows = append(rows, cells)
	}
	return markup.Element("div", heading(2, markup.Words(name)), dataTable(rows))
}

func (a *archive) cell(c sheetCell) *html.Node {
	cell := markup.Element("td")
	for line := range strings.SplitSeq(c.text, "\n") {
		if cell.FirstChild != nil && a.textLeft > 0 {
			markup.Add(cell, markup.Element("br"))
		}
		markup.Add(cell, a.words(line))
	}
	if c.address != "" {
		markup.Add(cell, link(c.address, dom.AllChildNodes(cell)...))
	}
	markup.Add(cell, c.comment)
	return cell
}
