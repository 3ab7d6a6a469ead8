package office

import (
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

const bookContainer = "META-INF/container.xml"

// readBook reads an EPUB's chapters in the order of its spine.
func readBook(a *archive) (title string, body *html.Node) {
	name := markup.Attr(markup.Find(a.xml(bookContainer), "rootfile"), "full-path")
	contents := a.xml(name)
	chapters := map[string]string{}
	const mostStyles = 64 << 10 // bytes
	styleSheet := ""
	for _, listed := range all(contents, "item") {
		switch file := a.beside(name, markup.Attr(listed, "href")); markup.Attr(listed, "media-type") {
		case "application/xhtml+xml", "text/html":
			chapters[markup.Attr(listed, "id")] = file
		case "text/css":
			styleSheet += a.opening(file, mostStyles-len(styleSheet))
		}
	}
	body = markup.Element("div")
	for _, reference := range all(contents, "itemref") {
		id := markup.Attr(reference, "idref")
		if chapter, isText := chapters[id]; isText {
			markup.Add(body, a.chapter(chapter, styleSheet))
			delete(chapters, id)
		}
	}
	return markup.TextOf(markup.Find(contents, "title")), body
}

func (a *archive) chapter(name, styleSheet string) *html.Node {
	page := a.xml(name)
	markup.Settle(page, styleSheet)
	text := markup.Find(page, "body")
	if text == nil || a.words(markup.TextOf(text)) == nil {
		return nil
	}
	text.Data = "div"
	return text
}
