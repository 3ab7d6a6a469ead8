package web

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// Obsidian's additions to Markdown, for goldmark.

// wikilink is [[target|label]], an embed of one, or with neither a %% comment.
type wikilink struct {
	ast.BaseInline
	target, label string
	embed         bool
}

var kindWikilink = ast.NewNodeKind("Wikilink")

func (*wikilink) Kind() ast.NodeKind { return kindWikilink }
func (*wikilink) Dump([]byte, int)   {}

type wikilinks struct{}

var commentAt = lazy.Regexp(`^%%.*?%%`)

func (wikilinks) Trigger() []byte { return []byte("![%") }

func (wikilinks) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if comment := commentAt.Find(line[:min(len(line), 1000)]); comment != nil {
		block.Advance(len(comment))
		return &wikilink{}
	}
	rest, embeds := bytes.CutPrefix(line, []byte("!"))
	link, found := note.CutWikilink(rest)
	if !found || link.Target == "" {
		return nil
	}
	block.Advance(len(line) - len(rest) + link.Length)
	return &wikilink{target: strings.TrimSpace(link.Target), label: link.Label, embed: embeds}
}

// callouts turns a quote that starts with [!kind] into a box with a title.
type callouts struct{}

var calloutAt = lazy.Regexp(`^\[!([A-Za-z-]+)\][+-]?[ \t]*(.*)`)

func (callouts) Transform(doc *ast.Document, reader text.Reader, _ parser.Context) {
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Kind() == ast.KindBlockquote {
			makeCallout(n, reader.Source())
		}
		return ast.WalkContinue, nil
	})
}

func makeCallout(quote ast.Node, source []byte) {
	first, isText := quote.FirstChild().(*ast.Paragraph)
	if !isText || first.Lines().Len() == 0 {
		return
	}
	line := first.Lines().At(0)
	match := calloutAt.FindSubmatch(bytes.TrimSpace(line.Value(source)))
	if match == nil {
		return
	}
	whole, kind, words := match[0], match[1], match[2]
	quote.SetAttributeString("class", append([]byte("callout callout-"), bytes.ToLower(kind)...))
	title := takeFirstLine(first, line.Start+len(whole)-len(words))
	title.SetAttributeString("class", []byte("callout-title"))
	if len(words) == 0 {
		title.AppendChild(title, ast.NewString(kind))
	}
	quote.InsertBefore(quote, first, title)
}

// takeFirstLine moves a paragraph's first line into one of its own, without the text before an offset.
func takeFirstLine(paragraph *ast.Paragraph, offset int) *ast.Paragraph {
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
