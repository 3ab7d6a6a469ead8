// Package webpage reads the article out of a page of HTML, without the furniture around it.
package webpage

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"nexus/internal/document/markup"
)

// Page is one as it was saved or downloaded.
type Page struct {
	Data []byte
	// URL and ContentType are set for a download.
	URL, ContentType string
}

// Read returns its article.
func (p Page) Read() (markup.Text, error) {
	root, gaps, err := p.parse()
	if err != nil {
		return markup.Text{}, err
	}
	address := p.base(root)
	markup.Settle(root, "")
	removeFurniture(root)
	article, title, err := findArticle(root)
	if err != nil {
		return markup.Text{}, err
	}
	markdown, err := markup.Markdown(article, address)
	return markup.Text{Title: title, Markdown: markdown, Gaps: gaps}, err
}

// base returns the address that the page's links start from, or nil. A saved page may know its own.
func (p Page) base(root *html.Node) *url.URL {
	own := p.URL
	for _, link := range markup.Outermost(root, markup.Named("link")) {
		if strings.EqualFold(markup.Attr(link, "rel"), "canonical") {
			own = cmp.Or(own, markup.Attr(link, "href"))
		}
	}
	address, err := url.Parse(strings.TrimSpace(own))
	if err != nil {
		return nil
	}
	for _, base := range markup.Outermost(root, markup.Named("base")) {
		declared := strings.TrimSpace(markup.Attr(base, "href"))
		if resolved, err := address.Parse(declared); err == nil && declared != "" {
			return resolved
		}
	}
	return address
}
