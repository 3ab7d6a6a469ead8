package tex

import (
	"strings"

	"nexus/internal/text/lazy"
)

// grid is rows of cells.
type grid [][]string

var rowGap = lazy.Regexp(`^\[-?[\d.]+ *[a-z]{2}\]`)

func (p *parser) rows() (g grid) {
	for {
		cells := []string{p.run()}
		for p.takes("&") {
			cells = append(cells, p.run())
		}
		goesOn := p.takes(`\\`) || p.takes(`\cr`)
		if goesOn || len(g) == 0 || len(cells) > 1 || cells[0] != "" {
			g = append(g, cells)
		}
		if !goesOn {
			return g
		}
		p.rest = p.rest[len(rowGap.FindString(p.rest)):]
	}
}

// stacked returns a whole formula, which may have several lines.
func (g grid) stacked() string {
	if len(g) == 1 && len(g[0]) == 1 {
		return g[0][0]
	}
	return g.table(` displaystyle="true"`)
}

func (g grid) table(attributes string) string {
	rows := make([]string, len(g))
	for i, cells := range g {
		rows[i] = element("mtr", "<mtd>"+strings.Join(cells, "</mtd><mtd>")+"</mtd>")
	}
	return element("mtable"+attributes, rows...)
}

var matrixFences = map[string][2]string{
	"matrix": {}, "smallmatrix": {}, "array": {},
	"pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "Bmatrix": {"{", "}"}, "vmatrix": {"|", "|"}, "Vmatrix": {"‖", "‖"},
}

// environment leaves it to the style sheet to align the columns of each class of table.
func (p *parser) environment(name string) string {
	kind := strings.TrimSuffix(name, "*")
	if kind == "array" || kind == "alignat" {
		p.verbatim() // its columns
	}
	g := p.rows()
	p.expect(`\end`)
	if p.verbatim() != name {
		p.fail()
	}
	switch kind {
	case "aligned", "align", "alignat", "split":
		for _, cells := range g {
			for i := 1; i < len(cells); i += 2 {
				cells[i] = element("mi") + cells[i] // so that a sign which opens it has its space
			}
		}
		return g.table(` class="aligned" displaystyle="true"`)
	case "equation", "gather", "gathered", "multline":
		return row(g.stacked())
	case "cases", "dcases":
		return fenced("{", g.table(` class="cases"`), "")
	}
	fences, isMatrix := matrixFences[kind]
	if !isMatrix {
		p.fail()
	}
	return fenced(fences[0], g.table(""), fences[1])
}
