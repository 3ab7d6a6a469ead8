package office

import (
	"cmp"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

// formula reads one of Word's or PowerPoint's, by way of MathML.
func formula(n *html.Node) *html.Node {
	placing := markup.InLine
	if markup.Is(n, "oMathPara") {
		placing = markup.Apart
	}
	return markup.Formula(markup.TeX(mathML(n)), placing)
}

// scripted holds the MathML element that each of Office's stands for, and then the parts that it takes.
var scripted = map[string][]string{
	"f":       {"mfrac", "num", "den"},
	"sSup":    {"msup", "e", "sup"},
	"sSub":    {"msub", "e", "sub"},
	"sSubSup": {"msubsup", "e", "sub", "sup"},
	"limLow":  {"munder", "e", "lim"},
	"limUpp":  {"mover", "e", "lim"},
}

func mathML(n *html.Node) *html.Node {
	if n == nil || n.Type != html.ElementNode {
		return markup.Element("mrow")
	}
	at := func(name string) *html.Node { return mathML(child(n, name)) }
	sign := func(property, usual string) string {
		return dom.GetAttributeOr(cmp.Or(child(n, n.Data+"Pr", property), n), "val", usual)
	}
	operator := func(text string) *html.Node { return markup.Element("mo", markup.Words(text)) }
	if layout := scripted[n.Data]; layout != nil {
		element := markup.Element(layout[0])
		for _, name := range layout[1:] {
			markup.Add(element, at(name))
		}
		if sign("type", "") == "noBar" { // as a binomial is
			markup.With(element, "linethickness", "0")
		}
		return element
	}
	switch n.Data {
	case "t":
		return operator(markup.TextOf(n))
	case "rad":
		if markup.TextOf(child(n, "deg")) == "" {
			return markup.Element("msqrt", at("e"))
		}
		return markup.Element("mroot", at("e"), at("deg"))
	case "nary":
		withLimits := markup.Element("msubsup", operator(sign("chr", "∫")), at("sub"), at("sup"))
		return markup.Element("mrow", withLimits, at("e"))
	case "acc":
		return markup.Element("mover", at("e"), operator(sign("chr", "\u0302")))
	case "bar":
		return markup.Element("mover", at("e"), operator("¯"))
	case "sPre":
		return markup.Element("mmultiscripts", at("e"), markup.Element("mprescripts"), at("sub"), at("sup"))
	case "d":
		fenced := mathParts("mfenced", n, "e")
		markup.With(fenced, "open", sign("begChr", "("))
		markup.With(fenced, "close", sign("endChr", ")"))
		return markup.With(fenced, "separators", sign("sepChr", "|"))
	case "m", "eqArr":
		return mathParts("mtable", n, "mr", "e")
	case "mr":
		return mathParts("mtr", n, "e")
	}
	return convertEach("mrow", n, mathML)
}

func mathParts(name string, n *html.Node, parts ...string) *html.Node {
	element := markup.Element(name)
	for _, inner := range children(n, parts...) {
		markup.Add(element, mathML(inner))
	}
	return element
}
