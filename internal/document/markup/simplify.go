package markup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// simplify says with the elements that Markdown has what a page said with others, or with styles.
func simplify(root *html.Node) {
	explained := map[string]bool{}
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type != html.ElementNode || n.Parent == nil {
			continue
		}
		applyStyle(n)
		if Attr(n, "role") == "doc-pagebreak" || Attr(n, "type") == "pagebreak" { // whose number is no word of the text
			dom.ReplaceNode(n, Words(" "))
			continue
		}
		switch n.Data {
		case "a":
			markFootnote(n)
		case "q":
			enclose(n, "“", "”")
		case "rt":
			enclose(n, "(", ")")
		case "rp", "template":
			dom.RemoveNode(n)
		case "abbr", "acronym":
			explainOnce(n, explained)
		case "dt", "summary", "legend":
			wrapContent(n, "b")
			rename(n, "p")
		case "cite", "dfn", "var":
			rename(n, "i")
		case "option", "button", "label":
			enclose(n, " ", " ")
		case "input":
			showCheckbox(n)
		case "svg":
			dom.ReplaceNode(n, Words(labelsOf(n)))
		case "iframe", "video", "audio", "embed":
			linkToMedia(n)
		case "ol":
			spellOutLabels(n)
		case "table":
			simplifyTable(n)
		}
	}
}

func applyStyle(n *html.Node) {
	if Attr(n, "style") == "" || isCode(n) || Is(n, "table", "tbody", "tr", "ul", "ol") {
		return
	}
	if strings.Contains(Style(n, "text-decoration")+Style(n, "text-decoration-line"), "line-through") {
		wrapContent(n, "del")
	}
	if Style(n, "font-weight") == "normal" && Is(n, "b") { // as Google Docs puts around a whole text
		rename(n, "span")
	}
	if Style(n, "display") == "block" && Is(n, "span") {
		rename(n, "div")
	}
}

// markFootnote keeps the number of one from joining the word before it, and drops the way back from one.
func markFootnote(link *html.Node) {
	sign := TextOf(link)
	leadsToPlace := strings.Contains(Attr(link, "href"), "#")
	isNumber := len(sign) <= 3 && sign != "" && strings.Trim(sign, "0123456789") == ""
	followsWord := link.PrevSibling != nil && !strings.HasSuffix(link.PrevSibling.Data, " ")
	switch {
	case leadsToPlace && strings.HasPrefix(sign, "↩"):
		dom.RemoveNode(link)
	case leadsToPlace && isNumber && followsWord && Find(link, "sup") == nil && !Is(link.Parent, "sup"):
		wrapContent(link, "sup")
	}
}

func explainOnce(abbreviation *html.Node, explained map[string]bool) {
	meaning := strings.TrimSpace(Attr(abbreviation, "title"))
	if meaning != "" && meaning != TextOf(abbreviation) && !explained[meaning] {
		explained[meaning] = true
		enclose(abbreviation, "", " ("+meaning+")")
	}
}

func showCheckbox(input *html.Node) {
	if !strings.EqualFold(Attr(input, "type"), "checkbox") || !IsWithin(input, Named("li", "td")) {
		return
	}
	box := "[ ]"
	if _, isChecked := dom.GetAttribute(input, "checked"); isChecked {
		box = "[x]"
	}
	dom.ReplaceNode(input, Element("span", Written(box), Words(" ")))
}

// labelsOf returns the words that are written in a drawing.
func labelsOf(svg *html.Node) string {
	var labels string
	for _, label := range Outermost(svg, Named("text")) {
		labels += " " + TextOf(label) + " "
	}
	return labels
}

func linkToMedia(n *html.Node) {
	address := cmp.Or(Attr(n, "src"), Attr(Find(n, "source"), "src"))
	if address == "" {
		dom.RemoveNode(n)
		return
	}
	link := With(Element("a", Words(cmp.Or(Attr(n, "title"), n.Data))), "href", address)
	dom.ReplaceNode(n, Element("p", link))
}

var styledCountings = map[string]Counting{
	"lower-alpha": LowerLetters, "lower-latin": LowerLetters, "lower-roman": LowerRoman,
	"upper-alpha": UpperLetters, "upper-latin": UpperLetters, "upper-roman": UpperRoman,
}

// spellOutLabels handles a list that counts otherwise than Markdown can: in letters, backwards, or with jumps.
func spellOutLabels(list *html.Node) {
	items := slices.DeleteFunc(dom.AllChildElements(list), func(n *html.Node) bool { return !Is(n, "li") })
	_, isReversed := dom.GetAttribute(list, "reversed")
	jumps := slices.ContainsFunc(items, func(item *html.Node) bool { return Attr(item, "value") != "" })
	hasGaps := slices.ContainsFunc(items, func(item *html.Node) bool { return item.FirstChild == nil })
	counting := cmp.Or(styledCountings[Style(list, "list-style-type")], Counting(Attr(list, "type")), Decimal)
	if counting == Decimal && !isReversed && !jumps && !hasGaps {
		return
	}
	number, step := 1, 1
	if isReversed {
		number, step = len(items), -1
	}
	number = Number(list, "start", number)
	rename(list, "ul")
	for _, item := range items {
		number = Number(item, "value", number)
		enclose(firstLine(item), counting.Label(number)+". ", "")
		number += step
	}
}

func firstLine(item *html.Node) *html.Node {
	if first := dom.FirstChildElement(item); Is(first, "p") && strings.HasPrefix(TextOf(item), TextOf(first)) {
		return first
	}
	return item
}

// Number returns an attribute that is a whole number, or else the usual one.
func Number(n *html.Node, key string, usual int) int {
	number, err := strconv.ParseInt(strings.TrimSpace(Attr(n, key)), 10, 32)
	if err != nil {
		return usual
	}
	return int(number)
}
