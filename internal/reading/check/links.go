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

// written reports whether a link is one that a reader would see and someone could mend.
func written(e vault.Edge) bool { return !e.Link.Quiet && !e.Link.Generated }

func brokenLink(c *checker, f *vault.File) {
	sources, _ := c.Schema.Field("sources")
	for _, e := range c.edges {
		if e.To != nil || !written(e) || e.Link.Form == note.Citation || e.Cites() && f.Place == schema.Wiki && sources.Type == "sources" {
			continue
		}
		name := e.Link.Name()
		switch guess := c.Guess(name); {
		case guess.File == nil:
			c.report(f.Path, e.Link.Line, e.Link.Target, "[[%s]] names no file; create it, or mend the link", name)
		case guess.Why == "alias":
			c.report(f.Path, e.Link.Line, e.Link.Target, "[[%s]] names no file, since a title or alias does not resolve; write [[%s|%s]]",
				name, c.NameFor(f.Path, guess.File), name)
		default:
			c.report(f.Path, e.Link.Line, e.Link.Target, "[[%s]] names no file; did you mean [[%s]]?", name, c.NameFor(f.Path, guess.File))
		}
	}
}

func brokenAnchor(c *checker, f *vault.File) {
	for _, e := range c.edges {
		anchor := e.Link.Anchor
		if anchor == "" || e.To == nil || !written(e) || !e.To.IsNote() || e.To.Place == schema.Log || e.Link.Form == note.Citation ||
			e.To.Absent || e.To.Head().Unreadable.Text != "" || e.To.Note().HasAnchor(anchor) {
			continue
		}
		what, advice := "heading", ""
		if strings.HasPrefix(anchor, "^") {
			what = "block"
		}
		var headings []string
		for _, h := range e.To.Note().Headings[:min(200, len(e.To.Note().Headings))] {
			headings = append(headings, h.Text)
		}
		if nearest, slip := spelling.Nearest(strings.ReplaceAll(anchor, "-", " "), headings); slip {
			advice = "; did you mean #" + nearest + "?"
		}
		c.report(f.Path, e.Link.Line, e.Link.Target+"#"+anchor, "%s has no %s %q%s", e.To.Path, what, anchor, advice)
	}
}

func ambiguousLink(c *checker, f *vault.File) {
	for _, e := range c.edges {
		if !e.Ambiguous || !written(e) {
			continue
		}
		_, tied := c.Resolve(f.Path, e.Link.Name())
		var paths []string
		for _, candidate := range tied {
			paths = append(paths, candidate.Path)
		}
		c.report(f.Path, e.Link.Line, e.Link.Target, "[[%s]] fits %s equally; write the path, as in [[%s]]",
			e.Link.Name(), message.List(paths, 3), filename.TrimMD(e.To.Path))
	}
}

func orphan(c *checker, f *vault.File) {
	if f.Place == schema.Wiki && !c.partial && c.Backlinks(f) == 0 && !notekind.IsHandoffs(c.Snapshot, f.Path) {
		c.report(f.Path, 1, "", "no other note links here; link to it from a related page")
	}
}

var otherNotes = lang.Noun{"other note", "other notes", "другую заметку", "другие заметки", "других заметок"}

func fewLinks(c *checker, f *vault.File) {
	if f.Place != schema.Wiki || f.Head().Unreadable.Text != "" || notekind.IsHandoffs(c.Snapshot, f.Path) {
		return
	}
	var linked []*vault.File
	for _, e := range c.edges {
		if len(linked) < c.Schema.MinLinks && e.Counts() && e.To.IsNote() && !slices.Contains(linked, e.To) {
			linked = append(linked, e.To)
		}
	}
	if len(linked) < c.Schema.MinLinks {
		c.report(f.Path, 1, "", "it links to %s, and the schema asks for %d", message.Count(len(linked), otherNotes), c.Schema.MinLinks)
	}
}

func indexDrift(c *checker) error {
	missing, stale := indexpage.Drift(c.Snapshot)
	for _, f := range missing {
		if !c.workTree().Ignored(f.Path) { // the index is committed, and tells nothing of what is not
			c.report(f.Path, 1, "", "the page is missing from %s; nexus sync adds it", c.Schema.Layout.Index)
		}
	}
	for _, e := range stale {
		c.report(e.From.Path, e.Link.Line, e.Link.Target, "it lists %s, which is gone; nexus sync removes it", e.Link.Name())
	}
	return nil
}
