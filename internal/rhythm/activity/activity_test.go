package activity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nexus/internal/change"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/handoff"
	"nexus/internal/rhythm/activity"
	"nexus/internal/storage/logfile"
	"nexus/vault"
)

type entries = []*vault.Entry

func created(path string) logfile.Change { return logfile.Change{Kind: logfile.Created, Path: path} }
func changed(path string) logfile.Change { return logfile.Change{Kind: logfile.Changed, Path: path} }
func removed(path string) logfile.Change { return logfile.Change{Kind: logfile.Removed, Path: path} }

func moved(from, to string) logfile.Change {
	return logfile.Change{Kind: logfile.Moved, From: from, Path: to}
}

// edit returns an entry with no reason, by an agent that may be written "name@project".
func edit(agent string, changes ...logfile.Change) *vault.Entry {
	name, project, _ := strings.Cut(agent, "@")
	message := change.Describe(changes)
	return &vault.Entry{Agent: name, Project: project, Action: "edit", Message: message, Changes: changes}
}

func as(action string, e *vault.Entry) *vault.Entry {
	e.Action = action
	return e
}

func because(reason string, e *vault.Entry) *vault.Entry {
	e.Message = reason
	return e
}

func TestWhatIsWork(t *testing.T) {
	t.Parallel()
	v := testvault.English(t).Snapshot().Vault
	for _, c := range []struct {
		name   string
		entry  *vault.Entry
		isWork bool
		growth int
	}{
		{"a new page", edit("codex", created("wiki/a.md")), true, 1},
		{"an edit in Obsidian", edit("external", changed("wiki/a.md")), true, 0},
		{"a removed page", edit("codex", removed("wiki/a.md")), true, -1},
		{"a move within the wiki", edit("codex", moved("wiki/a.md", "wiki/b.md")), true, 0},
		{"a move into it", edit("codex", moved("ops/a.md", "wiki/a.md")), true, 1},
		{"a move out of it", edit("codex", moved("wiki/a.md", "ops/a.md")), true, -1},
		{"a picture", edit("codex", created("wiki/a.png")), true, 0},
		{"a message", as("say", edit("codex")), true, 0},
		{"another tool's entry", &vault.Entry{Foreign: true}, true, 0},
		{"a policy changed through Nexus", edit("owner", changed(".agents/codex.md")), true, 0},
		{"a policy changed outside", edit("external", changed(".agents/codex.md")), false, 0},
		{"Obsidian's settings", edit("external", changed(".obsidian/app.json")), false, 0},
		{"Nexus's own bookkeeping", edit("nexus", changed("wiki/a.md")), false, 0},
		{"a ticked box", edit("external", changed("plans/2026-03-02.md")), false, 0},
		{"a mended link", edit("codex", logfile.Change{Kind: logfile.Mended, Path: "wiki/a.md"}), false, 0},
		{"an accepted file", edit("owner", logfile.Change{Kind: logfile.Accepted, Path: "raw/a.md"}), false, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Equal(t, "is work", activity.IsWork(v, c.entry), c.isWork)
			expect.Equal(t, "growth", activity.Growth(v, entries{c.entry}), c.growth)
		})
	}
}

// outline gives each agent's work on each project a line.
func outline(d activity.Digest) (lines []string) {
	for _, p := range d.Projects {
		for _, w := range p.Work {
			line := w.Agent + "@" + p.Name + ":"
			for _, f := range w.Files {
				line += fmt.Sprintf(" %s %s ×%d", f.Kind, f.Path, f.Times)
			}
			for _, e := range w.Events {
				line += " " + e.Action
			}
			if w.Why != nil {
				line += " because " + w.Why.Message
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func TestDigest(t *testing.T) {
	t.Parallel()
	const a, b, ofAtlas = "wiki/a.md", "wiki/b.md", "wiki/of-atlas.md"
	v := testvault.English(t)
	v.Save(ofAtlas, "---\nproject: atlas\n---\n")
	snap := v.Snapshot()
	for _, c := range []struct {
		name    string
		entries entries
		want    []string
	}{
		{
			"a file that was made and edited is made, and the most worked on comes first",
			entries{edit("codex", created(a)), edit("codex", changed(a)), edit("codex", changed(b))},
			[]string{"codex@: created wiki/a.md ×2 changed wiki/b.md ×1"},
		},
		{
			"one that was made and removed is removed",
			entries{edit("codex", created(a)), edit("codex", removed(a))},
			[]string{"codex@: removed wiki/a.md ×2"},
		},
		{
			"work follows a move",
			entries{edit("codex", created(a)), edit("hermes", moved(a, b))},
			[]string{"codex@: created wiki/b.md ×1", "hermes@: moved wiki/b.md ×1"},
		},
		{
			"a helper's work is its agent's, with the last reason",
			entries{because("one", edit("codex", changed(a))), because("two", edit("codex/scout", changed(a)))},
			[]string{"codex@: changed wiki/a.md ×2 because two"},
		},
		{
			"a page's project wins over its writer's",
			entries{edit("codex@beacon", changed(ofAtlas), changed(a))},
			[]string{"codex@atlas: changed wiki/of-atlas.md ×1", "codex@beacon: changed wiki/a.md ×1"},
		},
		{
			"the busiest project comes first, and work outside any last",
			entries{
				as("say", edit("codex")), as("say", edit("codex")), as("say", edit("codex")),
				as("say", edit("codex@atlas")), as("say", edit("codex@beacon")), as("say", edit("codex@beacon")),
			},
			[]string{"codex@beacon: say say", "codex@atlas: say", "codex@: say say say"},
		},
		{
			"an approval is about the page, and not the proposal",
			entries{as("approve", edit("codex", changed("ops/proposals/p.md"), changed(a)))},
			[]string{"codex@: changed wiki/a.md ×1"},
		},
	} {
		t.Run(c.name, func(t *testing.T) { expect.Equal(t, "digest", outline(activity.Of(snap, c.entries)), c.want) })
	}
	t.Run("totals count entries of work", func(t *testing.T) {
		log := entries{edit("codex", changed(a), changed(b)), edit("hermes", changed(a)), edit("hermes", changed(b))}
		log = append(log, edit("nexus", changed(a)))
		want := []activity.Total{{Agent: "hermes", Entries: 2}, {Agent: "codex", Entries: 1}}
		expect.Equal(t, "totals", activity.Of(snap, log).Totals, want)
	})
}

func TestTrendGoesByWorkingDays(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("hermes", "wiki/concepts/a.md", "Text.\n")
	v.Now = time.Date(2026, 3, 3, 3, 59, 0, 0, time.UTC)
	v.Page("hermes", "wiki/concepts/b.md", "Text.\n")
	v.Now = time.Date(2026, 3, 4, 4, 0, 0, 0, time.UTC)
	v.Page("hermes", "wiki/concepts/c.md", "Text.\n")
	var got []string
	for _, day := range testvault.Must(v.As("").Trend(t.Context(), activity.TrendRequest{Days: 4})) {
		got = append(got, fmt.Sprintf("%d: %d entries, %d pages", day.Date.Day(), day.Entries, day.Pages))
	}
	want := []string{"1: 0 entries, 0 pages", "2: 2 entries, 2 pages", "3: 0 entries, 2 pages", "4: 1 entries, 3 pages"}
	expect.Equal(t, "days", got, want)
}

func TestTally(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	start := v.Now.Add(time.Millisecond) // the log has whole seconds
	v.Page("hermes/scout", "wiki/concepts/a.md", "Text.\n")
	testvault.Must(v.As("codex").Handoff(t.Context(), handoff.Request{Lines: handoff.Lines{Did: []string{"Work"}}}))
	v.Save(".agents/antigravity.md", "---\nstatus: paused\n---\n")
	for _, c := range []struct {
		name, agent string
		since       time.Time
		want        activity.Tally
	}{
		{"a helper's entry counts", "hermes", start, activity.Tally{Entries: 1}},
		{"an earlier one does not", "hermes", start.Add(time.Second), activity.Tally{}},
		{"a hand-off was left", "codex", start, activity.Tally{Entries: 1, Handoffs: 1}},
		{"a paused agent could leave none", "antigravity", start, activity.Tally{IsExcused: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := testvault.Must(v.As(c.agent).Tally(t.Context(), activity.TallyRequest{Since: c.since}))
			expect.Equal(t, "tally", got, c.want)
		})
	}
}
