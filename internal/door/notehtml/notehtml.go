// Package notehtml shows a note as Obsidian does. A note is untrusted text: every piece of it goes through an escape,
// and every link through one check of its address.
package notehtml

import (
	"bytes"
	"html"
	"html/template"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// How much of a note is rendered, and how many notes one may embed in all.
const maxRendered, maxEmbeds = 1 << 20, 20

// Page is a file as it is shown. If a spot was asked for and IsMarked, one of its parts has the element SpotID.
type Page struct {
	// Excerpt has the spot's lines as they are written, where they are ones that a reader does not see.
	Excerpt, Properties, Body template.HTML
	// IsTitled is set when the body starts with a heading of the first level.
	IsTitled bool
	// IsCut is set for a file that is too long to show whole, of which Body has the lines around the spot.
	IsCut    bool
	IsMarked bool
}

// Render returns a note with its properties, or another file of text as it is written.
func Render(snap *vault.Snapshot, file string, data []byte, spot Spot) (page Page) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	spot = spot.onWords(data)
	var excerpt, properties, body string
	if filename.IsNote(file) && isRenderable(data) {
		m := newMarkdown(snap, file, &budget{embeds: maxEmbeds})
		m.headingIDs = map[string]bool{}
		properties, body = m.properties(data, spot), m.render(data, spot)
	} else {
		body, page.IsCut = asWritten(data, spot, maxRendered)
	}
	if spot.Line > 0 && !strings.Contains(properties+body, spotMark) {
		excerpt, _ = asWritten(data, spot, 0)
	}
	for _, part := range []*string{&excerpt, &properties, &body} {
		if !page.IsMarked && strings.Contains(*part, spotMark) {
			*part, page.IsMarked = spot.pinpoint(*part), true
		}
	}
	page.Excerpt, page.Properties, page.Body = template.HTML(excerpt), template.HTML(properties), template.HTML(body)
	page.IsTitled = strings.HasPrefix(body, "<h1")
	return page
}

// Fragment returns some Markdown that stands in a file, with no properties and no ids for its headings.
func Fragment(snap *vault.Snapshot, file, text string) template.HTML {
	return template.HTML(newMarkdown(snap, file, &budget{embeds: maxEmbeds}).fragment([]byte(text)))
}

func (m *markdown) fragment(data []byte) string {
	if !isRenderable(data) {
		written, _ := asWritten(data, Spot{}, maxRendered)
		return written
	}
	return m.render(data, Spot{})
}

func isRenderable(data []byte) bool {
	return len(data) <= maxRendered && note.Parse(data).Unreadable.Text == ""
}

// asWritten returns the spot's lines, with up to some bytes of those around them.
func asWritten(data []byte, spot Spot, around int) (markup string, isCut bool) {
	from, to := spot.rangeIn(data)
	to = min(to, from+maxRendered)
	start, end := 0, len(data)
	if len(data) > around {
		start, end = max(0, from-around/2), min(len(data), to+around/2)
	}
	escaped := func(text []byte) string { return html.EscapeString(strings.ToValidUTF8(string(text), "\uFFFD")) }
	markup = escaped(data[from:to])
	if from < to {
		markup = spotMark + markup + "</mark>"
	}
	return `<pre class="written">` + escaped(data[start:from]) + markup + escaped(data[to:end]) + "</pre>",
		end-start < len(data)
}
