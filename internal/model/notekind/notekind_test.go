package notekind_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/notekind"
)

func TestANoteIsKnownByWhereItLies(t *testing.T) {
	t.Parallel()
	snap := testvault.English(t).Snapshot()
	for _, c := range []struct {
		name, path         string
		isHandoffs, isKept bool
	}{
		{"a project's hand-offs", "wiki/projects/atlas/atlas-handoffs.md", true, true},
		{"those of a renamed project", "wiki/projects/atlas/old-handoffs.md", true, true},
		{"an agent's hand-offs", "ops/handoffs/codex-handoffs.md", true, true},
		{"a project with such a name", "wiki/projects/shift-handoffs.md", false, false},
		{"such a name deeper in a project", "wiki/projects/atlas/notes/shift-handoffs.md", false, false},
		{"another note among hand-offs", "ops/handoffs/readme.md", false, false},
		{"a lesson", "ops/lessons/a.md", false, true},
		{"a task", "ops/tasks/a.md", false, true},
		{"a proposal", "ops/proposals/a.md", false, true},
		{"a folder whose name starts alike", "ops/tasks-old/a.md", false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Equal(t, "IsHandoffs", notekind.IsHandoffs(snap, c.path), c.isHandoffs)
			expect.Equal(t, "IsKept", notekind.IsKept(snap, c.path), c.isKept)
		})
	}
}

func TestAFolderHoldsNotesButNoConflictCopies(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, name := range []string{"a.md", "old/b.md", "picture.png", "a (nexus conflict 1a2b3c4d).md"} {
		v.Save("ops/tasks/"+name, "Text.\n")
	}
	var paths []string
	for _, f := range notekind.Tasks.In(v.Snapshot()) {
		paths = append(paths, f.Path)
	}
	expect.Equal(t, "tasks", paths, []string{"ops/tasks/a.md", "ops/tasks/old/b.md"})
}
