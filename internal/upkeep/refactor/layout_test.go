package refactor_test

import (
	"fmt"
	"slices"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/undo"
	"nexus/schema"
)

func adoptedNotes(t *testing.T) *testvault.Vault {
	folder := &testvault.Vault{T: t, Root: t.TempDir()}
	for _, file := range []string{"Notes/a.md", "Notes/b.md", "Books/c.md", "Templates/t.md", "Life/Daily/d.md"} {
		folder.Save(file, "text\n")
	}
	folder.Save(".obsidian/daily-notes.json", `{"folder": "Life/Daily"}`)
	return testvault.New(t, folder.Root, "UTC", "en")
}

func TestTheLayoutFollowsAFolder(t *testing.T) {
	t.Parallel()
	v := adoptedNotes(t)
	files, owner := v.Files(), v.As("owner")
	for _, c := range []struct {
		from, to, file string
		want           schema.Place
	}{
		{"Notes/", "Мои заметки, old", "Мои заметки, old/a.md", schema.Wiki},
		{"Notes/", "Books/", "Books/Notes/a.md", schema.Wiki},
		{"Notes/", "raw/notes", "raw/notes/a.md", schema.Raw},
		{"Templates/", "Books/Forms", "Books/Forms/t.md", schema.Template},
		{"Life/", "Books/Life", "Books/Life/Daily/d.md", schema.Other},
	} {
		moved := testvault.Must(owner.Move(t.Context(), refactor.MoveRequest{Page: c.from, To: c.to}))
		expect.Equal(t, c.file, v.Snapshot().File(c.file).Place, c.want)
		findings := testvault.Must(owner.Lint(t.Context(), check.Request{})).Findings
		expect.Text(t, fmt.Sprint(findings, moved.Warnings), "!index-drift", "!zone-violation", "!layout")
		testvault.Must(owner.Undo(t.Context(), undo.Request{ID: moved.ID}))
		expect.Equal(t, "the files after the undo", v.Files(), files)
	}
}

func TestProjectsAndZonesFollowTheirFolder(t *testing.T) {
	t.Parallel()
	for from, to := range map[string]string{"wiki/": "pages", "wiki/projects/": "wiki/work"} {
		v := testvault.English(t)
		v.Page("claude-code@p", "wiki/projects/p.md", "A kiln.")
		testvault.Must(v.As("claude-code@p").AddTask(t.Context(), task.AddRequest{Title: "Order clay"}))
		testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: from, To: to}))
		v.Append("claude-code@p", "p", "Still mine.")
		snap := v.Snapshot()
		expect.Equal(t, "the project's page", snap.ProjectPage("p").Path, snap.Schema.Layout.Projects+"/p.md")
		expect.Equal(t, "the pages", len(slices.Collect(snap.Pages())), 1)
		expect.Text(t, v.Read("mocs/tasks.md"), "## Triage (1)")
	}
}

func TestAMoveThatTheLayoutCannotFollowSaysSo(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/projects/p.md", "A kiln.")
	v.Save("plans/2026-03-01.md", "- [ ] Sweep\n")
	for agent, move := range map[string]refactor.MoveRequest{
		"owner":  {Page: "plans/", To: "days"},
		"hermes": {Page: "wiki/projects/", To: "wiki/work"},
	} {
		moved := testvault.Must(v.As(agent).Move(t.Context(), move))
		expect.Text(t, fmt.Sprint(moved.Warnings), "its layout still has "+move.Page[:len(move.Page)-1])
	}
}
