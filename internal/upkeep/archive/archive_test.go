package archive_test

import (
	"fmt"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/record"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/archive"
	"nexus/internal/upkeep/undo"
)

func TestAProjectEndsWithItsFolderTasksAndNudges(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/projects/atlas.md", "[[Missing]]\n")
	v.Page("owner", "wiki/projects/atlas/tiles.md", "[[Missing]]\n", "due=2026-03-03")
	v.Page("owner", "wiki/projects/atlas/old.md", "text\n", "status=superseded")
	v.Page("owner", "wiki/concepts/map.md", "text\n", "project=atlas", "due=2026-03-03")
	step := record.RememberRequest{Text: "Shrink a region", As: "next"}
	testvault.Must(v.As("claude-code@atlas").Remember(t.Context(), step))
	own := testvault.Must(v.As("owner@atlas").AddTask(t.Context(), task.AddRequest{Title: "Measure"})).Task
	after := task.AddRequest{Title: "Print", Terms: task.Terms{After: &[]string{own.ID}}}
	other := testvault.Must(v.As("owner").AddTask(t.Context(), after)).Task
	v.Now = v.Now.AddDate(0, 0, 10)
	nudges := func() int { return len(testvault.Must(v.As("").Nudges(t.Context(), nudge.ListRequest{})).Nudges) }
	expect.Equal(t, "nudges before", nudges(), 5)
	before := v.Files()

	result := testvault.Must(v.As("claude-code@atlas").Archive(t.Context(), archive.Request{Page: "atlas"}))
	for file, status := range map[string]string{
		"wiki/projects/atlas.md":       "archived",
		"wiki/projects/atlas/tiles.md": "archived",
		"wiki/projects/atlas/old.md":   "superseded",
		"wiki/concepts/map.md":         "active",
		own.Path:                       "cancelled",
		other.Path:                     "triage",
	} {
		expect.Equal(t, file, v.Snapshot().File(file).Status(), status)
	}
	expect.Text(t, fmt.Sprint(result.Warnings), other.Path, "comes after the cancelled task")
	expect.Equal(t, "nudges after", nudges(), 0)
	again := testvault.Must(v.As("owner").Archive(t.Context(), archive.Request{Page: "atlas"}))
	expect.Equal(t, "a second entry", again.ID, "")

	testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: result.ID}))
	expect.Equal(t, "the files after an undo", v.Files(), before)
}

func TestWhatCannotBeArchived(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/concepts/map.md", "text\n")
	v.Save("raw/clip.md", "text\n")
	_, err := v.As("codex").Archive(t.Context(), archive.Request{Page: "map"})
	expect.Refusal(t, err, fault.Denied, "may not")
	_, err = v.As("owner").Archive(t.Context(), archive.Request{Page: "clip"})
	expect.Refusal(t, err, fault.Usage, "not a page that can be archived")
}
