package notehtml

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	footnoteast "github.com/yuin/goldmark/extension/ast"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// footnoteMark is [^label], or ^[a text] that is the footnote itself.
type footnoteMark struct {
	ast.BaseInline
	written string
}

var kindFootnoteMark = ast.NewNodeKind("FootnoteMark")

func (*footnoteMark) Kind() ast.NodeKind { return kindFootnoteMark }
func (*footnoteMark) Dump([]byte, int)   {}

func (f *footnoteMark) isInline() bool { return f.written[0] == '^' }
func (f *footnoteMark) text() string   { return f.written[len("[^") : len(f.written)-len("]")] }

func footnoteAt(line []byte) (n ast.Node, length int) {
	depth := 0
	for i := bytes.IndexByte(line, '['); i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth > 0 {
			continue
		}
		if i == len("[^") || bytes.HasPrefix(line[i+1:], []byte("(")) { // it is empty, or a link
			break
		}
		return &footnoteMark{written: string(line[:i+1])}, i + 1
	}
	return nil, 0
}

// footnotes are those of one note. They are numbered in the order of their first marks.
type footnotes struct {
	defined map[string]ast.Node
	cited   []citedFootnote
	// numbers holds those of the cited, by how their marks are written.
	numbers map[string]int
}

type citedFootnote struct {
	mark *footnoteMark
	id   int
}

func (f *footnotes) takeFrom(document ast.Node) {
	f.defined, f.numbers = map[string]ast.Node{}, map[string]int{}
	for _, n := range nodesOf(document, footnoteast.KindFootnote, footnoteast.KindFootnoteList) {
		n.Parent().RemoveChild(n.Parent(), n)
		if footnote, isOne := n.(*footnoteast.Footnote); isOne &&
			f.defined[filename.Fold(string(footnote.Ref))] == nil {
			f.defined[filename.Fold(string(footnote.Ref))] = footnote
		}
	}
}

// mostFootnotes also ends a chain of those that stand within each other.
const mostFootnotes = 5000

func (m *markdown) footnoteMark(n ast.Node, _ []byte) string {
	mark, f := n.(*footnoteMark), &m.footnotes
	key := filename.Fold(mark.written)
	if number := f.numbers[key]; number > 0 {
		return fmt.Sprintf(`<sup class="footnote"><a href="#fn-%d">%d</a></sup>`, f.cited[number-1].id, number)
	}
	isDefined := mark.isInline() || f.defined[filename.Fold(mark.text())] != nil
	if !isDefined || f.numbers == nil || m.page.footnotes == mostFootnotes {
		return m.escaped(mark.written)
	}
	m.page.footnotes++
	f.cited = append(f.cited, citedFootnote{mark, m.page.footnotes})
	f.numbers[key] = len(f.cited)
	const layout = `<sup class="footnote" id="fnref-%d"><a href="#fn-%[1]d">%d</a></sup>`
	return fmt.Sprintf(layout, m.page.footnotes, len(f.cited))
}

func (m *markdown) listFootnotes(source []byte) string {
	var items strings.Builder
	for i := 0; i < len(m.footnotes.cited); i++ { // one may cite another
		cited := m.footnotes.cited[i]
		fmt.Fprintf(&items, `<li id="fn-%d">%s <a href="#fnref-%[1]d">↩</a></li>`,
			cited.id, m.footnoteText(cited.mark, source))
	}
	if items.Len() == 0 {
		return ""
	}
	return `<ol class="footnotes">` + items.String() + "</ol>"
}

// footnoteText makes links of the paths in a citation.
func (m *markdown) footnoteText(mark *footnoteMark, source []byte) string {
	if !mark.isInline() {
		return m.contentOf(m.footnotes.defined[filename.Fold(mark.text())], source)
	}
	var sources []string
	for _, link := range note.Parse([]byte(mark.written)).Links {
		if link.Form == note.Citation {
			sources = append(sources, m.internal(reference{name: link.Name(), anchor: link.Anchor}))
		}
	}
	if len(sources) > 0 {
		return strings.Join(sources, ", ")
	}
	return m.phrase(mark.text())
}

// phrase renders words that stand apart from the note's own text, and so have no part of its spot.
func (m *markdown) phrase(text string) string {
	const opener = "\u2060" // which keeps them from starting a list or a heading
	source := []byte(opener + note.OneLine(text))
	return strings.TrimPrefix(m.contentOf(m.parse(source).FirstChild(), source), opener)
}
