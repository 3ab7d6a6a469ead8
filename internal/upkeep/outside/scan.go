// Package outside keeps the log true to what was done without Nexus: in an editor, or with real git.
package outside

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/commitspan"
)

// scan compares the files with what is recorded of them.
type scan struct {
	*change.Plan
	tx       *store.Tx
	base     *store.Baseline
	workTree *gitstore.WorkTree
}

// recordAll adds to a plan each file that differs from what is recorded, apart
// from those for which skip is true. It never changes a file.
func recordAll(p *change.Plan, tx *store.Tx, skip func(path string) bool) error {
	s := scan{Plan: p, tx: tx, base: tx.Baseline(), workTree: p.WorkTreeAfter()}
	if s.workTree.Unmerged() {
		return fault.New(fault.Busy, "%v", gitstore.ErrUnmerged).
			WithHint("Resolve them and git add the files, and sync again.")
	}
	changes, err := s.differences()
	if err != nil {
		return err
	}
	modes := s.noticeModes(changes)
	for _, c := range commitspan.PairMoves(changes, s.base.Read, s.current) {
		switch {
		case c.Path == p.Before.Schema.Layout.Log:
			p.LogsAnyway = true // the entry's own commit takes the log along
		case skip(c.Path), s.leaksSecret(c):
		default:
			p.AddFound(s.base, c)
		}
	}
	if len(modes) > 0 {
		s.tellOfModes(modes)
	}
	return p.ExcuseClips(s.base.Read)
}

func (s scan) current(file string) []byte {
	data, _ := s.tx.Read(file) // the snapshot reports one that cannot be read
	return data
}

// leaksSecret reports whether a change would bring a credential into git, and warns of it.
func (s scan) leaksSecret(c logfile.Change) bool {
	if c.New == "" || c.New == c.Old {
		return false
	}
	if f := s.Before.File(c.Path); f != nil && len(f.Note().Secrets) == 0 { // which spares reading both versions
		return false
	}
	recorded := s.base.Read(cmp.Or(c.From, c.Path))
	secret, leaks := change.AddedSecret(c.Path, recorded, s.current(c.Path))
	if leaks {
		warning := fault.Warning("secret", c.Path,
			"left uncommitted, because this line holds %s; take it out and sync again", message.Stored(secret.Text))
		warning.Line = secret.Line
		warning.Target = secret.Text
		s.Warnings = append(s.Warnings, warning)
	}
	return leaks
}

// Record adds to a plan what has changed in a few files, which costs no look at the others.
func Record(p *change.Plan, tx *store.Tx, files []string) error {
	base := tx.Baseline()
	for _, file := range files {
		if file == p.Before.Schema.Layout.Log || p.KeepsOut(file) {
			continue
		}
		id, idErr := base.ID(file)
		current, readErr := tx.Read(file)
		if idErr != nil || readErr != nil { // sync says what is wrong with it
			continue
		}
		if base.Matches(file, id, current) {
			continue
		}
		if _, leaks := change.AddedSecret(file, base.Read(file), current); !leaks {
			p.AddFound(base, logfile.Change{Path: file, Old: base.Rev(file, id), New: change.Rev(current)})
		}
	}
	return p.ExcuseClips(base.Read)
}
