package ingest

import (
	"bytes"
	"cmp"
	"net/url"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// readHTML returns a page's article as Markdown.
func (s *Source) readHTML() (extracted, error) {
	page, err := s.parseHTML()
	if err != nil {
		return extracted{}, err
	}
	address, _ := url.Parse(s.URL) // Fetch made it
	article, err := readability.FromDocument(page, address)
	if err != nil {
		return extracted{}, err
	}
	root := cmp.Or(article.Node, page)
	separateCells(root)
	text, err := newConverter().ConvertNode(root, converter.WithDomain(s.URL))
	return extracted{title: article.Title(), text: string(text)}, err
}

func (s *Source) parseHTML() (*html.Node, error) {
	contentType := s.ContentType
	if isText(s.Data) { // the library would judge by the first kilobyte alone
		contentType = "text/html; charset=utf-8"
	}
	decoded, err := charset.NewReader(bytes.NewReader(s.Data), contentType)
	if err != nil {
		return nil, err
	}
	return html.Parse(decoded)
}

// separateCells ends each cell with a space. The converter runs
// them together where a table is too intricate for Markdown.
func separateCells(root *html.Node) {
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "td" || node.Data == "th") {
			node.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		}
	}
}

func newConverter() *converter.Converter {
	tables := table.NewTablePlugin(
		table.WithHeaderPromotion(true),
		table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
	)
	return converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), tables))
}
