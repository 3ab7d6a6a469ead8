package webpage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"nexus/internal/document/markup"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

const besideArticle = `newsletter|subscribe|signup|ads?|advert|advertisement|comments|comment-(?:list|respond)|` +
	`disqus|relatedposts|sharedaddy|onetrust|cookie-?(?:banner|notice|consent|bar)`

var (
	furnitureRoles = strings.Fields("navigation banner contentinfo search dialog alertdialog menu menubar toolbar")
	// furnitureName matches a class or an id. It has to be at the start, since "has-sidebar" is what holds the article.
	furnitureName = lazy.Regexp(`(?i)^(?:(?:site|page|global|main|top|post|article|entry|mw|js|jp|is)[-_]*|c-)?(?:` +
		`nav|navbar|navigation|navheader|navfooter|navbox|menu|breadcrumbs?|footer|sidebar|pagination|` +
		`pager|copyright|` +
		`cookies?|consent|gdpr|share|sharing|social|related|recommended|promo|sponsored|popup|modal|` + besideArticle +
		`)(?:$|[-_])`)
	// besideName matches the names that no part of an article has for its subject.
	besideName = lazy.Regexp(`(?i)(?:^|-)(?:` + besideArticle + `)(?:$|[-_])`)
	// controlName matches what is furniture even within a sentence.
	controlName = lazy.Regexp(`(?i)^(?:mw-)?(?:skip|noprint|editsection|headerlink|copy-?button|copybtn)(?:$|[-_])`)
	spokenName  = lazy.Regexp(`(?i)^(?:sr-only|visually-?hidden|screen-reader-text)(?:$|[-_])`)
	noteName    = lazy.Regexp(`(?i)note|admonition|callout|warning|caution|important|tip|danger|example|alert|topic`)
)

func isContent(n *html.Node) bool {
	return markup.Is(n, "main", "article") || markup.Attr(n, "role") == "main"
}

// removeFurniture takes out what a page itself says is no part of its text.
func removeFurniture(root *html.Node) {
	body := markup.Find(root, "body")
	for _, anchor := range dom.FindAllNodes(root, markup.Named("a")) {
		if markup.Attr(anchor, "href") == "" { // XHTML's <a id="x"/> would stand around all that follows
			dom.UnwrapNode(anchor)
		}
	}
	whole := weigh(body)
	for _, n := range markup.Outermost(body, func(n *html.Node) bool { return isFurniture(n, whole) }) {
		dom.RemoveNode(n)
	}
	for _, article := range markup.Outermost(body, markup.Named("noscript")) {
		dom.UnwrapNode(article)
	}
}

func isFurniture(n *html.Node, whole weight) bool {
	switch {
	case markup.Is(n, "script"):
		return markup.Attr(n, "type") != "application/ld+json" // which may have the title
	case markup.Is(n, "style", "template", "select", "textarea"), markup.Is(n, "title") && n.Namespace == "svg":
		return true
	case markup.Is(n, "noscript"):
		const leastArticle = 200 // bytes, which a plea to turn scripts on does not have
		return len(markup.TextOf(n)) < max(leastArticle, 2*whole.prose)
	case markup.Is(n, "button"):
		return !labelsContent(n)
	case slices.ContainsFunc(dom.GetClasses(n), spokenName.MatchString):
		return !saysWhatIsShown(n)
	case markup.Is(n, "a") && isPermalink(n):
		return true
	case isHidden(n), isMarkedAsFurniture(n):
		return !holdsArticle(n, whole)
	}
	return false
}

// labelsContent is true of a button that sorts a column, opens a fold, a tab or a footnote, or is a picture.
func labelsContent(button *html.Node) bool {
	next := dom.NextSiblingElement(button)
	return markup.IsWithin(button, markup.IsHeading) || markup.IsWithin(button, markup.Named("th", "sup")) ||
		markup.Attr(button, "role") == "tab" || markup.Attr(markup.Find(button, "img"), "alt") != "" &&
		markup.IsWithin(button, markup.Named("figure")) || next != nil && isPanel(next)
}

// saysWhatIsShown is true of text for screen readers that stands for a fraction's line, an icon or a row of stars.
func saysWhatIsShown(n *html.Node) bool {
	isForEyes := markup.Attr(dom.PrevSiblingElement(n), "aria-hidden") == "true"
	isSign := utf8.RuneCountInString(markup.TextOf(n)) == 1
	return isSign || (isForEyes || markup.Is(n.Parent, "td")) && !markup.IsWithin(n, markup.Named("a", "button"))
}

// holdsArticle looks for it in what seems furniture, since a page may hide its text until
// a script has run, or have the wrong name for what stands around that.
func holdsArticle(n *html.Node, whole weight) bool {
	if markup.Is(n, "main") || markup.Find(n, "main") != nil || markup.Find(markup.Find(n, "article"), "h1") != nil {
		return true
	}
	const leastArticle = 25 // bytes
	own := weigh(n).prose
	hasTitle := isContent(n) || markup.Find(n, "h1") != nil
	return 2*own > whole.prose && (hasTitle || whole.prose-own < leastArticle && !markup.Is(n, "nav", "footer"))
}

func isPermalink(link *html.Node) bool {
	sign := markup.TextOf(link)
	return strings.HasPrefix(markup.Attr(link, "href"), "#") && slices.Contains([]string{"¶", "#", "§", "🔗"}, sign)
}

func isHidden(n *html.Node) bool {
	hidden, hasAttribute := dom.GetAttribute(n, "hidden")
	isStyledSo := markup.Style(n, "display") == "none" || markup.Style(n, "visibility") == "hidden"
	isSilent := markup.Attr(n, "aria-hidden") == "true" && !markup.Is(n, "td", "th") // which keeps its column
	return (hasAttribute || isStyledSo || isSilent) && hidden != "until-found" && !isFold(n)
}

// isFold reports whether an element is a tab or an answer that a click shows.
func isFold(n *html.Node) bool { return isPanel(n) || markup.Find(n, "pre") != nil }

func isPanel(n *html.Node) bool {
	opens := func(other *html.Node) bool {
		return markup.Attr(other, "aria-expanded") != "" && markup.Attr(other, "aria-haspopup") == ""
	}
	before := dom.PrevSiblingElement(n)
	followsOpener := before != nil && (opens(before) || opens(markup.Find(before, "button")))
	return markup.Attr(n, "role") == "tabpanel" || followsOpener && markup.Find(n, "p") != nil && isMostlyProse(n)
}

func isMarkedAsFurniture(n *html.Node) bool {
	classes, id := dom.GetClasses(n), markup.Attr(n, "id")
	switch {
	case markup.Is(n, "nav", "dialog"), slices.Contains(furnitureRoles, markup.Attr(n, "role")):
		return true
	case isNote(n), markup.IsHeading(n), markup.Is(n, "tr", "td", "th", "dt", "pre", "code"):
		return false
	case markup.Is(n, "header", "footer", "aside") && !markup.IsWithin(n, isOwnPart):
		return !isTitlePage(n) && !dom.ContainsNode(n, isFootnotes)
	case slices.ContainsFunc(classes, controlName.MatchString):
		return true
	case isInSentence(n):
		return false
	}
	return slices.ContainsFunc(classes, furnitureName.MatchString) || furnitureName.MatchString(id) &&
		!isNamedForTopic(n)
}

// isTitlePage reports whether an element is a header with the article's title, and not with the site's.
func isTitlePage(n *html.Node) bool {
	title := markup.Find(n, "h1")
	return markup.Is(n, "header") && title != nil && markup.Find(title, "a") == nil && isMostlyProse(n)
}

func isFootnotes(n *html.Node) bool {
	return markup.HasClass(n, "footnotes") || markup.Attr(n, "role") == "doc-endnotes"
}

// isInSentence reports whether an element is a word of a heading, or stands among words.
func isInSentence(n *html.Node) bool {
	isWords := func(other *html.Node) bool {
		return other != nil && other.Type == html.TextNode && markup.TextOf(other) != ""
	}
	isAmongWords := isWords(n.PrevSibling) || isWords(n.NextSibling)
	return !markup.IsBlock(n) && (isAmongWords || markup.IsWithin(n, markup.IsHeading))
}

// isNamedForTopic reports whether an element's id may say what it is about, as "social-security" does.
func isNamedForTopic(n *html.Node) bool {
	id := markup.Attr(n, "id")
	switch {
	case isSection(n):
		return true
	case besideName.MatchString(id) || !isMostlyProse(n) && !markup.Is(n, "figure"):
		return false
	}
	heading := markup.TextOf(dom.FindFirstNode(n, markup.IsHeading))
	return markup.IsWithin(n, isContent) || markup.Is(n, "figure") || heading != "" &&
		filename.Slug(heading) == filename.Slug(id)
}

// isOwnPart reports whether the header or footer within an element is that element's, and not the site's.
func isOwnPart(n *html.Node) bool {
	return isContent(n) || markup.Is(n, "section", "blockquote", "figure")
}

// isNote reports whether an element is a footnote or a boxed remark.
func isNote(n *html.Node) bool {
	names := markup.Attr(n, "class") + " " + markup.Attr(n, "role")
	return noteName.MatchString(names) && !slices.ContainsFunc(dom.GetClasses(n), furnitureName.MatchString)
}

// isSection reports whether an element is one of a document's sections: it has a heading,
// and others like it are around.
func isSection(n *html.Node) bool {
	first := dom.FirstChildElement(n)
	for first != nil && markup.TextOf(first) == "" { // an anchor
		first = dom.NextSiblingElement(first)
	}
	if first == nil || !markup.IsHeading(first) && !dom.ContainsNode(first, markup.IsHeading) {
		return false
	}
	isAlike := func(other *html.Node) bool {
		return markup.Is(other, n.Data) && markup.Attr(other, "class") == markup.Attr(n, "class")
	}
	isMarked := markup.Is(n, "section") || strings.HasPrefix(markup.Attr(n, "class"), "sect")
	return isMarked && (isAlike(n.Parent) || isAlike(dom.PrevSiblingElement(n)) || isAlike(dom.NextSiblingElement(n)))
}

// weight is the bytes of the words in an element: those outside links, and those in them.
type weight struct{ prose, links int }

func weigh(n *html.Node) (w weight) {
	switch {
	case n == nil, markup.Is(n, "script", "style", "noscript", "template"):
		return w
	case n.Type == html.TextNode:
		return weight{prose: len(strings.TrimSpace(n.Data))}
	}
	for child := range n.ChildNodes() {
		inner := weigh(child)
		w.prose += inner.prose
		w.links += inner.links
	}
	if markup.Is(n, "a") && markup.Attr(n, "href") != "" {
		return weight{links: w.prose + w.links}
	}
	return w
}
