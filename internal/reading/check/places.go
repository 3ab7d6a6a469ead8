package check

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/storage/action"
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

// keepsPlaces reports whether an edit has at most added headings at the end, and blocks with ids of their own.
func keepsPlaces(was, is *note.Note) bool {
	isSame := func(a, b note.Heading) bool { return a.Level == b.Level && a.Text == b.Text }
	keepsHeadings := slices.EqualFunc(was.Headings, is.Headings[:min(len(was.Headings), len(is.Headings))], isSame)
	kept := min(len(was.Blocks), len(is.Blocks))
	isRepeat := func(id string) bool { return was.HasAnchor("^" + id) }
	keepsBlocks := slices.Equal(was.Blocks, is.Blocks[:kept]) && !slices.ContainsFunc(is.Blocks[kept:], isRepeat)
	return keepsHeadings && keepsBlocks
}

// placeEdit is a note before and after a change to its headings or blocks.
type placeEdit struct {
	was, is          *note.Note
	oldText, newText []byte
}

// loses reports whether an anchor led to a place that it no longer leads to.
func (e placeEdit) loses(anchor string) bool {
	before, after := note.CountPlaces(e.was, anchor), note.CountPlaces(e.is, anchor)
	switch {
	case before == 0, after == before:
		return false
	case after == 0:
		return true
	case strings.HasPrefix(anchor, "^"):
		return after > before
	}
	old, _, _ := note.Section(e.oldText, anchor)
	found, _, _ := note.Section(e.newText, anchor)
	old = bytes.TrimSpace(old)
	if bytes.HasPrefix(found, old) {
		return false
	}
	if after > before { // a new twin takes the link if it comes first
		return bytes.Contains(e.newText, old)
	}
	return isMostlyFromElsewhere(found, old, e.oldText) // and an old one if the first is gone
}

// isMostlyFromElsewhere reports whether more of a section's words stood elsewhere in a note than in an old section.
func isMostlyFromElsewhere(section, old, whole []byte) bool {
	weights := map[string]int{}
	for word := range strings.FieldsSeq(string(whole)) {
		weights[word] = 1
	}
	for word := range strings.FieldsSeq(string(old)) {
		weights[word] = -1
	}
	_, text, _ := strings.Cut(string(section), "\n")
	balance := 0
	for word := range strings.FieldsSeq(text) {
		balance += weights[word]
	}
	return balance > 0
}

// loss has the links into one note that lose their places.
type loss struct {
	links            int
	anchors, linking []string
}

func (l *loss) warn(p *change.Plan, f *vault.File) {
	links, anchors := message.Count(l.links, lang.Links), strings.Join(l.anchors[:min(len(l.anchors), 5)], ", ")
	if p.Action == action.Move { // which has mended all that it may
		p.Warn("broken-anchor", f.Path, "this breaks %s to %s, in %s", links, anchors, message.List(l.linking, 10))
		return
	}
	rename := message.Verb("mv").On("page", "'PAGE#Old'").On("to", "'PAGE#New'")
	p.Warn("broken-anchor", f.Path, "this breaks %s to %s, in %s; %s renames a heading with its links",
		links, anchors, message.List(l.linking, 10), rename)
}

func warnOfLinksInto(p *change.Plan, edits map[*vault.File]placeEdit) {
	losses := map[*vault.File]*loss{}
	for _, from := range p.After.Files() {
		for i, link := range from.Note().Links {
			if link.Anchor == "" || link.Generated {
				continue
			}
			to, _ := p.After.Resolve(from.Path, link.Name())
			edit, isEdited := edits[to]
			if !isEdited || to == from || !edit.loses(link.Anchor) { // its own links are among its findings
				continue
			}
			if !hadAnchor(p.Before.File(p.OriginOf(from.Path)), from, i) { // so it was written for the new text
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
			l.warn(p, f)
		}
	}
}

// hadAnchor reports whether a file's link i had its anchor before. Where links came or went, any link may have had it.
func hadAnchor(was, is *vault.File, i int) bool {
	if was == nil {
		return false
	}
	olds, links := was.Note().Links, is.Note().Links
	if len(olds) == len(links) {
		olds = olds[i : i+1]
	}
	return slices.ContainsFunc(olds, func(old note.Link) bool { return old.Anchor == links[i].Anchor })
}

func appendNew(items []string, item string) []string {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
