package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// How much of a note is rendered, and how many notes one may embed in all.
const maxRendered, maxEmbeds = 1 << 20, 20

// markdown renders one note. Every piece of the note's text goes through an escape, and every link through target.
type markdown struct {
	snap *vault.Snapshot
	path string
	// embeds counts down across the notes of one page, and depth up.
	embeds *int
	depth  int
}

func renderNote(snap *vault.Snapshot, file string, data []byte) template.HTML {
	return markdown{snap: snap, path: file, embeds: new(maxEmbeds)}.render(data)
}

func (m markdown) render(data []byte) template.HTML {
	body, _ := note.Body(data)
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if len(body) > maxRendered || note.Parse(data).Unreadable.Text != "" {
		start := strings.ToValidUTF8(string(body[:min(len(body), maxRendered)]), "\uFFFD")
		return template.HTML("<pre>" + html.EscapeString(start) + "\n…</pre>")
	}
	var out bytes.Buffer
	_ = m.converter().Convert(body, &out) // a buffer takes any write
	return template.HTML(out.String())
}

func (m markdown) converter() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
			extension.Linkify,
			extension.TaskList,
			extension.Footnote,
		),
		goldmark.WithParserOptions(
			parser.WithInlineParsers(util.Prioritized(wikilinks{}, 5)),
			parser.WithASTTransformers(util.Prioritized(callouts{}, 100)),
		),
		goldmark.WithRendererOptions(
			htmlrenderer.WithHardWraps(),
			renderer.WithNodeRenderers(util.Prioritized(m, 100)),
		),
	)
}

// RegisterFuncs takes over every node that could carry a URL or markup.
func (m markdown) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	on := func(kind ast.NodeKind, render func(n ast.Node, source []byte) string) {
		r.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				_, _ = w.WriteString(render(n, source))
			}
			return ast.WalkSkipChildren, nil
		})
	}
	on(kindWikilink, func(n ast.Node, _ []byte) string {
		link := n.(*wikilink)
		if link.target == "" {
			return ""
		}
		name, anchor, _ := strings.Cut(link.target, "#")
		return m.internal(reference{name, anchor, cmp.Or(link.label, link.target), link.embed})
	})
	on(ast.KindLink, func(n ast.Node, source []byte) string {
		return m.target(string(n.(*ast.Link).Destination), reference{label: wordsOf(n, source)})
	})
	on(ast.KindImage, func(n ast.Node, source []byte) string {
		return m.target(string(n.(*ast.Image).Destination), reference{label: wordsOf(n, source), embed: true})
	})
	on(ast.KindAutoLink, func(n ast.Node, source []byte) string {
		link := n.(*ast.AutoLink)
		return external(string(link.URL(source)), string(link.Label(source)))
	})
	on(ast.KindRawHTML, func(n ast.Node, source []byte) string {
		return shownAsText("code", n.(*ast.RawHTML).Segments.Value(source))
	})
	on(ast.KindHTMLBlock, func(n ast.Node, source []byte) string {
		markup := n.Lines().Value(source)
		if block := n.(*ast.HTMLBlock); block.HasClosure() {
			markup = append(bytes.Clone(markup), block.ClosureLine.Value(source)...)
		}
		return shownAsText("pre", markup)
	})
	r.Register(ast.KindHeading, renderHeading)
}

func renderHeading(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	level := n.(*ast.Heading).Level
	if entering {
		fmt.Fprintf(w, `<h%d id="%s">`, level, html.EscapeString(headingID(wordsOf(n, source))))
	} else {
		fmt.Fprintf(w, "</h%d>\n", level)
	}
	return ast.WalkContinue, nil
}

func shownAsText(tag string, markup []byte) string {
	switch text := strings.TrimSpace(string(markup)); {
	case strings.HasPrefix(text, "<!--") && strings.Index(text, "-->") == len(text)-3:
		return ""
	case text == "<br>" || text == "<br/>" || text == "<br />":
		return "<br>"
	default:
		return "<" + tag + ">" + html.EscapeString(text) + "</" + tag + ">"
	}
}

func wordsOf(n ast.Node, source []byte) string {
	var words strings.Builder
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if piece, ok := n.(*ast.Text); ok && entering {
			words.Write(util.UnescapePunctuations(piece.Value(source)))
		} else if link, ok := n.(*wikilink); ok && entering {
			words.WriteString(cmp.Or(link.label, link.target))
		}
		return ast.WalkContinue, nil
	})
	return words.String()
}

func headingID(heading string) string { return "h-" + filename.Slug(heading) }

// fragment leads to the last heading of an anchor such as "Plan#Risks".
func fragment(anchor string) string {
	if anchor == "" || anchor[0] == '^' {
		return ""
	}
	return "#" + url.PathEscape(headingID(anchor[strings.LastIndex(anchor, "#")+1:]))
}
