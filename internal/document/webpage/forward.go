package webpage

import (
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/dom"

	"nexus/internal/document/markup"
	"nexus/internal/text/lazy"
)

// A page with more than this is there to be read, wherever it leads afterwards.
const (
	maxForwardingBytes = 64 << 10
	maxForwardingText  = 500
)

// refreshTo matches a refresh that leads to an address within a few seconds.
var refreshTo = lazy.Regexp(`(?i)^\s*(?:\d|10)(?:\.\d*)?\s*[;,]\s*(?:url\s*=)?(.*)`)

// Forwards returns the address that a downloaded page only sends its reader on to, or nil.
func (p Page) Forwards() *url.URL {
	if len(p.Data) > maxForwardingBytes {
		return nil
	}
	root, _, err := p.parse()
	if err != nil {
		return nil
	}
	for _, unseen := range markup.Outermost(root, markup.Named("script", "style", "title", "noscript")) {
		dom.RemoveNode(unseen)
	}
	base := p.base(root)
	if base == nil || len(markup.TextOf(root)) > maxForwardingText {
		return nil
	}
	for _, meta := range markup.Outermost(root, markup.Named("meta")) {
		match := refreshTo.FindStringSubmatch(markup.Attr(meta, "content"))
		if match != nil && strings.EqualFold(markup.Attr(meta, "http-equiv"), "refresh") {
			address, _ := base.Parse(strings.Trim(match[1], ` '"`)) // a malformed one leads nowhere
			return address
		}
	}
	return nil
}
