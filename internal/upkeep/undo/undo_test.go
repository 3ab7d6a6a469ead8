package undo_test

import (
	"context"
	"fmt"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/undo"
)

// shelf makes a vault with a few notes, of which list links to tea.
func shelf(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Save("ops/shelf/tea.md", "tea\n")
	v.Save("ops/shelf/cup.md", "cup\n")
	v.Save("ops/shelf/.hidden", "kept with its folder\n")
	v.Save("ops/list.md", "[[ops/shelf/tea]]\n")
	v.Sync()
	return v
}

type operations = []batch.Operation

func write(file, text string) batch.Operation {
	return batch.Write(edit.WriteRequest{Path: file, Content: text, Force: true})
}
func move(from, to string) batch.Operation {
	return batch.Move(refactor.MoveRequest{Page: from, To: to})
}
func rm(page string) batch.Operation { return batch.Remove(remove.Request{Page: page}) }

// enter makes one entry, and returns its id.
func enter(v *testvault.Vault, all ...batch.Operation) string {
	return testvault.Must(v.As("hermes").Apply(context.Background(), batch.Request{Operations: all})).ID
}

func TestUndoBringsBackEveryFile(t *testing.T) {
	t.Parallel()
	v := shelf(t)
	before := v.Files()
	for _, c := range []struct {
		name  string
		entry operations
	}{
		{"a new page, and its line in the index", operations{write("wiki/concepts/a.md", "---\nsummary: A\n---\n")}},
		{"a change", operations{write("ops/shelf/tea.md", "chai\n")}},
		{"a removal", operations{rm("cup")}},
		{"a move, and the links that it mended", operations{move("tea", "chai")}},
		{"a move and a change", operations{move("cup", "mug"), write("ops/shelf/mug.md", "mug\n")}},
		{"a folder's move, hidden files too", operations{move("ops/shelf", "ops/rack")}},
		{"two files that swapped names", operations{move("tea", "x"), move("cup", "tea"), move("x", "cup")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			id := enter(v, c.entry...)
			_, err := v.As("hermes").Undo(t.Context(), undo.Request{ID: id})
			expect.Refusal(t, err, "")
			expect.Equal(t, "files", v.Files(), before)
			expect.Text(t, v.Read("log.md"), "Undo "+id)
		})
	}
}

func TestLaterWorkIsNotLost(t *testing.T) {
	t.Parallel()
	const cup = "ops/shelf/cup.md"
	for _, c := range []struct {
		name         string
		entry, later batch.Operation
		code         fault.Code
		want         string // in the refusal, or in the diff and the warnings
	}{
		{"a later change", write(cup, "1\n"), write(cup, "2\n"), fault.Conflict, cup + " has changed since"},
		{"a new file where one was removed", rm("cup"), write(cup, "2\n"), fault.Conflict, cup + " again"},
		{"a new file where one left", move("cup", "mug"), write(cup, "2\n"), fault.Conflict, "a file at " + cup},
		{
			"a citation of a new page",
			write("ops/new.md", "new\n"), write(cup, "---\nsources: [ops/new.md]\n---\n"),
			fault.Conflict, "ops/new.md is still linked from " + cup,
		},
		{"a link to a new page only warns", write("ops/new.md", "new\n"), write(cup, "[[new]]\n"), "", "now broken"},
		{
			"a mended page that has changed is mended back",
			move("tea", "chai"), write("ops/list.md", "Later [[chai]]\n"),
			"", "+Later [[tea]]\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			v := shelf(t)
			request := undo.Request{ID: enter(v, c.entry)}
			request.DryRun = true
			enter(v, c.later)
			result, err := v.As("hermes").Undo(t.Context(), request)
			expect.Refusal(t, err, c.code, c.want)
			if err == nil {
				expect.Text(t, result.Diff+fmt.Sprint(result.Warnings), c.want)
			}
		})
	}
}

func TestRefusedEntries(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	first := testvault.Must(v.Snapshot().Log())[0].ID
	byHermes := enter(v, write("ops/tea.md", "tea\n"))
	for _, c := range []struct {
		name, agent, id string
		code            fault.Code
		want            string
	}{
		{"an unknown entry", "owner", "00000000", fault.NotFound, "00000000"},
		{"the start of the vault", "owner", first, fault.Invalid, "(init) has no change that can be undone"},
		{"a change outside the zones", "codex", byHermes, fault.Denied, "codex may not"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := v.As(c.agent).Undo(t.Context(), undo.Request{ID: c.id})
			expect.Refusal(t, err, c.code, c.want)
		})
	}
}
