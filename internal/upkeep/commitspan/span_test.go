package commitspan_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/upkeep/commitspan"
	"nexus/internal/upkeep/refactor"
)

func TestSpan(t *testing.T) {
	t.Parallel()
	move := func(v *testvault.Vault, from, to string) {
		testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: from, To: to}))
	}
	for _, c := range []struct {
		name        string
		happen      func(v *testvault.Vault)
		entries     int
		moves       map[string]string
		withoutRevs []string
	}{
		{
			name: "the log leads through several moves, as when two files swap names",
			happen: func(v *testvault.Vault) {
				move(v, "a", "c")
				move(v, "b", "a")
				move(v, "c", "b")
			},
			entries: 3,
			moves:   map[string]string{"ops/a.md": "ops/b.md", "ops/b.md": "ops/a.md"},
		},
		{
			name: "a file that came back has not moved",
			happen: func(v *testvault.Vault) {
				move(v, "a", "c")
				move(v, "c", "a")
			},
			entries: 2,
			moves:   map[string]string{},
		},
		{
			name: "the bytes tell of a move made with git",
			happen: func(v *testvault.Vault) {
				v.Git("mv", "ops/a.md", "ops/c.md")
				v.Git("commit", "-qm", "Rename")
			},
			moves: map[string]string{"ops/c.md": "ops/a.md"},
		},
		{
			name: "a change of mode has no revs",
			happen: func(v *testvault.Vault) {
				v.Git("update-index", "--chmod=+x", "ops/a.md")
				v.Git("commit", "-qm", "Mode")
			},
			moves:       map[string]string{},
			withoutRevs: []string{"ops/a.md"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			v := testvault.English(t)
			v.Save("ops/a.md", "first\n")
			v.Save("ops/b.md", "second\n")
			v.Sync()
			before := headOf(v)
			c.happen(v)
			span := testvault.Must(commitspan.New(&v.Snapshot().Schema.Layout, before, headOf(v)))
			expect.Equal(t, "entries", len(span.Entries), c.entries)
			expect.Equal(t, "moves", span.Moves(), c.moves)
			expect.Equal(t, "files without revs", span.WithoutRevs(), c.withoutRevs)
		})
	}
}

func headOf(v *testvault.Vault) gitstore.Tree {
	repo := testvault.Must(gitstore.Open(v.Root))
	return testvault.Must(repo.Tree(testvault.Must(repo.Head())))
}
