// Package markup writes a tree of HTML as Markdown that means the same in Obsidian.
// Each reader of documents builds such a tree, so this is the one place that keeps a document's
// words from becoming markup.
package markup

import (
	"net/url"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"

	"nexus/internal/text/message"
)

// Text is what a reader got out of a document.
type Text struct {
	Title, Markdown string
	// Gaps say what the document has, and the text lacks.
	Gaps []message.Message
}

// Settle gives code, formulas, tables and raised text one form each, whichever of the many ways a page wrote them in.
// It needs the page's classes, styles and scripts, and so comes before anything is taken out.
// styleSheet is the text of those that the page links to.
func Settle(root *html.Node, styleSheet string) {
	settleFormulas(root)
	settleShifts(root, styleSheet)
	settleCode(root)
	settleTables(root)
}

// Markdown uses up a tree. Its links are relative to an address, and with none only whole ones stay links.
func Markdown(root *html.Node, address *url.URL) (string, error) {
	simplify(root)
	resolveLinks(root, address)
	c := converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled), // it does not know Obsidian's syntax
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(
				commonmark.WithListEndComment(false),
				commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
				commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			),
			strikethrough.NewStrikethroughPlugin(),
		),
	)
	c.Register.PreRenderer(escapeWords, converter.PriorityLate+1) // once white space has been collapsed
	c.Register.Renderer(render, converter.PriorityEarly)
	markdown, err := c.ConvertNode(root)
	return string(markdown), err
}
