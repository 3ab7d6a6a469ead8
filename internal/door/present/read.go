package present

import (
	"cmp"
	"fmt"
	"strings"

	"nexus/internal/reading/linkgraph"
	"nexus/internal/service"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/search"
)

// Listing gives each page a line.
func Listing(l service.Listing) Text {
	t := Text{Result: lines(l.Pages, func(p service.Listed) string {
		kind := strings.Trim(p.Type+", "+p.Status, ", ")
		if kind != "" {
			kind = " (" + kind + ")"
		}
		return line("%s", p.Path+kind+" — "+p.Title+after(": ", note.Clip(p.Summary, 160)))
	})}
	if l.Total == 0 {
		t.remark("No page matches.")
	} else if len(l.Pages) < l.Total {
		t.remark("Showing %d of %d. Narrow it with a filter, or raise the limit.", len(l.Pages), l.Total)
	}
	return t
}

// Links lists a file's neighbours.
func Links(l service.Links) Text {
	var t Text
	t.line("%s", l.Path)
	if p := l.Provenance; p != nil {
		t.line("ingested %s", p.Ingested+after(" from ", p.Origin))
	}
	in := "links in"
	if l.Provenance != nil {
		in = "cited by"
	}
	const most = 100
	for _, part := range []struct {
		title string
		items []service.Linked
	}{{"links out", l.Out}, {in, l.In}, {"sources", l.Sources}} {
		t.line("%s (%d)", part.title, len(part.items))
		t.Result += lines(part.items[:min(most, len(part.items))], func(item service.Linked) string {
			if item.Missing {
				return line("  %s (missing)", item.Path)
			}
			return line("  %s", item.Path+after(", ingested ", item.Ingested)+after(" from ", item.Origin))
		})
		if len(part.items) > most {
			t.line("  … and %d more; --json lists all", len(part.items)-most)
		}
	}
	if len(l.Broken) > 0 {
		t.line("broken: %s", message.List(l.Broken, maxListed).String())
	}
	return t
}

// Graph names the hubs and the orphans.
func Graph(g linkgraph.Graph) string {
	text := line("%s, %s", message.Count(len(g.Nodes), lang.Notes), message.Count(len(g.Edges), lang.Links))
	if len(g.Hubs) > 0 {
		text += "hubs\n" + lines(g.Hubs, func(path string) string { return line("  %s (%d in)", path, g.Node(path).In) })
	}
	text += line("orphans (%d)", len(g.Orphans))
	text += lines(g.Orphans[:min(len(g.Orphans), maxListed)], func(path string) string { return line("  %s", path) })
	if more := len(g.Orphans) - maxListed; more > 0 {
		text += line("  … and %d more; --json lists all", more)
	}
	return text
}

// History gives each entry a line, and its files another.
func History(h service.History) Text {
	t := Text{Result: lines(h.Entries, func(e service.Logged) string {
		text := line("%s %s %s %s: %s", e.Time.Format("2006-01-02 15:04"), cmp.Or(e.ID, "-"),
			cmp.Or(e.Agent, "-")+after(" → ", e.For), e.Action, note.Clip(e.Message, 300))
		var paths []string
		for _, c := range e.Changes {
			if c.Asked() && !strings.Contains(e.Message, c.Path) {
				paths = append(paths, c.Path)
			}
		}
		if len(paths) > 0 {
			text += line("    %s", message.List(paths, 3).String())
		}
		return text
	})}
	if len(h.Entries) == 0 {
		t.remark("No entry matches.")
	} else if h.More {
		t.remark("There are earlier entries. Raise the limit, or give a date.")
	}
	return t
}

// Entry prints one entry as the log has it, and its diff.
func Entry(h service.History) Text {
	if e := h.Entries[0]; e.Foreign {
		return History(h)
	}
	return Text{Result: strings.TrimSpace((*logfile.Entry).Format(&h.Entries[0].Entry)) + "\n" + after("\n", h.Diff)}
}

// Search gives each result the address to read, and its snippet.
func Search(a search.Answer) Text {
	t := Text{Result: lines(a.Results, func(r search.Result) string {
		text := line("%s", fmt.Sprintf("%s%s (line %d) — %s", r.Path, after("#", r.Heading), r.Line, r.Title))
		if r.Snippet != "" {
			text += line("    %s", r.Snippet)
		}
		return text
	})}
	for _, c := range a.Corrections {
		t.remark("No note has %q; searched for %q.", c.From, c.To)
	}
	if len(a.Results) == 0 {
		t.remark("No note matches.")
	}
	return t
}
