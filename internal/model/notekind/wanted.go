package notekind

import (
	"path"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/vault"
)

// This file judges a link that leads to no file.

// IsSitePath reports whether a link was copied from a site, where it led to a path such as / or /login?next=/.
func IsSitePath(link *vault.Link) bool {
	name := link.Name()
	if link.Form != note.Markdown && link.Form != note.Angle {
		return false
	}
	isPage := path.Ext(name) == "" || webPage.MatchString(name)
	return strings.HasSuffix(name, "/") || strings.Contains(name, "?") || strings.HasPrefix(name, "/") && isPage
}

var (
	webPage    = lazy.Regexp(`(?i)\.(?:html?|php|aspx?)$`)
	attachment = lazy.Regexp(`(?i)\.(?:png|jpe?g|gif|webp|avif|svg|bmp|pdf|epub|mp[34]|m4a|wav|mov|webm|` +
		`zip|canvas|base|` +
		`html?|docx?|xlsx?|pptx?|csv|txt|json|ya?ml|py|go|sh)$`)
)

// NamesAttachment reports whether a link asks for a file that is no note.
func NamesAttachment(link *vault.Link) bool { return attachment.MatchString(link.Name()) }

// CouldBePage reports whether a page could be written that a link would then lead to.
func CouldBePage(link *vault.Link) bool {
	name := strings.TrimLeft(link.Name(), "./")
	isPlaceholder := strings.Contains(name, "{{")
	isFit := filename.TrimMD(name) != "" && filename.Unfit(filename.TrimMD(name)+".md") == "" && !filename.Hidden(name)
	return isFit && !isPlaceholder && !IsSitePath(link) && !NamesAttachment(link)
}

// IsClippedAuthor reports whether a link is one of those that Web Clipper makes of a page's authors.
func IsClippedAuthor(e vault.Edge) bool {
	return strings.EqualFold(e.Link.Field, "author") && note.IsURL(e.From.Text("source"))
}
