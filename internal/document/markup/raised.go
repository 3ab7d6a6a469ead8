package markup

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/text/lazy"
)

// This file keeps raised and lowered text from joining the line, where 10⁶ would become 106.

var (
	shiftingRule = lazy.Regexp(`([^{}]*)\{[^{}]*vertical-align\s*:\s*(sup|sub)`)
	oneClass     = lazy.Regexp(`(?:^|[\s,/])(?:span)?\.([\w-]+)\s*$`)
)

// settleShifts makes a sup or a sub of each span that a style or a class shifts.
func settleShifts(root *html.Node, styleSheet string) {
	for _, style := range Outermost(root, Named("style")) {
		styleSheet += TextOf(style)
	}
	byClass := map[string]string{"superscript": "sup", "subscript": "sub"}
	for _, rule := range shiftingRule.FindAllStringSubmatch(styleSheet, -1) {
		for selector := range strings.SplitSeq(rule[1], ",") {
			if class := oneClass.FindStringSubmatch(selector); class != nil {
				byClass[class[1]] = rule[2]
			}
		}
	}
	for _, n := range dom.FindAllNodes(root, Named("span", "font")) {
		if tag := shiftOf(n, byClass); tag != "" && !Is(n.Parent, tag) && Find(n, tag) == nil {
			rename(n, tag)
		}
	}
	for _, code := range Outermost(root, Named("pre", "code", "samp", "kbd", "tt")) {
		for _, shifted := range Outermost(code, Named("sup", "sub")) {
			dom.ReplaceNode(shifted, Words(PlainText(shifted)))
		}
	}
}

func shiftOf(n *html.Node, byClass map[string]string) string {
	if position := Style(n, "vertical-align"); position == "super" || position == "sub" {
		return position[:3]
	}
	const longestIndex = 4 // for the class "sub" may also be that of a subtitle
	for _, class := range dom.GetClasses(n) {
		if (class == "sup" || class == "sub") && len(TextOf(n)) <= longestIndex {
			return class
		}
		if byClass[class] != "" {
			return byClass[class]
		}
	}
	return ""
}

// PlainText returns the words within a node for a place that has no markup, such as code or a title.
func PlainText(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var text strings.Builder
	for child := range n.ChildNodes() {
		text.WriteString(PlainText(child))
	}
	switch {
	case Is(n, "br"):
		return " "
	case Is(n, "sup"):
		return shifted(text.String(), "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", "^")
	case Is(n, "sub"):
		return shifted(text.String(), "₀₁₂₃₄₅₆₇₈₉₊₋₋", "_")
	}
	return text.String()
}

// shifted writes a number in small signs, and anything else after a mark.
func shifted(text, small, mark string) string {
	const plain = "0123456789+-−"
	if strings.TrimSpace(text) == "" {
		return text
	}
	if strings.Trim(text, plain) != "" {
		return mark + "(" + text + ")"
	}
	return strings.Map(func(r rune) rune { return []rune(small)[slices.Index([]rune(plain), r)] }, text)
}
