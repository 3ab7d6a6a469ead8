package notehtml

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"nexus/internal/text/note"
)

// Spot is the lines of a file that a link leads to. The zero value is none.
type Spot struct {
	Line, LastLine int
	// Words are marked within it.
	Words Words
}

// SpotID is the id of the mark that a browser scrolls to.
const SpotID = "spot"

const spotMark, wordMark = `<mark class="spot">`, "<mark>"

// SpotAt returns the heading or the block that an anchor names.
func SpotAt(data []byte, anchor string) (spot Spot, found bool) {
	text, line, err := note.Section(data, anchor)
	if err != nil {
		return Spot{}, false
	}
	if !strings.HasPrefix(anchor, "^") {
		return Spot{Line: line}, true
	}
	return Spot{Line: line, LastLine: line + bytes.Count(bytes.TrimSpace(text), []byte("\n"))}, true
}

// onWords moves a spot on from a blank line or a rule to the next line that has words.
func (s Spot) onWords(data []byte) Spot {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if s.Line > 0 && number >= s.Line && len(bytes.Trim(line, "-=|:> \t\r\n")) > 0 {
			s.Line, s.LastLine = number, max(number, s.LastLine)
			return s
		}
	}
	return Spot{}
}

// rangeIn returns the offsets of its lines, without the end of the last.
func (s Spot) rangeIn(data []byte) (from, to int) {
	number, at := 0, 0
	for line := range bytes.Lines(data) {
		number++
		if number > s.LastLine {
			break
		}
		if number == s.Line {
			from = at
		}
		to = at + len(bytes.TrimRight(line, "\r\n"))
		at += len(line)
	}
	return from, to
}

// pinpoint marks the words within the marks of a spot, and gives the first of them, or else of those, its id.
func (s Spot) pinpoint(markup string) string {
	var out strings.Builder
	marks, inMath := 0, false // how many are open, from the spot's inwards
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		raw := string(tokens.Raw())
		switch {
		case raw == spotMark, marks > 0 && strings.HasPrefix(raw, "<mark"):
			marks++
		case raw == "</mark>":
			marks = max(0, marks-1)
		case strings.HasPrefix(raw, "<math"), raw == "</math>":
			inMath = raw != "</math>"
		case marks > 0 && !inMath && raw[0] != '<':
			raw = string(s.Words.Mark(html.UnescapeString(raw)))
		}
		out.WriteString(raw)
	}
	first := spotMark
	if strings.Contains(out.String(), wordMark) {
		first = wordMark
	}
	return strings.Replace(out.String(), first, strings.TrimSuffix(first, ">")+` id="`+SpotID+`">`, 1)
}

// markSpot puts a mark around what each block has within it, and opens the folds on the way there.
func (m *markdown) markSpot(root ast.Node) {
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		if first := block.FirstChild(); first == nil || first.Type() != ast.TypeInline {
			m.markSpot(block)
			continue
		}
		var within []ast.Node
		for n := block.FirstChild(); n != nil; n = n.NextSibling() {
			if m.spot.overlaps(extentOf(n)) {
				within = append(within, n)
			}
		}
		if len(within) > 0 {
			wrap(within[0], within[len(within)-1], &inlineMarkup{opening: spotMark, closing: "</mark>"})
			unfold(block)
		}
	}
}

// extent is source[from:to].
type extent struct{ from, to int }

func (e extent) overlaps(other extent) bool {
	return e.from < e.to && other.from < e.to && e.from < other.to
}

func extentOf(n ast.Node) extent {
	if text, isText := n.(*ast.Text); isText {
		return extent{text.Segment.Start, text.Segment.Stop}
	}
	e := extent{n.Pos(), n.Pos() + 1}
	if n.HasChildren() {
		e.to = max(e.to, extentOf(n.LastChild()).to)
	}
	return e
}

// wrap moves some neighbours into a node, which takes their place.
func wrap(first, last, around ast.Node) {
	parent, after := first.Parent(), last.NextSibling()
	parent.InsertBefore(parent, first, around)
	for around.NextSibling() != after {
		around.AppendChild(around, around.NextSibling())
	}
}
