package check

import (
	"slices"
	"strings"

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
		guess := c.Guess(name)
		if guess.File == nil {
			c.report(atLink(e), "[[%s]] names no file; create it, or mend the link", name)
			continue
		}
		meant := c.NameFor(f.Path, guess.File)
		if guess.Why == vault.GuessedByAlias {
			c.report(atLink(e), "[[%s]] names no file, since a title or alias does not resolve; write [[%s|%s]]",
				name, meant, name)
		} else {
			c.report(atLink(e), "[[%s]] names no file; did you mean [[%s]]?", name, meant)
		}
	}
}

// namesSource reports whether a link is left to the missing-source rule.
func (r *run) namesSource(e vault.Edge) bool {
	_, isFieldChecked := r.sourcesField(e.From)
	return e.Link.Form == note.Citation || isFieldChecked && e.Cites()
}

func brokenAnchor(c *checker, _ *vault.File) {
	for _, e := range c.edges {
		anchor := e.Link.Anchor
		if anchor == "" || !isWritten(e) || e.Link.Form == note.Citation {
			continue
		}
		if !hasKnownAnchors(e.To) || e.To.Outline().HasAnchor(anchor) {
			continue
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
		texts = append(texts, h.Text)
	}
	return spelling.Nearest(strings.ReplaceAll(anchor, "-", " "), texts)
}

func ambiguousLink(c *checker, f *vault.File) {
	for _, e := range c.edges {
		if !e.Ambiguous || !isWritten(e) {
			continue
		}
		_, tied := c.Resolve(f.Path, e.Link.Name())
		var paths []string
		for _, candidate := range tied {
			paths = append(paths, candidate.Path)
		}
		c.report(atLink(e), "[[%s]] fits %s equally; write the path, as in [[%s]]",
			e.Link.Name(), message.List(paths, 3), filename.TrimMD(e.To.Path))
	}
}

func orphan(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || c.isSparse {
		return
	}
	if c.Backlinks(f) == 0 && !notekind.IsHandoffs(c.Snapshot, f.Path) {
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
