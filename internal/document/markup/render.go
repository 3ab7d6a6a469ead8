package markup

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

var (
	isCode      = Named("pre", "code", "var", "samp", "kbd", "tt")
	controlMark = lazy.Regexp(`[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]`)
	price       = lazy.Regexp(`\\(\$\d)`)
)

// escapeWords turns each text outside code into the Markdown that shows it.
func escapeWords(_ converter.Context, root *html.Node) {
	hasFormulas := Find(root, formulaTag) != nil
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		for child := range n.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				escape(child, hasFormulas)
			case !isCode(child) && !Is(child, formulaTag, writtenTag):
				visit(child)
			}
		}
	}
	visit(root)
}

func escape(words *html.Node, hasFormulas bool) {
	words.Data = controlMark.ReplaceAllString(words.Data, "") // or it would go after the escaping, and bare a mark
	text := note.Escape(words.Data)
	if startsLine(words) {
		line := strings.TrimLeftFunc(words.Data, unicode.IsSpace)
		text = strings.TrimSuffix(words.Data, line) + note.EscapeLine(line)
	}
	if !hasFormulas { // with which a price's dollar could pair up
		text = price.ReplaceAllString(text, "$1")
	}
	if strings.HasSuffix(text, "!") && Is(words.NextSibling, "a") { // which would become an embed
		text = strings.TrimSuffix(text, "!") + `\!`
	}
	words.Type = html.ElementNode
	rename(words, writtenTag)
	With(words, value, text)
}

func startsLine(n *html.Node) bool {
	for n.PrevSibling == nil && n.Parent != nil && !IsBlock(n.Parent) {
		n = n.Parent
	}
	if n.PrevSibling == nil {
		return !isCell(n.Parent) && !IsHeading(n.Parent)
	}
	return Is(n.PrevSibling, "br") || IsBlock(n.PrevSibling)
}

// keptTags have no Markdown of their own, and Obsidian shows them.
var keptTags = []string{"sup", "sub", "ins"}

// render writes what the library would lose or get wrong.
func render(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	var markdown string
	switch {
	case Is(n, writtenTag):
		markdown = Attr(n, value)
	case Is(n, formulaTag):
		markdown = formulaMarkdown(n)
	case Is(n, "img"):
		markdown = "![" + note.Escape(note.OneLine(Attr(n, "alt"))) + "](" + Attr(n, "src") + ")"
	case Is(n, "table"):
		markdown = tableMarkdown(ctx, n)
	case IsHeading(n):
		markdown = headingMarkdown(int(n.Data[1]-'0'), note.OneLine(content(ctx, n)))
	case Is(n, "mark"):
		markdown = between("==", content(ctx, n), "==")
	case n.Type == html.ElementNode && slices.Contains(keptTags, n.Data):
		markdown = between("<"+n.Data+">", content(ctx, n), "</"+n.Data+">")
	default:
		return converter.RenderTryNext
	}
	_, _ = w.WriteString(markdown) // it is a buffer
	return converter.RenderSuccess
}

// closingMarks would be no part of a heading's text.
var closingMarks = lazy.Regexp(`(^|\s)(#+)$`)

func headingMarkdown(level int, text string) string {
	if text == "" {
		return ""
	}
	return "\n\n" + strings.Repeat("#", level) + " " + closingMarks.ReplaceAllString(text, `$1\$2`) + "\n\n"
}

func content(ctx converter.Context, n *html.Node) string {
	var out bytes.Buffer
	ctx.RenderNodes(ctx, &out, dom.AllChildNodes(n)...)
	return out.String()
}

// between leaves the space around a text outside the marks, and a text of several paragraphs unmarked.
func between(opening, text, closing string) string {
	words := strings.TrimSpace(text)
	if words == "" || strings.Contains(words, "\n\n") {
		return text
	}
	before, after, _ := strings.Cut(text, words)
	return before + opening + words + closing + after
}
