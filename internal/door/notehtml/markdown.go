package notehtml

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"nexus/internal/text/filename"
	"nexus/vault"
)

// budget is shared by the notes of one page.
type budget struct {
	// embeds counts down, and footnotes up, so that each has an id of its own.
	embeds, footnotes int
}

// markdown renders one note.
type markdown struct {
	goldmark.Markdown
	snap *vault.Snapshot
	path string
	page *budget
	// depth counts the embeds around it.
	depth int
	// headingIDs holds those that are taken. It is nil where headings get none.
	headingIDs map[string]bool

	formulas  []string
	spot      extent
	footnotes footnotes
}

func newMarkdown(snap *vault.Snapshot, file string, page *budget) *markdown {
	m := &markdown{snap: snap, path: file, page: page}
	m.Markdown = goldmark.New(
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
			extension.Linkify,
		),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999)),
			parser.WithInlineParsers(util.Prioritized(obsidianSyntax{m}, 5)),
		),
		goldmark.WithRendererOptions(
			htmlrenderer.WithHardWraps(),
			renderer.WithNodeRenderers(util.Prioritized(m, 100)),
		),
	)
	return m
}

func (m *markdown) render(data []byte, spot Spot) string {
	source := m.mask(data, spot)
	document := m.parse(source)
	m.markSpot(document)
	m.footnotes.takeFrom(document)
	markup := m.html(document, source) + m.listFootnotes(source)
	return standIn.ReplaceAllStringFunc(markup, m.escaped) // in code, or an address
}

func (m *markdown) parse(source []byte) ast.Node {
	document := m.Parser().Parse(text.NewReader(source))
	for _, n := range nodesOf(document, ast.KindBlockquote, ast.KindRawHTML) {
		if tag, isTag := n.(*ast.RawHTML); isTag {
			allowIfHarmless(tag, source)
		} else {
			makeCallout(n, source)
		}
	}
	return document
}

// nodesOf gathers those of some kinds, so that the tree can then be changed around them.
func nodesOf(document ast.Node, kinds ...ast.NodeKind) (found []ast.Node) {
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && slices.Contains(kinds, n.Kind()) {
			found = append(found, n)
		}
		return ast.WalkContinue, nil
	})
	return found
}

func (m *markdown) html(n ast.Node, source []byte) string {
	var out bytes.Buffer
	_ = m.Renderer().Render(&out, source, n) // a buffer takes any write
	return out.String()
}

func (m *markdown) contentOf(n ast.Node, source []byte) string {
	var out strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		out.WriteString(m.html(child, source))
	}
	return out.String()
}

// RegisterFuncs takes over every node that could carry a URL or markup.
func (m *markdown) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for kind, render := range map[ast.NodeKind]func(n ast.Node, source []byte) string{
		kindWikilink:            m.wikilink,
		kindFootnoteMark:        m.footnoteMark,
		kindInlineMarkup:        m.inlineMarkup,
		kindCallout:             m.callout,
		ast.KindLink:            m.link,
		ast.KindImage:           m.image,
		ast.KindAutoLink:        m.autoLink,
		ast.KindRawHTML:         m.rawTag,
		ast.KindHTMLBlock:       m.htmlBlock,
		ast.KindCodeBlock:       m.code,
		ast.KindFencedCodeBlock: m.code,
		ast.KindHeading:         m.heading,
	} {
		r.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				_, _ = w.WriteString(render(n, source))
			}
			return ast.WalkSkipChildren, nil
		})
	}
}

func (m *markdown) heading(n ast.Node, source []byte) string {
	attribute := ""
	if m.headingIDs != nil {
		name := "h-" + filename.Slug(m.wordsOf(n, source))
		id := name
		if m.headingIDs[id] {
			id = fmt.Sprintf("%s--%d", name, len(m.headingIDs))
		}
		m.headingIDs[id] = true
		attribute = ` id="` + html.EscapeString(id) + `"`
	}
	return fmt.Sprintf("<h%d%s>%s</h%[1]d>\n", n.(*ast.Heading).Level, attribute, m.contentOf(n, source))
}

func (m *markdown) code(n ast.Node, source []byte) string {
	return "<pre><code>" + m.lines(n, n.Lines().Sliced(0, n.Lines().Len()), source) + "</code></pre>\n"
}

// lines returns some of a block as text, with those of the spot marked.
func (m *markdown) lines(block ast.Node, lines []text.Segment, source []byte) string {
	var out strings.Builder
	for _, line := range lines {
		shown := m.escaped(string(line.Value(source)))
		if m.spot.overlaps(extent{line.Start, line.Stop}) {
			shown = spotMark + shown + "</mark>"
			unfold(block)
		}
		out.WriteString(shown)
	}
	return out.String()
}

func (m *markdown) wordsOf(n ast.Node, source []byte) string {
	var words strings.Builder
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if piece, ok := n.(*ast.Text); ok && entering {
			words.WriteString(unescaped(piece.Value(source)))
		} else if link, ok := n.(*wikilink); ok && entering {
			words.WriteString(link.Words())
		}
		return ast.WalkContinue, nil
	})
	return words.String()
}

// unescaped reads Markdown's backslashes and entities.
func unescaped(written []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written))))
}
