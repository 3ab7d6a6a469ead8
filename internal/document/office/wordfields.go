package office

import (
	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/lazy"
)

// hyperlinkField matches the instruction of a field that leads to an address, and perhaps to a place there.
var hyperlinkField = lazy.Regexp(`^\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)"?(?:\s+\\l\s+"([^"]+)")?`)

// fieldAddress returns where a field leads, or "".
func fieldAddress(instruction string) string {
	match := hyperlinkField.FindStringSubmatch(instruction)
	switch {
	case match == nil:
		return ""
	case match[2] != "":
		return match[1] + "#" + match[2]
	}
	return match[1]
}

// openField is one whose end has not come yet.
type openField struct {
	firstRun    *html.Node
	instruction string
}

// gatherLinks gives each link that a paragraph has as a field of many runs the simple form, which is one element.
func gatherLinks(p *html.Node) {
	var open []openField
	for _, run := range children(p, "r") {
		for _, mark := range dom.AllChildElements(run) {
			kind := markup.Attr(mark, "fldCharType")
			last := len(open) - 1
			switch {
			case kind == "begin":
				open = append(open, openField{firstRun: run})
			case last < 0:
			case mark.Data == "instrText":
				open[last].instruction += dom.CollectText(mark)
			case kind == "end":
				open[last].gather(p, run)
				open = open[:last]
			}
		}
	}
}

func (f openField) gather(p, lastRun *html.Node) {
	if fieldAddress(f.instruction) == "" || f.firstRun.Parent != p || lastRun.Parent != p {
		return
	}
	simple := markup.With(markup.Element("fldSimple"), "instr", f.instruction)
	p.InsertBefore(simple, f.firstRun)
	for lastRun.Parent == p {
		markup.Add(simple, simple.NextSibling)
	}
}
