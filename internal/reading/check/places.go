package check

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// WarnOfLostPlaces is the guard that names what an edit leaves pointing at
// nothing, or at other text: links to its headings and blocks, and its own footnotes.
func WarnOfLostPlaces(p *change.Plan) error {
	edits := map[*vault.File]placeEdit{}
	for _, s := range p.Steps() {
		origin := p.Origin(s)
		was, is := p.Before.File(origin.Path), p.After.File(s.Path)
		if was == nil || is == nil || !is.IsNote() || s.Role == change.Generated || bytes.Equal(origin.Old, s.New) {
			continue
		}
		if lost := note.LostDefinitions(origin.Old, s.New); len(lost) > 0 {
			p.Warn("broken-anchor", s.Path,
				"the footnote or link definition of %s is gone, and the text still refers to it",
				message.List(lost, 5))
		}
		if repeated := note.RepeatedDefinitions(origin.Old, s.New); len(repeated) > 0 {
			p.Warn("broken-anchor", s.Path,
				"%s is now defined twice, and only one counts; give the new one another label",
				message.List(repeated, 5))
		}
		if !keepsPlaces(was.Note(), is.Note()) {
			edits[is] = placeEdit{was: was.Note(), is: is.Note(), oldText: origin.Old, newText: s.New}
		}
	}
	if len(edits) > 0 {
		warnOfLinksInto(p, edits)
	}
	return nil
}

// keepsPlaces reports whether an edit has at most added headings at the end, and blocks.
func keepsPlaces(was, is *note.Note) bool {
	isSame := func(a, b note.Heading) bool { return a.Level == b.Level && a.Text == b.Text }
	keepsHeadings := slices.EqualFunc(was.Headings, is.Headings[:min(len(was.Headings), len(is.Headings))], isSame)
	return keepsHeadings && slices.Equal(was.Blocks, is.Blocks[:min(len(was.Blocks), len(is.Blocks))])
}

// placeEdit is a note before and after a change to its headings or blocks.
type placeEdit struct {
	was, is          *note.Note
	oldText, newText []byte
}

// loses reports whether an anchor led to a place that it no longer leads to.
func (e placeEdit) loses(anchor string) bool {
	if !e.was.HasAnchor(anchor) || !e.is.HasAnchor(anchor) {
		return e.was.HasAnchor(anchor)
	}
	_, wasOnly := e.was.OnlyHeading(anchor)
	if _, isOnly := e.is.OnlyHeading(anchor); isOnly == nil || wasOnly != nil {
		return false
	}
	// It has a twin now, which takes the link if it comes first.
	old, _, _ := note.Section(e.oldText, anchor)
	found, _, _ := note.Section(e.newText, anchor)
	return !bytes.HasPrefix(found, bytes.TrimSpace(old)) && bytes.Contains(e.newText, bytes.TrimSpace(old))
}

func warnOfLinksInto(p *change.Plan, edits map[*vault.File]placeEdit) {
	type loss struct {
		links            int
		anchors, linking []string
	}
	losses := map[*vault.File]*loss{}
	for _, from := range p.After.Files() {
		for _, link := range from.Note().Links {
			if link.Anchor == "" || link.Generated {
				continue
			}
			to, _ := p.After.Resolve(from.Path, link.Name())
			edit, isEdited := edits[to]
			if !isEdited || to == from || !edit.loses(link.Anchor) { // its own links are among its findings
				continue
			}
			if !hadAnchor(p.Before.File(p.OriginOf(from.Path)), link.Anchor) { // so it was written for the new text
				continue
			}
			if losses[to] == nil {
				losses[to] = &loss{}
			}
			losses[to].links++
			losses[to].anchors = appendNew(losses[to].anchors, "#"+link.Anchor)
			losses[to].linking = appendNew(losses[to].linking, from.Path)
		}
	}
	for _, f := range p.After.Files() {
		if l := losses[f]; l != nil {
			rename := message.Verb("mv").On("page", "'PAGE#Old'").On("to", "'PAGE#New'")
			p.Warn("broken-anchor", f.Path, "this breaks %s to %s, in %s; %s renames a heading with its links",
				message.Count(l.links, lang.Links), strings.Join(l.anchors[:min(len(l.anchors), 5)], ", "),
				message.List(l.linking, 10), rename)
		}
	}
}

func hadAnchor(f *vault.File, anchor string) bool {
	return f != nil && slices.ContainsFunc(f.Note().Links, func(link note.Link) bool { return link.Anchor == anchor })
}

func appendNew(items []string, item string) []string {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
