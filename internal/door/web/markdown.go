package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"path"
	"regexp"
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
	var out bytes.Buffer
	if len(body) > maxRendered || note.Parse(data).Unreadable.Text != "" {
		return template.HTML("<pre>" + html.EscapeString(strings.ToValidUTF8(string(body[:min(len(body), maxRendered)]), "\uFFFD")) + "\n…</pre>")
	}
	converter := goldmark.New(
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify, extension.TaskList, extension.Footnote),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(wikilinks{}, 5)), parser.WithASTTransformers(util.Prioritized(callouts{}, 100))),
		goldmark.WithRendererOptions(htmlrenderer.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(m, 100))))
	_ = converter.Convert(body, &out) // a buffer takes any write
	return template.HTML(out.String())
}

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

var commentAt = regexp.MustCompile(`^%%.*?%%`)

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

var calloutAt = regexp.MustCompile(`^\[!([A-Za-z-]+)\][+-]?[ \t]*(.*)`)

func (callouts) Transform(doc *ast.Document, reader text.Reader, _ parser.Context) {
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		first, isText := n.FirstChild().(*ast.Paragraph)
		if !entering || n.Kind() != ast.KindBlockquote || !isText || first.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		line := first.Lines().At(0)
		m := calloutAt.FindSubmatch(bytes.TrimSpace(line.Value(reader.Source())))
		if m == nil {
			return ast.WalkContinue, nil
		}
		n.SetAttributeString("class", append([]byte("callout callout-"), bytes.ToLower(m[1])...))
		title := ast.NewParagraph()
		title.SetAttributeString("class", []byte("callout-title"))
		for child, marker := first.FirstChild(), line.Start+len(m[0])-len(m[2]); child != nil; child = first.FirstChild() {
			title.AppendChild(title, child)
			if words, ok := child.(*ast.Text); ok {
				words.Segment.Start = min(max(words.Segment.Start, marker), words.Segment.Stop)
				if words.SoftLineBreak() || words.HardLineBreak() {
					words.SetSoftLineBreak(false)
					words.SetHardLineBreak(false)
					break
				}
			}
		}
		if len(m[2]) == 0 {
			title.AppendChild(title, ast.NewString(m[1]))
		}
		n.InsertBefore(n, first, title)
		return ast.WalkContinue, nil
	})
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
		return m.internal(name, anchor, cmp.Or(link.label, link.target), link.embed)
	})
	on(ast.KindLink, func(n ast.Node, source []byte) string {
		return m.target(string(n.(*ast.Link).Destination), wordsOf(n, source), false)
	})
	on(ast.KindImage, func(n ast.Node, source []byte) string {
		return m.target(string(n.(*ast.Image).Destination), wordsOf(n, source), true)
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
	r.Register(ast.KindHeading, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if level := n.(*ast.Heading).Level; entering {
			fmt.Fprintf(w, `<h%d id="%s">`, level, html.EscapeString(headingID(wordsOf(n, source))))
		} else {
			fmt.Fprintf(w, "</h%d>\n", level)
		}
		return ast.WalkContinue, nil
	})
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

func (m markdown) target(destination, label string, embed bool) string {
	to, err := url.Parse(destination)
	if err != nil || to.Scheme != "" || to.Host != "" {
		return external(destination, cmp.Or(label, destination)) // a picture too, since nothing is loaded from outside
	}
	return m.internal(to.Path, to.Fragment, cmp.Or(label, to.Path), embed)
}

func external(address, label string) string {
	if to, err := url.Parse(address); err != nil || to.Scheme != "http" && to.Scheme != "https" && to.Scheme != "mailto" {
		return html.EscapeString(label)
	}
	return fmt.Sprintf(`<a class="external" href="%s" rel="noreferrer noopener">%s</a>`, html.EscapeString(address), html.EscapeString(label))
}

func (m markdown) internal(name, anchor, label string, embed bool) string {
	label = html.EscapeString(label)
	f := m.snap.File(m.path)
	if name != "" {
		f, _ = m.snap.Resolve(m.path, name)
	}
	if f == nil || f.Rev == "" {
		return `<span class="broken">` + label + `</span>`
	}
	link := fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(pageURL(f.Path)+fragment(anchor)), label)
	switch {
	case embed && pictures[strings.ToLower(path.Ext(f.Path))] != "":
		return fmt.Sprintf(`<img src="%s" alt="%s" loading="lazy">`, html.EscapeString(fileURL(f.Path)), label)
	case !embed || !f.IsNote() || m.depth == 2 || *m.embeds == 0:
		return link
	}
	data, err := f.Read()
	if err == nil && anchor != "" {
		data, _, err = note.Section(data, anchor)
	}
	if err != nil {
		return link
	}
	*m.embeds--
	return `<aside class="embed"><p class="embed-source">` + link + `</p>` + string(markdown{m.snap, f.Path, m.embeds, m.depth + 1}.render(data)) + `</aside>`
}
