package markup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/text/lazy"
)

// The classes that highlighters give to a listing, to its lines, and to the numbers beside them.
var (
	listingClasses = []string{
		"highlighttable", "lntable", "rouge-table", "js-file-line-container", "hljs-ln", "syntaxhighlighter",
		"cm-content", "CodeMirror-code", "crayon-table",
	}
	lineClasses   = []string{"line", "code-line", "token-line", "cm-line", "ec-line"}
	gutterClasses = []string{
		"linenos", "lineno", "linenodiv", "gutter", "blob-num", "ln", "lnt", "line-number", "linenumber",
		"line-numbers-rows", "hljs-ln-numbers", "rouge-gutter", "crayon-nums", "CodeMirror-linenumber",
	}
)

// settleCode makes each listing a pre with nothing but its lines.
func settleCode(root *html.Node) {
	for _, listing := range Outermost(root, isListing) {
		var lines lineWriter
		lines.write(withoutToolbar(listing))
		code := Element("code", Words(strings.Trim(lines.String(), "\n")))
		if language := languageOf(listing); language != "" {
			With(code, "class", "language-"+language)
		}
		dom.ReplaceNode(listing, Element("pre", code))
	}
	for _, n := range Outermost(root, keepsLineBreaks) {
		breakLines(n)
	}
}

// withoutToolbar returns the code of a listing in which that stands in a box, below one with its name and a button.
func withoutToolbar(listing *html.Node) *html.Node {
	if code := Outermost(listing, Named("code")); len(code) == 1 && Is(listing, "pre") && Is(code[0].Parent, "div") {
		return code[0]
	}
	return listing
}

func keepsLineBreaks(n *html.Node) bool {
	spacing := Style(n, "white-space")
	return strings.HasPrefix(spacing, "pre") || spacing == "break-spaces"
}

func isListing(n *html.Node) bool {
	hasLines := func() bool { return strings.Contains(TextOf(n), "\n") || Find(n, "br", "div") != nil }
	switch {
	case Is(n, "pre", "xmp", "listing"), HasClass(n, listingClasses...):
		return true
	case Is(n, "table"):
		return Find(n, "pre") != nil && slices.ContainsFunc(Outermost(n, isCell), isGutter)
	case Is(n, "textarea"):
		return hasLines()
	case Is(n, "code", "samp", "tt"):
		return hasLines() && (keepsLineBreaks(n) || IsWithin(n, keepsLineBreaks) || standsAlone(n))
	case HasClass(n, "fragment"): // Doxygen's
		return HasClass(dom.FirstChildElement(n), "line")
	}
	isFixed := Style(n, "white-space") == "pre" || strings.Contains(Style(n, "font-family"), "monospace")
	return isFixed && keepsLineBreaks(n) && hasLines()
}

var lineNumbers = lazy.Regexp(`^1\s*\n\s*2(?:\s+\d+)*$`)

func isGutter(n *html.Node) bool {
	switch {
	case Is(n, "td") && n == dom.FirstChildElement(n.Parent) && lineNumbers.MatchString(TextOf(n)):
		return true
	case Style(n, "user-select") == "none":
		return strings.Trim(TextOf(n), "0123456789") == ""
	}
	return HasClass(n, gutterClasses...)
}

func isLine(n *html.Node) bool {
	_, isMarked := dom.GetAttribute(n, "data-line")
	return HasClass(n, lineClasses...) || Is(n, "span") && (isMarked || Style(n, "display") == "block")
}

// standsAlone reports whether an element shares its line with no words.
func standsAlone(n *html.Node) bool {
	for _, side := range []func(*html.Node) *html.Node{dom.PrevSiblingNode, dom.NextSiblingNode} {
		other := side(n)
		for other != nil && other.Type != html.ElementNode && strings.TrimSpace(other.Data) == "" {
			other = side(other)
		}
		if other != nil && !IsBlock(other) && !Is(other, "br") {
			return false
		}
	}
	return IsBlock(n.Parent)
}

// lineWriter gathers a listing's text, whether its lines end in a character, in a br, or with their element.
type lineWriter struct {
	strings.Builder
	// endedByElement is set until something follows such an end, so that a character there does not end the line again.
	endedByElement bool
}

func (w *lineWriter) write(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.writeText(n)
	case Is(n, "br"):
		w.WriteString("\n")
		w.endedByElement = false
	case Is(n, "button", "script", "style"), isGutter(n) && !Is(n, "pre", "code"):
	case IsBlock(n) && !Is(n, "td"), isLine(n):
		w.writeLine(n)
	default:
		w.writeChildren(n)
	}
}

func (w *lineWriter) writeText(n *html.Node) {
	text := strings.ReplaceAll(n.Data, "\u00a0", " ")
	isLayout := strings.TrimSpace(n.Data) == "" && strings.Contains(text, "\n") && !IsWithin(n, Named("pre", "code"))
	if isLayout && (w.endedByElement || Is(n.Parent, "table", "tbody", "tr", "td", "div")) {
		return
	}
	if w.endedByElement {
		text = strings.TrimPrefix(text, "\n")
	}
	w.WriteString(text)
	w.endedByElement = false
}

func (w *lineWriter) writeChildren(n *html.Node) {
	for child := range n.ChildNodes() {
		w.write(child)
	}
}

func (w *lineWriter) writeLine(n *html.Node) {
	if w.Len() > 0 && !w.isAtLineStart() {
		w.WriteString("\n")
	}
	start := w.Len()
	w.writeChildren(n)
	isEmptyLine := w.Len() == start && (isLine(n) || Is(n, "tr", "li"))
	if isEmptyLine || w.Len() > start && !w.isAtLineStart() {
		w.WriteString("\n")
		w.endedByElement = true
	}
}

func (w *lineWriter) isAtLineStart() bool { return strings.HasSuffix(w.String(), "\n") }

var languageClass = lazy.Regexp(`(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush: ?)([\w+#-]+)`)

// languageOf looks at the listing, the code in it, and the two elements around it.
func languageOf(listing *html.Node) string {
	candidates := []*html.Node{Find(listing, "code"), listing, listing.Parent, listing.Parent.Parent}
	for _, n := range candidates {
		classes := Attr(n, "class")
		if named := cmp.Or(Attr(n, "data-lang"), Attr(n, "data-language")); named != "" {
			classes = "lang-" + named
		}
		if m := languageClass.FindStringSubmatch(classes); m != nil && m[1] != "default" && m[1] != "none" {
			return m[1]
		}
	}
	return ""
}

// breakLines puts a br at each end of a line within an element.
func breakLines(n *html.Node) {
	for _, words := range slices.Collect(n.Descendants()) {
		isOneLine := !strings.Contains(strings.TrimSpace(words.Data), "\n")
		if words.Type != html.TextNode || isOneLine || IsWithin(words, isCode) {
			continue
		}
		lines := Element("span")
		for line := range strings.SplitSeq(words.Data, "\n") {
			Add(lines, Words(line), Element("br"))
		}
		lines.RemoveChild(lines.LastChild)
		dom.ReplaceNode(words, lines)
	}
}
