package markup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// Placing says whether a formula stands in its line or apart.
type Placing string

// The placings, as MathML names them.
const (
	InLine Placing = "inline"
	Apart  Placing = "block"
)

var (
	texComment = lazy.Regexp(`(?m)(^|[^\\])%.*$`)
	// texDollar also takes a backslash at the very end, which would escape the closing dollar.
	texDollar = lazy.Regexp(`\\.|\$|\\$`)
)

// Formula returns a node for some TeX.
func Formula(tex string, placing Placing) *html.Node {
	tex = note.OneLine(texComment.ReplaceAllString(tex, "$1"))
	tex = texDollar.ReplaceAllStringFunc(tex, func(found string) string {
		return cmp.Or(map[string]string{"$": `\$`, `\`: `\ {}`}[found], found)
	})
	formula := With(Element(formulaTag, Words(tex)), value, tex)
	return With(formula, "display", string(placing))
}

func formulaMarkdown(n *html.Node) string {
	tex := Attr(n, value)
	switch {
	case tex == "":
		return ""
	case Placing(Attr(n, "display")) == Apart && !IsWithin(n, isCell) && !IsWithin(n, IsHeading):
		return "\n\n$$" + tex + "$$\n\n"
	case n.NextSibling != nil && strings.IndexAny(Attr(n.NextSibling, value), "0123456789") == 0:
		return "$" + tex + "$ " // a dollar before a digit closes no formula
	case IsFormula(n.NextSibling):
		return "$" + tex + "$ "
	}
	return "$" + tex + "$"
}

// settleFormulas puts one node in the place of each formula, and of all the copies that draw it.
func settleFormulas(root *html.Node) {
	typesets := slices.ContainsFunc(Outermost(root, Named("script", "link")), loadsTypesetter)
	hasScripts := slices.ContainsFunc(Outermost(root, Named("script")), isTeXScript)
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && strings.HasPrefix(n.Data, "mml:") {
			rename(n, strings.TrimPrefix(n.Data, "mml:"))
		}
	}
	for _, n := range Outermost(root, holdsFormula) {
		switch tex := texOf(n); {
		case hasScripts && isDrawnByMathJax(n):
			dom.RemoveNode(n)
		case tex != "":
			dom.ReplaceNode(n, Formula(tex, placingOf(n)))
		case Is(n, "mjx-container"), HasClass(n, "katex", "katex-display"): // which is only drawn
			dom.ReplaceNode(n, Words("(formula)"))
		}
	}
	findDelimited(root, typesets)
}

func loadsTypesetter(n *html.Node) bool {
	address := strings.ToLower(Attr(n, "src") + Attr(n, "href") + Attr(n, "type"))
	return strings.Contains(address, "mathjax") || strings.Contains(address, "katex")
}

func isTeXScript(n *html.Node) bool {
	return Is(n, "script") && strings.HasPrefix(Attr(n, "type"), "math/tex")
}

func isDrawnByMathJax(n *html.Node) bool { return strings.HasPrefix(Attr(n, "class"), "MathJax") }

func holdsFormula(n *html.Node) bool {
	switch {
	case Is(n, "math", "mjx-container", "math-renderer", "d-math"), isTeXScript(n), isDrawnByMathJax(n):
		return true
	case Is(n, "img"):
		return HasClass(n, "latex", "tex", "math", "formula") || HasClass(n.Parent, "math")
	}
	return HasClass(n, "katex", "katex-display", "mwe-math-element") || Attr(n, "data-tex") != ""
}

// texOf prefers what the author typed to what can be made of the MathML.
func texOf(n *html.Node) string {
	math := n
	if !Is(n, "math") {
		math = Find(n, "math")
	}
	for _, annotation := range Outermost(math, Named("annotation")) {
		if strings.Contains(strings.ToLower(Attr(annotation, "encoding")), "tex") {
			return TextOf(annotation)
		}
	}
	switch typed := cmp.Or(Attr(n, "data-tex"), Attr(n, "data-latex"), Attr(math, "data-latex")); {
	case typed != "":
		return typed
	case isTeXScript(n):
		return TextOf(n)
	case math == nil && Is(n, "math-renderer", "d-math"):
		return strings.Trim(TextOf(n), "$`")
	case math != nil && strings.ContainsAny(Attr(math, "alttext"), `\^_`): // or else it is words for a screen reader
		return Attr(math, "alttext")
	case math != nil:
		return TeX(math)
	}
	return strings.Trim(cmp.Or(Attr(n, "alt"), Attr(Find(n, "img"), "alt")), "$")
}

func placingOf(n *html.Node) Placing {
	isApart := HasClass(n, "katex-display", "MathJax_Display", "js-display-math") ||
		strings.Contains(Attr(n, "type"), "mode=display")
	if display := cmp.Or(Attr(n, "display"), Attr(Find(n, "math"), "display")); isApart || display == "block" {
		return Apart
	}
	return InLine
}

// delimited has a group for each of $$…$$, \[…\], a whole environment, \(…\) and $…$.
var delimited = lazy.Regexp(`(?s)\$\$(.+?)\$\$|\\\[(.+?)\\\]|(\\begin\{[a-z]+\*?\}.+\\end\{[a-z]+\*?\})|` +
	`\\\((.+?)\\\)|\$([^\s$](?:[^$\n]*[^\s$])?)\$\B`)

// findDelimited finds the TeX that a script would have set in the browser.
func findDelimited(n *html.Node, isTypeset bool) {
	for _, child := range dom.AllChildNodes(n) {
		switch {
		case child.Type == html.TextNode && isTypeset && strings.ContainsAny(child.Data, `$\`):
			splitAtFormulas(child)
		case !isCode(child) && !Is(child, "script", "style", formulaTag):
			findDelimited(child, isTypeset || HasClass(child, "math", "arithmatex", "math-container"))
		}
	}
}

func splitAtFormulas(words *html.Node) {
	const groupsApart = 3
	text, done := words.Data, 0
	for _, m := range delimited.Compiled().FindAllStringSubmatchIndex(text, -1) {
		group := 1
		for m[2*group] < 0 {
			group++
		}
		placing := InLine
		if group <= groupsApart {
			placing = Apart
		}
		words.Parent.InsertBefore(Words(text[done:m[0]]), words)
		words.Parent.InsertBefore(Formula(text[m[2*group]:m[2*group+1]], placing), words)
		done = m[1]
	}
	words.Data = text[done:]
}
