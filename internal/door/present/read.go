package present

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/reading/history"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/reading/page"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/period"
	"nexus/search"
)

// Page prints a file as it is, and its rev as a remark.
func Page(p page.Page) Text {
	t := Verbatim(p.Content)
	t.Remarks.line("rev %s", p.Rev)
	return t
}

// NamedPage is Page for a reader who may have many answers in view.
func NamedPage(p page.Page) Text {
	t := Verbatim(p.Content)
	t.Remarks.line("rev %s of %s", p.Rev, p.Path)
	return t
}

// Listing gives each page a line.
func Listing(l page.Listing) (t Text) {
	for _, p := range l.Pages {
		kind := strings.Trim(p.Type+", "+p.Status, ", ")
		if kind != "" {
			kind = " (" + kind + ")"
		}
		t.Result.line("%s", p.Path+kind+" — "+p.Title+after(": ", note.Clip(p.Summary, 160)))
	}
	if l.Total == 0 {
		t.Remarks.line("No page matches.")
	} else if len(l.Pages) < l.Total {
		t.Remarks.line("Showing %d of %d. Narrow it with a filter, or raise the limit.", len(l.Pages), l.Total)
	}
	return t
}

// Links lists a file's neighbours.
func Links(l linkgraph.Links) (t Text) {
	t.Result.line("%s", l.Path)
	in := "links in"
	if p := l.Provenance; p != nil {
		t.Result.line("ingested %s", p.Ingested+after(" from ", p.Origin))
		in = "cited by"
	}
	t.Result.linked("links out", l.Out)
	t.Result.linked(in, l.In)
	t.Result.linked("sources", l.Sources)
	if len(l.Broken) > 0 {
		t.Result.line("broken: %s", message.List(l.Broken, maxListed))
	}
	if l.Unreadable != "" {
		t.Remarks.line("Its own links were not looked at: %s", l.Unreadable)
	}
	return t
}

func (p *Passage) linked(title string, items []linkgraph.Linked) {
	p.line("%s (%d)", title, len(items))
	shown, more := first(items, 100)
	for _, item := range shown {
		if item.Missing {
			p.line("  %s (missing)", item.Path)
		} else {
			p.line("  %s", item.Path+after(", ingested ", item.Ingested)+after(" from ", item.Origin))
		}
	}
	if more > 0 {
		p.line("  … and %d more%s", more, jsonListsAll)
	}
}

// Graph names the hubs and the orphans.
func Graph(g linkgraph.Graph) (t Text) {
	t.Result.line("%s, %s", message.Count(len(g.Nodes), lang.Notes), message.Count(len(g.Edges), lang.Links))
	if len(g.Hubs) > 0 {
		t.Result.line("hubs")
	}
	for _, path := range g.Hubs {
		t.Result.line("  %s (%d in)", path, g.Node(path).In)
	}
	t.Result.line("orphans (%d)", len(g.Orphans))
	shown, more := first(g.Orphans, maxListed)
	for _, path := range shown {
		t.Result.line("  %s", path)
	}
	if more > 0 {
		t.Result.line("  … and %d more%s", more, jsonListsAll)
	}
	return t
}

// History gives each entry a line, and its files another.
func History(h history.History) (t Text) {
	for _, e := range h.Entries {
		who := cmp.Or(e.Agent, "-") + after(" → ", e.For)
		when := e.Time.Format(moment.Minute)
		t.Result.line("%s %s %s %s: %s", when, cmp.Or(e.ID, "-"), who, e.Action, note.Clip(e.Message, 300))
		var paths []string
		for _, c := range e.Changes {
			if c.Asked() && !strings.Contains(e.Message, c.Path) {
				paths = append(paths, c.Path)
			}
		}
		if len(paths) > 0 {
			t.Result.line("    %s", message.List(paths, 3))
		}
	}
	if len(h.Entries) == 0 {
		t.Remarks.line("No entry matches.")
	} else if h.More {
		t.Remarks.line("There are earlier entries. Raise the limit, or give a date.")
	}
	return t
}

// Entry prints one entry as the log has it, and its diff.
func Entry(h history.History) Text {
	e := h.Entries[0]
	if e.Foreign {
		return History(h)
	}
	return Verbatim(strings.TrimSpace(e.Format()) + "\n" + after("\n", h.Diff))
}

// Search gives each result the address to read, and its snippet.
func Search(a search.Answer) (t Text) {
	for _, r := range a.Results {
		t.Result.line("%s%s (line %d) — %s [%s]", r.Path, after("#", r.Heading), r.Line, r.Title, lifeOf(r))
		if r.Snippet != "" {
			t.Result.line("    %s", r.Snippet)
		}
	}
	for _, c := range a.Corrections {
		t.Remarks.line("No note has %q; searched for %q.", c.From, c.To)
	}
	if len(a.Results) == 0 {
		t.Remarks.line("No note matches.")
	}
	if len(a.Also) > 0 {
		t.Remarks.line("Also searched for %s.", otherWords(a.Also))
	}
	t.tellOfPeriod((*period.Period)(a.Period))
	t.tellOfModel(a.Pending, a.Fallback)
	return t
}

// otherWords gives "queue as очередь; job as задача, работа".
func otherWords(all []search.Also) string {
	var asked, groups []string
	for _, also := range all {
		if i := slices.Index(asked, also.Word); i >= 0 {
			groups[i] += ", " + also.As
		} else {
			asked = append(asked, also.Word)
			groups = append(groups, also.Word+" as "+also.As)
		}
	}
	return strings.Join(groups, "; ")
}

// lifeOf gives a result's date, and what has become of it.
func lifeOf(r search.Result) string {
	status := r.Status
	if r.ReplacedBy != "" {
		status += " → " + r.ReplacedBy
	}
	status += after(" by its author ", r.SelfAcceptedBy)
	return r.Date + after(", ", status) + after(", record ", r.ID) + after(", entry ", r.Entry)
}
