package check

import (
	"slices"
	"strings"

	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/spelling"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// isWritten reports whether a link is one that a reader would see and someone could mend.
func isWritten(e vault.Edge) bool { return !e.Link.Quiet && !e.Link.Generated }

func brokenLink(c *checker, f *vault.File) {
	for _, e := range c.edges {
		if e.To != nil || !isWritten(e) || c.namesSource(e) {
			continue
		}
		name := e.Link.Name()
		switch guess := c.GuessFrom(f.Path, name); {
		case notekind.IsSitePath(e.Link) && (guess.File == nil || guess.Why == vault.GuessedByTypo):
			c.report(atLink(e), "%q is a path on some site, and names no file; write the whole URL", name)
		case guess.Why == vault.GuessedByAlias:
			c.report(atLink(e), "[[%s]] names no file, since a title or alias does not resolve; write [[%s|%s]]",
				name, c.NameFor(f.Path, guess.File), name)
		case guess.File != nil:
			c.report(atLink(e), "[[%s]] names no file; did you mean [[%s]]?", name, c.NameFor(f.Path, guess.File))
		case notekind.IsClippedAuthor(e):
		case notekind.CouldBePage(e.Link):
			c.report(atLink(e), "[[%s]] names no file; create it, or mend the link", name)
		case notekind.NamesAttachment(e.Link):
			c.report(atLink(e), "[[%s]] names no file; put it into the vault, or take the link out", name)
		default:
			c.report(atLink(e), "[[%s]] names no file, and none can have that name; mend the link", name)
		}
	}
}

// namesSource reports whether a link is left to the missing-source rule.
func (r *run) namesSource(e vault.Edge) bool {
	_, isFieldChecked := r.sourcesField(e.From)
	return e.Link.Form == note.Citation || isFieldChecked && e.Cites()
}

func brokenAnchor(c *checker, f *vault.File) {
	for _, e := range c.edges {
		anchor := e.Link.Anchor
		if anchor == "" || !isWritten(e) || e.Link.Form == note.Citation {
			continue
		}
		if !hasKnownAnchors(e.To) || e.To.Outline().HasAnchor(anchor) {
			continue
		}
		if twin := c.Meant(f.Path, e.Link.Name()); twin != e.To && hasKnownAnchors(twin) {
			if twin.Outline().HasAnchor(anchor) { // which is left to the ambiguous-link rule
				continue
			}
			e.To = twin
		}
		at := atLink(e).about(e.Link.Target + "#" + anchor)
		if nearest, isSlip := nearestHeading(e.To, anchor); isSlip {
			c.report(at, "%s; did you mean #%s?", lackOfAnchor(e), nearest)
		} else {
			c.report(at, "%s", lackOfAnchor(e))
		}
	}
}

func hasKnownAnchors(f *vault.File) bool {
	if f == nil || !f.IsNote() {
		return false
	}
	return f.Place != schema.Log && !f.Absent && f.Head().Unreadable.Text == ""
}

func lackOfAnchor(e vault.Edge) message.Message {
	if strings.HasPrefix(e.Link.Anchor, "^") {
		return message.New("%s has no block %q", e.To.Path, e.Link.Anchor)
	}
	return message.New("%s has no heading %q", e.To.Path, e.Link.Anchor)
}

func nearestHeading(f *vault.File, anchor string) (nearest string, isSlip bool) {
	const maxCompared = 200
	headings := f.Outline().Headings
	var texts []string
	for _, h := range headings[:min(maxCompared, len(headings))] {
		texts = append(texts, note.Linkable(strings.ReplaceAll(h.Text, "*", " ")))
	}
	return spelling.Nearest(strings.ReplaceAll(anchor, "-", " "), texts)
}

func orphan(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || c.isSparse || c.Backlinks(f) > 0 || notekind.IsHandoffs(c.Snapshot, f.Path) {
		return
	}
	switch {
	case !life.Of(f.Status()).Holds(), c.isMeantByLinks(f):
	case len(c.Namesakes(f.Path)) > 1:
		c.report(atTop(f.Path), "no other note links here; link to it from a related page, as [[%s]]",
			filename.TrimMD(f.Path))
	default:
		c.report(atTop(f.Path), "no other note links here; link to it from a related page")
	}
}

var otherNotes = lang.Noun{"other note", "other notes", "другую заметку", "другие заметки", "других заметок"}

func fewLinks(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || f.Head().Unreadable.Text != "" || notekind.IsHandoffs(c.Snapshot, f.Path) {
		return
	}
	enough := c.Schema.MinLinks
	var linked []*vault.File
	for _, e := range c.edges {
		if len(linked) >= enough {
			break
		}
		if e.Counts() && e.To.IsNote() && !slices.Contains(linked, e.To) {
			linked = append(linked, e.To)
		}
	}
	if len(linked) < enough {
		count := message.Count(len(linked), otherNotes)
		c.report(atTop(f.Path), "it links to %s, and the schema asks for %d", count, enough)
	}
}

func indexDrift(c *checker) error {
	sync := message.Verb("sync")
	missing, stale := indexpage.Drift(c.Snapshot)
	for _, f := range missing {
		if !c.workTree().Ignored(f.Path) { // the index is committed, and tells nothing of what is not
			c.report(atTop(f.Path), "the page is missing from %s; %s adds it", c.Schema.Layout.Index, sync)
		}
	}
	for _, e := range stale {
		c.report(atLink(e), "it lists %s, which is gone; %s removes it", e.Link.Name(), sync)
	}
	return nil
}
