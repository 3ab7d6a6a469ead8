package undo_test

import (
	"fmt"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/undo"
)

func TestAFileThatComesBackTakesOnlyTheLinksThatItHad(t *testing.T) {
	t.Parallel()
	for name, entry := range map[string]batch.Operation{
		"a removal": batch.Remove(remove.Request{Page: "ops/shelf/tea.md", Force: true}),
		"a move":    move("ops/shelf/tea.md", "chai"),
		"a merge":   batch.Merge(refactor.MergeRequest{Page: "ops/shelf/tea.md", Into: "cup"}),
	} {
		v := shelf(t)
		v.Save("ops/far/away/tea.md", "another\n")
		v.Save("ops/older.md", "[[tea]]\n\nSo far.\n")
		v.Sync()
		id := enter(v, entry)
		v.Append("owner", "older", "Later.")
		v.Save("ops/newer.md", "[[tea]]\n")
		v.Save("raw/clip.md", "[[tea]]\n")
		result := testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: id}))
		expect.Equal(t, name+": the older link", v.Read("ops/older.md"), "[[tea]]\n\nSo far.\nLater.\n")
		expect.Text(t, v.Read("ops/newer.md"), "[[ops/far/away/tea")
		expect.Text(t, fmt.Sprint(result.Warnings), "raw/clip.md")
	}
}

func TestALinkThatFittedTwoFilesDoesSoAgain(t *testing.T) {
	t.Parallel()
	v := shelf(t)
	v.Save("ops/yard/plan.md", "yard\n")
	v.Save("ops/shop/plan.md", "shop\n")
	v.Save("ops/inbox/note.md", "[[plan]]\n")
	v.Sync()
	before := v.Files()
	testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: enter(v, move("ops/shop/plan.md", "draft"))}))
	expect.Equal(t, "files", v.Files(), before)
}

func TestALaterNamesakeTakesNoOlderLink(t *testing.T) {
	t.Parallel()
	for name, entry := range map[string]batch.Operation{
		"a link that the entry left": move("ops/shelf/tea.md", "ops/inbox/tea.md"),
		"one that it mended":         move("ops/shelf/tea.md", "chai"),
		"one that it took out":       write("ops/inbox/note.md", "Nothing.\n"),
	} {
		v := shelf(t)
		v.Save("ops/inbox/note.md", "[[tea]]\n")
		v.Sync()
		id := enter(v, entry)
		enter(v, write("ops/z/tea.md", "another\n"))
		testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: id}))
		snap := v.Snapshot()
		expect.Equal(t, name, snap.Out(snap.File("ops/inbox/note.md"))[0].To.Path, "ops/shelf/tea.md")
	}
}
