package notehtml

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// This file shows a note's HTML as text, but for a few bare tags that Markdown has no marks for.

var harmlessTags = []string{"<sup>", "<sub>", "<ins>", "<u>", "<kbd>", "<small>"}

// allowIfHarmless makes an element of such a tag, if it is closed soon and among the same neighbours.
func allowIfHarmless(tag *ast.RawHTML, source []byte) {
	const farthest = 50
	opening := string(tag.Segments.Value(source))
	if tag.Parent() == nil || !slices.Contains(harmlessTags, opening) {
		return
	}
	closing := "</" + opening[1:]
	for n, steps := tag.NextSibling(), 0; n != nil && steps < farthest; n, steps = n.NextSibling(), steps+1 {
		if end, isTag := n.(*ast.RawHTML); isTag && string(end.Segments.Value(source)) == closing {
			element := &inlineMarkup{opening: opening, closing: closing}
			element.SetPos(tag.Pos())
			wrap(tag, end, element)
			element.RemoveChild(element, tag)
			element.RemoveChild(element, end)
			return
		}
	}
}

func isComment(markup string) bool {
	markup = strings.TrimSpace(markup)
	return strings.HasPrefix(markup, "<!--") && strings.Index(markup, "-->") == len(markup)-len("-->")
}

func (m *markdown) rawTag(n ast.Node, source []byte) string {
	switch markup := string(n.(*ast.RawHTML).Segments.Value(source)); {
	case isComment(markup):
		return ""
	case isBreak(markup):
		return "<br>"
	default:
		return "<code>" + m.escaped(markup) + "</code>"
	}
}

func isBreak(markup string) bool {
	return slices.Contains([]string{"<br>", "<br/>", "<br />"}, strings.TrimSpace(markup))
}

func (m *markdown) htmlBlock(n ast.Node, source []byte) string {
	block := n.(*ast.HTMLBlock)
	lines := slices.Clone(n.Lines().Sliced(0, n.Lines().Len()))
	if block.HasClosure() {
		lines = append(lines, block.ClosureLine)
	}
	var markup strings.Builder
	for _, line := range lines {
		markup.Write(line.Value(source))
	}
	if isComment(markup.String()) || isBreak(markup.String()) {
		return ""
	}
	return "<pre>" + m.lines(n, lines, source) + "</pre>"
}
