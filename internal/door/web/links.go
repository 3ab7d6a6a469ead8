package web

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"slices"

	"nexus/internal/text/note"
	"nexus/vault"
)

// reference is a link or an embed, as a note has it.
type reference struct {
	name, anchor, label string
	embed               bool
}

// maxDepth is how many embeds may stand within each other.
const maxDepth = 2

// target renders a reference in Markdown's own form.
func (m markdown) target(destination string, r reference) string {
	to, err := url.Parse(destination)
	if err != nil || to.Scheme != "" || to.Host != "" { // a picture too, since nothing is loaded from outside
		return external(destination, cmp.Or(r.label, destination))
	}
	r.name, r.anchor = to.Path, to.Fragment
	r.label = cmp.Or(r.label, to.Path)
	return m.internal(r)
}

var safeSchemes = []string{"http", "https", "mailto"}

func external(address, label string) string {
	label = html.EscapeString(label)
	if to, err := url.Parse(address); err != nil || !slices.Contains(safeSchemes, to.Scheme) {
		return label
	}
	const link = `<a class="external" href="%s" rel="noreferrer noopener">%s</a>`
	return fmt.Sprintf(link, html.EscapeString(address), label)
}

func (m markdown) internal(r reference) string {
	label := html.EscapeString(r.label)
	f := m.snap.File(m.path)
	if r.name != "" {
		f, _ = m.snap.Resolve(m.path, r.name)
	}
	if f == nil || f.Rev == "" {
		return `<span class="broken">` + label + `</span>`
	}
	if r.embed && pictureType(f.Path) != "" {
		return fmt.Sprintf(`<img src="%s" alt="%s" loading="lazy">`, html.EscapeString(fileURL(f.Path)), label)
	}
	link := fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(pageURL(f.Path)+fragment(r.anchor)), label)
	if r.embed && f.IsNote() && m.depth < maxDepth && *m.embeds > 0 {
		return m.embedded(f, r.anchor, link)
	}
	return link
}

// embedded renders a note or a section under the link to it. One that cannot be read stays a link.
func (m markdown) embedded(f *vault.File, anchor, link string) string {
	data, err := f.Read()
	if err == nil && anchor != "" {
		data, _, err = note.Section(data, anchor)
	}
	if err != nil {
		return link
	}
	*m.embeds--
	inner := markdown{snap: m.snap, path: f.Path, embeds: m.embeds, depth: m.depth + 1}
	return `<aside class="embed"><p class="embed-source">` + link + `</p>` + string(inner.render(data)) + `</aside>`
}
