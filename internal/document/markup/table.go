package markup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"nexus/internal/text/lazy"
)

var isCell = Named("td", "th")

func rowsOf(table *html.Node) []*html.Node { return Outermost(table, Named("tr")) }

var tagsOfRoles = map[string]string{
	"table": "table", "grid": "table", "row": "tr", "cell": "td", "gridcell": "td",
	"columnheader": "th", "rowheader": "th",
}

// settleTables makes one of what only has a table's roles, and puts its label into a cell that has only an icon.
func settleTables(root *html.Node) {
	for _, n := range dom.FindAllNodes(root, Named("div", "span")) {
		if tag := tagsOfRoles[Attr(n, "role")]; tag == "table" || tag != "" && IsWithin(n, Named("table")) {
			rename(n, tag)
		}
	}
	labelOf := func(n *html.Node) string {
		return cmp.Or(Attr(n, "aria-label"), Attr(n, "title"), TextOf(Find(n, "title")))
	}
	for _, cell := range dom.FindAllNodes(root, isCell) {
		icon := Find(cell, "svg", "i", "span")
		if icon != nil && labelOf(icon) != "" && TextOf(cell) == TextOf(Find(icon, "title")) {
			dom.ReplaceNode(icon, Words(labelOf(icon)))
		}
	}
}

// HoldsData tells a table of rows and columns from one that only lays a page out.
func HoldsData(table *html.Node) bool {
	if role := Attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	cells := Outermost(table, isCell)
	if slices.ContainsFunc(cells, Named("th")) {
		return true
	}
	const longestCell = 2000
	isPage := func(cell *html.Node) bool {
		return dom.ContainsNode(cell, IsHeading) || len(TextOf(cell)) > longestCell
	}
	return len(cells) > len(rowsOf(table)) && !slices.ContainsFunc(cells, isPage)
}

// simplifyTable makes paragraphs of a table that holds no data, and lines of all that a cell of Markdown cannot hold.
func simplifyTable(table *html.Node) {
	switch {
	case IsWithin(table, Named("table")):
		for _, row := range rowsOf(table) {
			separateCells(row)
		}
		dissolve(table)
	case !HoldsData(table):
		dissolve(table)
	default:
		for _, cell := range Outermost(table, isCell) {
			flattenCell(cell)
		}
	}
}

func separateCells(row *html.Node) {
	for i, cell := range Outermost(row, isCell) {
		rename(cell, "span")
		if i > 0 {
			enclose(cell, "; ", "")
		}
	}
}

func dissolve(table *html.Node) {
	for _, row := range rowsOf(table) {
		for _, cell := range dom.AllChildElements(row) {
			if isCell(cell) {
				rename(cell, "div")
			}
		}
		rename(row, "div")
	}
	rename(table, "div")
}

func flattenCell(cell *html.Node) {
	for _, n := range dom.FindAllNodes(cell, IsBlock) {
		switch {
		case Is(n, "pre"):
			lines := Element("div")
			for line := range strings.Lines(TextOf(n)) {
				Add(lines, Element("code", Words(strings.TrimRight(line, "\n"))), Element("br"))
			}
			dom.ReplaceNode(n, lines)
		case IsHeading(n), Is(n, "blockquote", "hr"):
			rename(n, "div")
		}
	}
}

func tableMarkdown(ctx converter.Context, table *html.Node) string {
	g := grid{spare: 1000}
	for _, row := range rowsOf(table) {
		g.startRow()
		for _, cell := range Outermost(row, isCell) {
			g.add(cellMarkdown(content(ctx, cell)), Number(cell, "colspan", 1), Number(cell, "rowspan", 1))
		}
		g.fillFromAbove()
	}
	caption := ""
	if first := dom.FirstChildElement(table); Is(first, "caption") {
		caption = strings.TrimSpace(content(ctx, first))
	}
	return "\n\n" + caption + "\n\n" + g.markdown() + "\n\n"
}

var lineBreaks = lazy.Regexp(`\s*\n\s*`)

func cellMarkdown(text string) string {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "\n") {
		text = lineBreaks.ReplaceAllString(text, "<br>")
	}
	return strings.ReplaceAll(text, "|", `\|`)
}

// grid puts each cell into its column, where others span several rows or columns.
type grid struct {
	rows [][]string
	// above holds, by column, the cell that reaches down into later rows.
	above map[int]tall
	// spare is how many more places spans may fill. It keeps a few bytes from asking for gigabytes.
	spare int
}

type tall struct {
	text    string
	lastRow int
}

// longestRepeated bounds the text that is repeated in each row that it spans.
const longestRepeated = 200

func (g *grid) startRow() { g.rows = append(g.rows, nil) }

func (g *grid) put(text string) { g.rows[len(g.rows)-1] = append(g.rows[len(g.rows)-1], text) }

func (g *grid) column() int { return len(g.rows[len(g.rows)-1]) }

func (g *grid) fillFromAbove() {
	for g.spare > 0 && g.above[g.column()].lastRow >= len(g.rows) {
		g.spare--
		g.put(g.above[g.column()].text)
	}
}

func (g *grid) add(text string, columns, rows int) {
	g.fillFromAbove()
	g.spare += 8
	columns = max(1, min(columns, g.spare))
	g.spare -= columns
	for range columns {
		if rows > 1 {
			g.reachDown(text, rows)
		}
		g.put(text)
		text = ""
	}
}

func (g *grid) reachDown(text string, rows int) {
	if g.above == nil {
		g.above = map[int]tall{}
	}
	if len(text) > longestRepeated {
		text = ""
	}
	g.above[g.column()] = tall{text: text, lastRow: len(g.rows) + rows - 1}
}

// markdown takes the first row for the head, which Markdown cannot do without.
func (g *grid) markdown() string {
	rows := slices.DeleteFunc(g.rows, func(row []string) bool { return strings.Join(row, "") == "" })
	if len(rows) == 0 {
		return ""
	}
	width := len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }))
	var out strings.Builder
	for i, row := range rows {
		missing := width - len(row)
		if i > 0 && missing > 64 { // only the head must be whole
			missing = 0
		}
		out.WriteString("| " + strings.Join(row, " | ") + " |" + strings.Repeat("  |", missing) + "\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", width) + "|\n")
		}
	}
	return out.String()
}
