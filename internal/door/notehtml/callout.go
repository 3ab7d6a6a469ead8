package notehtml

import (
	"bytes"
	"fmt"
	"html"

	"github.com/yuin/goldmark/ast"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// callout is a quote that starts with [!kind]. Its first child is its title.
type callout struct {
	ast.BaseBlock
	kind            string
	folds, isFolded bool
}

var kindCallout = ast.NewNodeKind("Callout")

func (*callout) Kind() ast.NodeKind { return kindCallout }
func (*callout) Dump([]byte, int)   {}

// calloutAt leaves out the options after a bar, which only a theme gives a meaning.
var calloutAt = lazy.Regexp(`^\[!([^\[\]|]+)(?:\|[^\[\]]*)?\]([+-]?)[ \t]*(.*)`)

func makeCallout(quote ast.Node, source []byte) {
	first := quote.FirstChild() // a rule below makes a heading of it
	if first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindHeading ||
		first.Lines().Len() == 0 {
		return
	}
	line := first.Lines().At(0)
	match := calloutAt.FindSubmatch(bytes.TrimSpace(line.Value(source)))
	if match == nil {
		return
	}
	whole, kind, fold, words := match[0], match[1], string(match[2]), match[3]
	title := takeFirstLine(first, line.Start+len(whole)-len(words))
	if len(words) == 0 {
		title.InsertBefore(title, title.FirstChild(), &inlineMarkup{opening: html.EscapeString(string(kind))})
		title.FirstChild().SetPos(line.Start)
	}
	quote.InsertBefore(quote, first, title)
	if !first.HasChildren() {
		quote.RemoveChild(quote, first)
	}
	box := &callout{kind: filename.Slug(string(kind)), folds: fold != "", isFolded: fold == "-"}
	wrap(title, quote.LastChild(), box)
	quote.Parent().ReplaceChild(quote.Parent(), quote, box)
}

// takeFirstLine moves a paragraph's first line into one of its own, without the text before an offset.
func takeFirstLine(paragraph ast.Node, offset int) *ast.Paragraph {
	line := ast.NewParagraph()
	for paragraph.HasChildren() {
		child := paragraph.FirstChild()
		line.AppendChild(line, child)
		words, isText := child.(*ast.Text)
		if !isText {
			continue
		}
		words.Segment.Start = min(max(words.Segment.Start, offset), words.Segment.Stop)
		if words.SoftLineBreak() || words.HardLineBreak() {
			words.SetSoftLineBreak(false)
			words.SetHardLineBreak(false)
			break
		}
	}
	return line
}

// unfold opens the callouts around a node.
func unfold(n ast.Node) {
	for ; n != nil; n = n.Parent() {
		if box, isCallout := n.(*callout); isCallout {
			box.isFolded = false
		}
	}
}

func (m *markdown) callout(n ast.Node, source []byte) string {
	box := n.(*callout)
	title := m.contentOf(n.FirstChild(), source)
	n.RemoveChild(n, n.FirstChild())
	content := m.contentOf(n, source) // which may unfold it
	layout := `<blockquote class="callout callout-%s"><p class="callout-title">%s</p>%s</blockquote>`
	switch {
	case box.isFolded:
		layout = `<details class="callout callout-%s"><summary class="callout-title">%s</summary>%s</details>`
	case box.folds:
		layout = `<details class="callout callout-%s" open><summary class="callout-title">%s</summary>%s</details>`
	}
	return fmt.Sprintf(layout, html.EscapeString(box.kind), title, content)
}
