package service_test

import (
	"path/filepath"
	"slices"
	"testing"

	"nexus/internal/fixture/testvault"
	"nexus/internal/storage/disk"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/undo"
)

// These matter most where the disk ignores case, as under Wine.
func TestAMoveThatChangesOnlyCase(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ page, to, folder, before, after string }{
		{"wiki/box", "wiki/Box", "wiki", "box", "Box"},
		{"wiki/box/", "wiki/BOX/", "wiki", "box", "BOX"},
		{"wiki/box/я", "wiki/box/Я", "wiki/box", "я", "Я"},
		{"tea", "Tea", "wiki/box", "tea.md", "Tea.md"},
		{"cup.png", "wiki/box/я/Cup.png", "wiki/box/я", "cup.png", "Cup.png"},
	} {
		v := testvault.English(t)
		v.Page("hermes", "wiki/box/tea.md", "![[cup.png]]\n", "type=concept")
		v.Save("wiki/box/я/cup.png", "picture")
		v.Save("wiki/box/.gitkeep", "")
		v.Sync()
		isSpelled := func(want, not string) {
			t.Helper()
			names := disk.List(filepath.Join(v.Root, c.folder))
			if !slices.Contains(names, want) || slices.Contains(names, not) {
				t.Errorf("mv %s %s: the folder has %q, want %s and not %s", c.page, c.to, names, want, not)
			}
			if changes := v.Sync().Changes; len(changes) > 0 {
				t.Errorf("mv %s %s: git and the disk disagree on %v", c.page, c.to, changes)
			}
		}
		moved := testvault.Must(v.As("hermes").Move(t.Context(), refactor.MoveRequest{Page: c.page, To: c.to}))
		isSpelled(c.after, c.before)
		testvault.Must(v.As("hermes").Undo(t.Context(), undo.Request{ID: moved.ID}))
		isSpelled(c.before, c.after)
	}
}
