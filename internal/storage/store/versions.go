package store

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/text/note"
)

// Versions finds the bytes that the log's revs stand for. It is for one goroutine.
type Versions struct {
	store    Store
	repo     func() (*gitstore.Repo, error)
	workTree func() *gitstore.WorkTree
	ledger   func() (Ledger, error)
	trees    map[string][]gitstore.Tree // by entry
}

// Versions opens git only when it is asked.
func (s Store) Versions() *Versions {
	return &Versions{
		store:    s,
		repo:     sync.OnceValues(func() (*gitstore.Repo, error) { return gitstore.Open(s.Root) }),
		workTree: sync.OnceValue(s.WorkTree),
		ledger:   sync.OnceValues(s.Ledger),
		trees:    map[string][]gitstore.Tree{},
	}
}

func (s Store) keptVersion(rev string) string { return s.StatePath("versions/" + note.ShortRev(rev)) }

// Read returns what the file at path held at a rev which the entry with this id names.
func (v *Versions) Read(entry, path, rev string) ([]byte, error) {
	if data := v.local(rev); data != nil {
		return data, nil
	}
	repo, err := v.repo()
	if err != nil {
		return nil, err
	}
	// A filtered file's blob is not what it held.
	if !v.workTree().Conversion(path).NeedsGit() {
		if data, err := repo.Blob(rev); err == nil {
			return data, nil
		}
	}
	if data, err := v.committed(entry, path, rev); data != nil || err != nil {
		return data, err
	}
	return repo.Blob(rev)
}

// local looks at the entries that wait for their commit, and at the versions that git could not keep.
func (v *Versions) local(rev string) []byte {
	if strings.Trim(rev, "0123456789abcdef") != "" {
		return nil
	}
	if data, kept, _ := disk.Read(v.store.keptVersion(rev)); kept && note.SameRev(note.Rev(data), rev) {
		return append([]byte{}, data...)
	}
	for _, name := range v.store.recordNames() {
		r, err := readRecord(v.store.StatePath("wal/" + name))
		if err != nil {
			continue // committed since it was listed
		}
		for _, f := range r.Files {
			if !f.Lazy && strings.HasPrefix(f.New, rev) && r.load() == nil {
				return f.data
			}
		}
	}
	return nil
}

// around returns the trees before and after an entry's commit, the earlier first.
func (v *Versions) around(entry string) ([]gitstore.Tree, error) {
	if trees, known := v.trees[entry]; known {
		return trees, nil
	}
	repo, err := v.repo()
	if err != nil {
		return nil, err
	}
	ledger, err := v.ledger()
	if err != nil {
		return nil, err
	}
	var trees []gitstore.Tree
	for _, c := range ledger {
		if c.ID != entry && !strings.HasPrefix(c.Commit, entry) {
			continue
		}
		commit, err := repo.Commit(c.Commit)
		if err != nil {
			return nil, err
		}
		for _, id := range append(commit.Parents, commit.ID) {
			if tree, err := repo.Tree(id); err == nil { // or it lies beyond a shallow clone's edge
				trees = append(trees, tree)
			}
		}
	}
	v.trees[entry] = trees
	return trees, nil
}

// committed checks the file out of those trees. It returns nil if none has the rev.
func (v *Versions) committed(entry, path, rev string) ([]byte, error) {
	trees, err := v.around(entry)
	for _, tree := range trees {
		data, err := tree.Read(path)
		if err != nil {
			return nil, err
		}
		stored, _ := tree.Lookup(path)
		data, same := note.AsOf(data, rev)
		if data != nil && (same || note.SameRev(stored.Blob, rev)) {
			return data, nil
		}
	}
	return nil, err
}

// WasAt reports whether git knew a file at a rev when an entry was made.
func (v *Versions) WasAt(entry, path, rev string) bool {
	data, _ := v.committed(entry, path, rev) // what cannot be read was not
	return data != nil
}

// Before returns a file as git had it before an entry, or nil.
func (v *Versions) Before(entry, path string) []byte {
	trees, _ := v.around(entry) // what cannot be read was not there
	if len(trees) == 0 {
		return nil
	}
	data, _ := trees[0].Read(path)
	return data
}

// WasExecutable reports whether git knew a file as executable at an entry.
func (v *Versions) WasExecutable(entry, path string) bool {
	trees, _ := v.around(entry) // without git it is an ordinary file
	return slices.ContainsFunc(trees, func(tree gitstore.Tree) bool {
		stored, _ := tree.Lookup(path)
		return stored.Mode == gitstore.Executable
	})
}

// keepVersions saves, for undo, the earlier bytes that git cannot give back: those
// of an ignored file, of one with mixed line endings, or of one from which a filter takes something.
func (tx *Tx) keepVersions(c Change) error {
	recorded := sync.OnceValue(tx.Baseline)
	for _, e := range c.Edits {
		if e.Before == nil || e.Generated || e.Private || c.Join.Commit != "" || bytes.Equal(e.Before, e.After) {
			continue
		}
		origin := cmp.Or(e.From, e.Path)
		conversion := tx.WorkTree().Conversion(origin)
		lost := tx.KeepsOut(tx.WorkTree(), origin) ||
			conversion.Endings.Normalized && hasMixedEndings(e.Before) ||
			conversion.NeedsGit() && !bytes.Equal(recorded().Read(origin), e.Before)
		if !lost {
			continue
		}
		if err := disk.Write(tx.keptVersion(rev(e.Before)), e.Before, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func hasMixedEndings(data []byte) bool {
	pairs := bytes.Count(data, []byte("\r\n"))
	return pairs > 0 && pairs < bytes.Count(data, []byte("\n"))
}
