package office

import (
	"path"
	"strings"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

// This file has what Word, PowerPoint and Excel share.

// part is one whose references to others have been read.
type part struct {
	*archive
	name string
	// targets are by a reference's id, and by the last word of its type: a part's name, or a URL.
	targets map[string]string
}

func (a *archive) part(name string) part {
	p := part{archive: a, name: name, targets: map[string]string{}}
	references := a.optional(path.Join(path.Dir(name), "_rels", strings.TrimPrefix(path.Base(name), ".")+".rels"))
	for _, reference := range all(references, "Relationship") {
		target := markup.Attr(reference, "Target")
		if markup.Attr(reference, "TargetMode") != "External" {
			target = a.beside(name, target)
		}
		p.targets[markup.Attr(reference, "Id")] = target
		p.targets[path.Base(markup.Attr(reference, "Type"))] = target
	}
	return p
}

func (a *archive) mainPart() string { return a.part(".").targets["officeDocument"] }

func (p part) content() *html.Node { return p.xml(p.name) }

// related returns the part of a type, which is empty if there is none.
func (p part) related(kind string) *html.Node { return p.optional(p.targets[kind]) }

// targetOf returns what an element refers to.
func (p part) targetOf(n *html.Node) string { return p.targets[markup.Attr(n, "r:id")] }

func (a *archive) officeTitle() string {
	return markup.TextOf(markup.Find(a.part(".").related("core-properties"), "title"))
}

// setting returns the value of a property, which is an element of its own.
func setting(n *html.Node, names ...string) string { return markup.Attr(child(n, names...), "val") }

func isTrue(value string) bool { return value == "1" || value == "true" }

// isOn reads a switch, which is on by being there unless it says otherwise.
func isOn(property *html.Node) bool {
	value := markup.Attr(property, "val")
	return property != nil && (value == "" || value == "on" || isTrue(value))
}

// graphic returns what a chart or a diagram says.
func (p part) graphic(frame *html.Node) *html.Node {
	if chart := markup.Find(frame, "chart"); chart != nil {
		return p.chart(p.optional(p.targetOf(chart)))
	}
	list := markup.Element("ul")
	diagram := p.optional(p.targets[markup.Attr(markup.Find(frame, "relIds"), "r:dm")])
	for _, paragraph := range all(diagram, "p") {
		if text := markup.TextOf(paragraph); text != "" {
			markup.Add(list, markup.Element("li", p.words(text)))
		}
	}
	if list.FirstChild == nil {
		return nil
	}
	return list
}

// chart returns its title, and its numbers with a row for each series.
func (p part) chart(chart *html.Node) *html.Node {
	row := func(name string, points *html.Node) *html.Node {
		cells := markup.Element("tr", markup.Element("td", p.words(name)))
		for _, point := range all(points, "pt") {
			markup.Add(cells, markup.Element("td", p.words(shortest(markup.TextOf(point)))))
		}
		return cells
	}
	rows := []*html.Node{row("", markup.Find(chart, "cat", "xVal"))}
	for _, series := range all(chart, "ser") {
		name := markup.TextOf(markup.Find(child(series, "tx"), "v"))
		rows = append(rows, row(name, markup.Find(series, "val", "yVal")))
	}
	title := markup.TextOf(markup.Find(child(markup.Find(chart, "chart"), "title"), "p"))
	return markup.Element("div", markup.Element("p", p.words(title)), dataTable(rows))
}
