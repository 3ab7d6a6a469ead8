package office

import (
	"cmp"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/lazy"
)

// fieldTerm matches a word or a quoted text of a field's instruction, with the switch that it belongs to.
var fieldTerm = lazy.Regexp(`(\\[lot]\s+)?(?:"([^"]*)"|(\S+))`)

// fieldAddress returns where a field leads, or "".
func fieldAddress(instruction string) string {
	terms := fieldTerm.FindAllStringSubmatch(instruction, -1)
	if len(terms) == 0 || !strings.EqualFold(terms[0][0], "HYPERLINK") {
		return ""
	}
	var address, place string
	for _, term := range terms[1:] {
		option, text := strings.TrimSpace(term[1]), term[2]+term[3]
		if option == `\l` {
			place = text
		} else if option == "" && !strings.HasPrefix(text, `\`) {
			address = cmp.Or(address, text)
		}
	}
	return withPlace(address, place)
}

// openField is one whose end has not come yet.
type openField struct {
	firstRun    *html.Node
	instruction string
}

// gatherLinks gives each link that a paragraph has as a field of many runs the simple form, which is one element.
func gatherLinks(p *html.Node) {
	for _, inserted := range children(p, "ins", "moveTo") {
		gatherLinks(inserted)
	}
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
