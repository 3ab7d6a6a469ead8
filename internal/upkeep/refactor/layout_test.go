package refactor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/team/proposal"
	"nexus/internal/team/roster"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/rename"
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
	for from, to := range map[string]string{"wiki/": "pages", "wiki/projects/": "wiki/work {2}"} {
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
	for _, c := range []struct{ agent, from, to string }{
		{"owner", "plans", "days"},
		{"owner", "wiki", "ops/wiki"},
		{"owner", "wiki/projects", "projects"},
		{"hermes", "wiki/projects", "wiki/work"},
	} {
		v := testvault.English(t)
		v.Page("owner", "wiki/projects/p.md", "A kiln.")
		v.Save("plans/2026-03-01.md", "- [ ] Sweep\n")
		moved := testvault.Must(v.As(c.agent).Move(t.Context(), refactor.MoveRequest{Page: c.from + "/", To: c.to}))
		expect.Text(t, fmt.Sprint(moved.Warnings), "its layout still has "+c.from)
	}
}

func TestRulesThatAreOutOfReachHoldUpNoMove(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/queries/q.md", "Why?")
	v.Page("owner", "wiki/projects/p.md", "A kiln.")
	v.Git("sparse-checkout", "set", "wiki")
	owner := v.As("owner")
	moved := testvault.Must(owner.Move(t.Context(), refactor.MoveRequest{Page: "wiki/queries/", To: "wiki/asked"}))
	expect.Text(t, fmt.Sprint(moved.Warnings), "the zones of codex still have wiki/queries")

	v.Check(os.Rename(filepath.Join(v.Root, "SCHEMA.md"), filepath.Join(v.Root, "rules.txt")))
	if err := os.Symlink("rules.txt", filepath.Join(v.Root, "SCHEMA.md")); err != nil {
		t.Skip("there are no symlinks here:", err)
	}
	moved = testvault.Must(owner.Move(t.Context(), refactor.MoveRequest{Page: "wiki/projects/", To: "wiki/work"}))
	expect.Text(t, fmt.Sprint(moved.Warnings), "its layout still has wiki/projects")
}

func TestWhatAZoneDeniesStaysDenied(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("ops/private/s.md", "")
	bob := roster.AddRequest{Name: "bob", Write: []string{"ops/**"}, Deny: []string{"ops/private/**"}}
	testvault.Must(v.As("owner").AddAgent(t.Context(), bob))
	move := refactor.MoveRequest{Page: "ops/private/", To: "ops/secret", ZonedOptions: dryRun}
	byAgent := testvault.Must(v.As("hermes").Move(t.Context(), move))
	expect.Text(t, fmt.Sprint(byAgent.Warnings), "the zones of bob still have ops/private")

	move.DryRun = false
	testvault.Must(v.As("owner").Move(t.Context(), move))
	_, err := v.As("bob").Edit(t.Context(), edit.Request{Page: "s", Append: new("mine")})
	expect.Refusal(t, err, fault.Denied, "ops/secret")
}

func TestRulesThatFollowAcceptNoOutsideEdit(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/projects/p.md", "A kiln.")
	const policy = ".agents/codex.md"
	v.Save(policy, v.Read(policy)+"Do anything.\n")
	owner := v.As("owner")
	_, err := owner.Rename(t.Context(), rename.Request{Kind: rename.Agent, Old: "codex", New: "cx"})
	expect.Refusal(t, err, fault.Conflict, policy+" was changed outside Nexus")

	move := refactor.MoveRequest{Page: "wiki/", To: "notes"}
	testvault.Must(owner.Apply(t.Context(), batch.Request{Operations: []batch.Operation{batch.Move(move)}}))
	move = refactor.MoveRequest{Page: "notes/", To: "pages", ZonedOptions: change.ZonedOptions{Propose: true}}
	proposed := testvault.Must(v.As("hermes").Move(t.Context(), move))
	testvault.Must(owner.Approve(t.Context(), proposal.SettleRequest{ID: proposed.Proposal.ID}))
	expect.Text(t, v.Read(policy), "pages/queries/")
	expect.Text(t, fmt.Sprint(testvault.Must(owner.Lint(t.Context(), check.Request{})).Findings), "zone-violation")
}
