package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// TeX writes an element of MathML as TeX. Signs beyond ASCII stay as they are, which Obsidian can set.
func TeX(n *html.Node) string {
	if n.Type == html.TextNode {
		return texSigns(strings.TrimSpace(n.Data))
	}
	switch n.Data {
	case "annotation", "annotation-xml", "mphantom", "none":
		return ""
	case "mi":
		return identifier(TextOf(n))
	case "mtext", "ms":
		return `\text{` + texSigns(dom.CollectText(n)) + "}"
	case "mspace":
		return `\ `
	case "mn", "mo":
		return texSigns(TextOf(n))
	}
	var parts []string
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode || TextOf(child) != "" {
			parts = append(parts, TeX(child))
		}
	}
	return joinTeX(n, parts)
}

// joinTeX lays out the parts of an element.
func joinTeX(n *html.Node, parts []string) string {
	at := func(i int) string {
		if i < len(parts) {
			return parts[i]
		}
		return ""
	}
	switch n.Data {
	case "mfrac":
		if Attr(n, "linethickness") == "0" {
			return "{" + at(0) + ` \atop ` + at(1) + "}"
		}
		return `\frac{` + at(0) + "}{" + at(1) + "}"
	case "msqrt":
		return `\sqrt{` + strings.Join(parts, "") + "}"
	case "mroot":
		return `\sqrt[` + at(1) + "]{" + at(0) + "}"
	case "msup":
		return grouped(at(0)) + "^" + grouped(at(1))
	case "msub", "munder":
		return grouped(at(0)) + "_" + grouped(at(1))
	case "msubsup", "munderover":
		return grouped(at(0)) + "_" + grouped(at(1)) + "^" + grouped(at(2))
	case "mover":
		return over(at(0), at(1))
	case "mmultiscripts":
		return multiscripts(n, parts)
	case "mfenced":
		opening, closing := dom.GetAttributeOr(n, "open", "("), dom.GetAttributeOr(n, "close", ")")
		return texSigns(opening) + strings.Join(parts, dom.GetAttributeOr(n, "separators", ",")) + texSigns(closing)
	case "mtable":
		return `\begin{matrix}` + strings.Join(parts, ` \\ `) + `\end{matrix}`
	case "mtr", "mlabeledtr":
		return strings.Join(parts, " & ")
	}
	return strings.Join(parts, "")
}

func grouped(tex string) string {
	if utf8.RuneCountInString(tex) == 1 {
		return tex
	}
	return "{" + tex + "}"
}

var functions = strings.Fields("sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan " +
	"log ln lg exp lim max min sup inf det dim gcd arg deg")

func identifier(name string) string {
	switch {
	case slices.Contains(functions, name):
		return `\` + name + " "
	case utf8.RuneCountInString(name) > 1:
		return `\mathrm{` + texSigns(name) + "}"
	}
	return texSigns(name)
}

func over(base, above string) string {
	accents := map[string]string{
		`\^{}`: "hat", "ˆ": "hat", "\u0302": "hat", "¯": "bar", "‾": "bar", "\u0305": "bar", "→": "vec",
		"\u20d7": "vec",
		`\sim `:  "tilde", "˜": "tilde", "\u0303": "tilde", "˙": "dot", "\u0307": "dot", "¨": "ddot", "\u0308": "ddot",
	}
	return `\` + cmp.Or(accents[above], "overset{"+above+"}") + "{" + base + "}"
}

// multiscripts lays out a base, the pairs of scripts after it, and the pairs before it, as an isotope has.
func multiscripts(n *html.Node, parts []string) string {
	pairs := func(scripts []string) (tex string) {
		for pair := range slices.Chunk(scripts, 2) {
			tex += "{}_{" + pair[0] + "}^{" + strings.Join(pair[1:], "") + "}"
		}
		return tex
	}
	if len(parts) == 0 {
		return ""
	}
	turn := slices.IndexFunc(dom.AllChildElements(n), Named("mprescripts"))
	if turn < 1 {
		return parts[0] + pairs(parts[1:])
	}
	return pairs(parts[turn+1:]) + parts[0] + pairs(parts[1:turn])
}

var texSigns = strings.NewReplacer(
	`\`, `\backslash `, "{", `\{`, "}", `\}`, "%", `\%`, "&", `\&`, "#", `\#`, "$", `\$`, "_", `\_`, "^", `\^{}`,
	"~", `\sim `, "\u2061", "", "\u2062", "", "\u2063", ",", "\u2064", "+",
).Replace
