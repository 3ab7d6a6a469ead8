package webpage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/note"
)

// findArticle returns the element that holds a page's article, with nothing else left in it.
//
// Readability only votes, on a copy. It is made for news, and would drop a manual's listings,
// tables, footnotes and whole sections, so the page's own tree is pruned by its votes and by what markup means.
func findArticle(root *html.Node) (article *html.Node, title string, err error) {
	body := cmp.Or(markup.Find(root, "body"), root)
	voted, title, err := vote(root)
	if own := note.OneLine(markup.TextOf(markup.Find(root, "title"))); strings.HasSuffix(own, ": "+title) {
		title = own // Readability takes what stands before a colon for the site's name
	}
	if err != nil || len(voted) == 0 {
		return body, title, err
	}
	const shortPage = 2000 // bytes
	p := pruner{holdsVote: map[*html.Node]bool{}, isShort: weigh(body).prose < shortPage}
	for _, part := range markup.Outermost(body, goesWithArticle) {
		voted = append(voted, markup.Outermost(part, markup.Named("p", "li", "pre"))...)
	}
	for _, leaf := range voted {
		for n := leaf; n != nil && !p.holdsVote[n]; n = n.Parent {
			p.holdsVote[n] = true
		}
	}
	article = p.widened(p.innermost(body))
	p.prune(article)
	return article, title, nil
}

// goesWithArticle is true of what Readability leaves out: the answers to a question, an abstract, and footnotes.
func goesWithArticle(n *html.Node) bool {
	isAnswer := markup.HasClass(n, "answer") || strings.HasSuffix(markup.Attr(n, "itemprop"), "edAnswer")
	return isAnswer || isFootnotes(n) || isTitlePage(n) && markup.Is(n.Parent, "body")
}

const numberKey = "nexus number"

// vote returns the words and pictures of the page that Readability takes for its article.
func vote(root *html.Node) (voted []*html.Node, title string, err error) {
	var leaves []*html.Node
	for n := range root.Descendants() {
		if markup.Is(n, "img") || n.Type == html.TextNode && markup.TextOf(n) != "" {
			markup.With(n, numberKey, strconv.Itoa(len(leaves))) // which each copy of the node keeps
			leaves = append(leaves, n)
		}
	}
	found, err := readability.FromDocument(root, nil)
	if err != nil || found.Node == nil {
		return nil, found.Title(), err
	}
	for n := range found.Node.Descendants() {
		if i := markup.Number(n, numberKey, -1); i >= 0 {
			voted = append(voted, leaves[i])
		}
	}
	return voted, found.Title(), nil
}

type pruner struct {
	holdsVote map[*html.Node]bool
	// isShort is set for a page on which Readability has too little to go by.
	isShort bool
}

// innermost returns the smallest block that holds all the votes.
func (p pruner) innermost(n *html.Node) *html.Node {
	holding := slices.DeleteFunc(dom.AllChildNodes(n), func(child *html.Node) bool { return !p.holdsVote[child] })
	if len(holding) == 1 && markup.Is(holding[0], "div", "main", "article", "section", "form", "center") {
		return p.innermost(holding[0])
	}
	return n
}

// widened returns what the page itself calls its content, or the whole document of which the votes fell on a section.
func (p pruner) widened(n *html.Node) *html.Node {
	for outer := n; outer != nil; outer = outer.Parent {
		if isContent(outer) || markup.Is(outer, "body") && p.isShort {
			return outer
		}
		if isSection(outer) {
			n = outer.Parent
		}
	}
	return n
}

// prune takes out of an element what has neither a vote nor a meaning. If that is all of it,
// it leaves that to the caller.
func (p pruner) prune(n *html.Node) (remains bool) {
	children := dom.AllChildNodes(n)
	kept := make([]bool, len(children))
	for i, child := range children {
		kept[i] = p.keeps(child)
	}
	if !slices.Contains(kept, true) {
		return false
	}
	isFollowed := false // by something that stays
	for i, child := range slices.Backward(children) {
		switch {
		case kept[i]:
			isFollowed = true
		case markup.IsHeading(child) && isFollowed, isTitleBlock(child) && isFollowed:
		case !markup.IsBlock(child) && !dom.ContainsNode(child, markup.IsBlock): // a line stays whole
		case markup.Is(child, "hr"):
		default:
			dom.RemoveNode(child)
		}
	}
	return true
}

// isTitleBlock reports whether an element holds a heading and nothing else.
func isTitleBlock(n *html.Node) bool {
	heading := dom.FindFirstNode(n, markup.IsHeading)
	return heading != nil && markup.TextOf(heading) == markup.TextOf(n)
}

func (p pruner) keeps(n *html.Node) bool {
	switch {
	case n.Type != html.ElementNode, markup.Is(n, "img"):
		return p.holdsVote[n]
	case p.holdsVote[n] && markup.Is(n, "p", "ul", "ol"), hasMeaning(n):
		return true
	case isText(n) && (p.isShort || p.holdsVote[n.Parent] || p.holdsVote[n.Parent.Parent]):
		return true
	}
	return p.prune(n)
}

// hasMeaning reports whether an element is of a kind that furniture is not made of.
func hasMeaning(n *html.Node) bool {
	switch {
	case markup.Is(n, "pre"), markup.IsFormula(n):
		return true
	case markup.Is(n, "table"):
		return markup.HoldsData(n) && markup.Find(n, "table") == nil && markup.TextOf(n) != ""
	case isNote(n), isPanel(n):
		return isMostlyProse(n)
	}
	return isSection(n)
}

// isText reports whether an element reads as a part of an article, and not as teasers for others.
func isText(n *html.Node) bool {
	if markup.Is(n, "figure", "blockquote", "details") {
		return true
	}
	return markup.Is(n, "p", "ul", "ol", "dl") && isMostlyProse(n) && !dom.ContainsNode(n, markup.IsHeading)
}

func isMostlyProse(n *html.Node) bool {
	w := weigh(n)
	return w.prose > w.links
}
