package notehtml

import (
	"bytes"
	"html"
	"net/url"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// This file reads what Obsidian adds to Markdown within a line.

// inlineMarkup is HTML of our own, around any children.
type inlineMarkup struct {
	ast.BaseInline
	opening, closing string
}

var kindInlineMarkup = ast.NewNodeKind("InlineMarkup")

func (*inlineMarkup) Kind() ast.NodeKind { return kindInlineMarkup }
func (*inlineMarkup) Dump([]byte, int)   {}

func (m *markdown) inlineMarkup(n ast.Node, source []byte) string {
	return n.(*inlineMarkup).opening + m.contentOf(n, source) + n.(*inlineMarkup).closing
}

// obsidianSyntax is a parser.InlineParser.
type obsidianSyntax struct{ m *markdown }

func (obsidianSyntax) Trigger() []byte { return []byte("![^$=#") }

// longestInline bounds the search for the end of a construct, which keeps parsing linear.
const longestInline = 4096

func (o obsidianSyntax) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	line = line[:min(len(line), longestInline)]
	var n ast.Node
	length := 0
	switch {
	case line[0] == '=':
		return highlightMark(block, pc)
	case line[0] == '$':
		n, length = o.m.formulaAt(line)
	case line[0] == '#' && unicode.IsSpace(block.PrecendingCharacter()):
		n, length = tagAt(line)
	case bytes.HasPrefix(line, []byte("[[")), bytes.HasPrefix(line, []byte("![[")):
		n, length = wikilinkAt(line)
	case bytes.HasPrefix(line, []byte("[^")), bytes.HasPrefix(line, []byte("^[")):
		n, length = footnoteAt(line)
	case line[0] == '[' && opensItem(parent):
		n, length = taskAt(line, parent.Parent())
	}
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return n
}

func (m *markdown) formulaAt(line []byte) (n ast.Node, length int) {
	if !bytes.HasPrefix(line[1:], []byte(standInMark)) {
		return nil, 0
	}
	found := standIn.Find(line)
	return &inlineMarkup{opening: formula(m.unmasked(string(found)))}, len(found)
}

func tagAt(line []byte) (n ast.Node, length int) {
	name := note.TagAt(line[1:])
	if name == "" {
		return nil, 0
	}
	return &inlineMarkup{opening: tagLink(name)}, len("#" + name)
}

func tagLink(name string) string {
	return `<a class="tag" href="/search?q=` + url.QueryEscape("tag:"+name) + `">#` + html.EscapeString(name) + "</a>"
}

// wikilink is [[target|label]], or an embed of one.
type wikilink struct {
	ast.BaseInline
	note.Wikilink
	isEmbed bool
}

var kindWikilink = ast.NewNodeKind("Wikilink")

func (*wikilink) Kind() ast.NodeKind { return kindWikilink }
func (*wikilink) Dump([]byte, int)   {}

func wikilinkAt(line []byte) (n ast.Node, length int) {
	rest, isEmbed := bytes.CutPrefix(line, []byte("!"))
	link, found := note.CutWikilink(rest)
	if !found || strings.TrimSpace(link.Target) == "" {
		return nil, 0
	}
	return &wikilink{Wikilink: link, isEmbed: isEmbed}, len(line) - len(rest) + link.Length
}

func opensItem(block ast.Node) bool {
	return !block.HasChildren() && block.Parent().Kind() == ast.KindListItem && block.PreviousSibling() == nil
}

var taskBox = lazy.Regexp(`^\[([^\[\]])\](?:[ \t]+|\r?\n|$)`)

// taskAt ticks only what is done. Any other state keeps its sign.
func taskAt(line []byte, item ast.Node) (n ast.Node, length int) {
	m := taskBox.FindSubmatch(line)
	if m == nil {
		return nil, 0
	}
	state, box := "other", `<span class="state">`+html.EscapeString(string(m[1]))+"</span> "
	switch string(m[1]) {
	case " ":
		state, box = "open", `<input type="checkbox" disabled> `
	case "x", "X", "х", "Х":
		state, box = "done", `<input type="checkbox" checked disabled> `
	case "-":
		state = "dropped"
	}
	item.SetAttributeString("class", []byte("checkbox "+state))
	return &inlineMarkup{opening: box}, len(bytes.TrimRight(m[0], "\r\n"))
}

// highlights is a parser.DelimiterProcessor for ==this==.
type highlights struct{}

func (highlights) IsDelimiter(b byte) bool                   { return b == '=' }
func (highlights) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (highlights) OnMatch(int) ast.Node {
	return &inlineMarkup{opening: `<mark class="highlight">`, closing: "</mark>"}
}

func highlightMark(block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	if before == '=' {
		return nil
	}
	mark := parser.ScanDelimiter(line, before, len("=="), highlights{})
	if mark == nil || mark.OriginalLength != len("==") {
		return nil
	}
	mark.Segment = segment.WithStop(segment.Start + mark.OriginalLength)
	block.Advance(mark.OriginalLength)
	pc.PushDelimiter(mark)
	return mark
}
