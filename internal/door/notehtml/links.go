package notehtml

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/vault"
)

// PageURL is where the dashboard shows a file.
func PageURL(file string) string { return (&url.URL{Path: "/page/" + file}).EscapedPath() }

// FileURL is where it serves the file's bytes.
func FileURL(file string) string { return (&url.URL{Path: "/file/" + file}).EscapedPath() }

// AnchorURL leads to a heading or a block, or with no anchor to the page.
func AnchorURL(file, anchor string) string {
	if anchor == "" {
		return PageURL(file)
	}
	return PageURL(file) + "?at=" + url.QueryEscape(anchor) + "#" + SpotID
}

// pictures are shown in a page. An SVG's scripts do not run in an img element.
var pictures = map[string]string{
	".png":  "image/png",
	".jpg":  "image/jpeg",
	".jpeg": "image/jpeg",
	".gif":  "image/gif",
	".bmp":  "image/bmp",
	".webp": "image/webp",
	".avif": "image/avif",
	".svg":  "image/svg+xml",
}

// PictureType returns a file's media type, or "" if it is no picture.
func PictureType(file string) string { return pictures[strings.ToLower(path.Ext(file))] }

// reference is a link or an embed, as a note has it.
type reference struct {
	name, anchor string
	// label is HTML. That of an embed has no tags, and may end in a picture's size.
	label   string
	isEmbed bool
	// isInLink is set for a picture that is itself the label of a link.
	isInLink bool
}

func (m *markdown) wikilink(n ast.Node, _ []byte) string {
	link := n.(*wikilink)
	label := withFormulas(link.Label)
	if link.isEmbed {
		label = html.EscapeString(link.Label)
	}
	return m.internal(reference{
		name: strings.TrimSpace(link.Name), anchor: strings.TrimSpace(link.Anchor),
		label: label, isEmbed: link.isEmbed, isInLink: isInLink(n),
	})
}

func (m *markdown) link(n ast.Node, source []byte) string {
	return m.target(unescaped(n.(*ast.Link).Destination), reference{label: m.contentOf(n, source)})
}

func (m *markdown) image(n ast.Node, source []byte) string {
	picture := reference{label: m.escaped(m.wordsOf(n, source)), isEmbed: true, isInLink: isInLink(n)}
	return m.target(unescaped(n.(*ast.Image).Destination), picture)
}

func (m *markdown) autoLink(n ast.Node, source []byte) string {
	link := n.(*ast.AutoLink)
	address := m.unmasked(string(link.URL(source)))
	if link.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(address, "mailto:") {
		address = "mailto:" + address
	}
	return external(address, reference{label: m.escaped(string(link.Label(source))), isInLink: isInLink(n)})
}

func isInLink(n ast.Node) bool {
	outer := n.Parent()
	return outer != nil && (outer.Kind() == ast.KindLink || isInLink(outer))
}

// target renders a reference in Markdown's own form.
func (m *markdown) target(destination string, r reference) string {
	destination = m.unmasked(destination)
	if note.IsURL(destination) || strings.HasPrefix(destination, "//") {
		if r.isEmbed { // which is a link too, since nothing is loaded from outside
			r.label, _ = withoutSize(r.label)
		}
		return external(destination, r)
	}
	name, anchor, _ := strings.Cut(destination, "#")
	r.name, r.anchor = decoded(name), decoded(anchor)
	return m.internal(r)
}

func decoded(written string) string {
	plain, _ := url.PathUnescape(written) // a stray % leaves it as it is written
	return cmp.Or(plain, written)
}

var safeSchemes = []string{"http", "https", "mailto"}

func external(address string, r reference) string {
	label := cmp.Or(r.label, html.EscapeString(address))
	if to, err := url.Parse(address); err != nil || !slices.Contains(safeSchemes, to.Scheme) || r.isInLink {
		return label
	}
	const link = `<a class="external" href="%s" rel="noreferrer noopener">%s</a>`
	return fmt.Sprintf(link, html.EscapeString(address), label)
}

var pictureSize = lazy.Regexp(`(?:^|\|)\s*(\d{1,4})(?:x(\d{1,4}))?\s*$`)

// withoutSize takes "|300" or "|300x200" off a picture's label, and returns that as attributes.
func withoutSize(label string) (rest, attributes string) {
	size := pictureSize.FindStringSubmatch(label)
	if size == nil {
		return label, ""
	}
	attributes = ` width="` + size[1] + `"`
	if size[2] != "" {
		attributes += ` height="` + size[2] + `"`
	}
	return strings.TrimSuffix(label, size[0]), attributes
}

// maxDepth is how many embeds may stand within each other.
const maxDepth = 2

func (m *markdown) internal(r reference) string {
	f := m.snap.File(m.path)
	if r.name != "" {
		f, _ = m.snap.Resolve(m.path, r.name)
	}
	size := ""
	if r.isEmbed {
		r.label, size = withoutSize(r.label)
	}
	place := strings.TrimPrefix(r.name+"#"+r.anchor, "#")
	label := cmp.Or(r.label, html.EscapeString(strings.ReplaceAll(strings.TrimSuffix(place, "#"), "#", " > ")))
	switch {
	case f == nil || f.Rev == "":
		return `<span class="broken">` + label + `</span>`
	case r.isEmbed && PictureType(f.Path) != "":
		return fmt.Sprintf(`<img src="%s" alt="%s"%s>`, html.EscapeString(FileURL(f.Path)), label, size)
	case r.isInLink:
		return label
	case !f.IsNote():
		r.anchor = ""
	case r.anchor != "" && !f.Outline().HasAnchor(r.anchor):
		return fmt.Sprintf(`<a class="broken" href="%s">%s</a>`, html.EscapeString(AnchorURL(f.Path, r.anchor)), label)
	}
	link := fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(AnchorURL(f.Path, r.anchor)), label)
	if r.isEmbed && f.IsNote() && m.depth < maxDepth && m.page.embeds > 0 {
		return m.embedded(f, r.anchor, link)
	}
	return link
}

// embedded renders a note or a section under the link to it. One that cannot be read stays a link.
func (m *markdown) embedded(f *vault.File, anchor, link string) string {
	whole, err := f.Read()
	data := whole
	if err == nil && anchor != "" {
		data, err = note.Embedded(whole, anchor)
		_, definitions := note.Transplant(string(data), whole, nil)
		data = slices.Concat([]byte("\n"), data, []byte("\n\n"+definitions))
	}
	if err != nil {
		return link
	}
	m.page.embeds--
	inner := newMarkdown(m.snap, f.Path, m.page)
	inner.depth = m.depth + 1
	return `<aside class="embed"><p class="embed-source">` + link + `</p>` + inner.fragment(data) + `</aside>`
}
