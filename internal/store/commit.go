package store

import (
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"nexus/internal/disk"
	"nexus/internal/gitstore"
)

// flush commits the pending records in order, each under its own author.
func (tx *Tx) flush(wait time.Duration) error {
	if len(tx.pending) == 0 || tx.repoErr != nil {
		return tx.repoErr
	}
	locked, err := tx.repo.Lock(wait)
	if err != nil {
		return err
	}
	// Records outlive git's locks, so that whoever finds such a lock after a
	// crash also has a reason to clear it.
	done := 0
	for err == nil && done < len(tx.pending) {
		if done > 0 {
			err = disk.Remove(tx.pending[done-1].path)
		}
		if err == nil {
			if err = tx.commit(locked, tx.pending[done]); err == nil {
				done++
			}
		}
	}
	locked.Release()
	if done > 0 {
		_ = disk.Remove(tx.pending[done-1].path) // if it stays, commit sees that it is done
	}
	tx.pending = tx.pending[done:]
	return err
}

func (tx *Tx) commit(git *gitstore.Locked, r *record) error {
	head, err := git.Head()
	if err != nil {
		return err
	}
	if head != "" {
		if last, err := git.Commit(head); err != nil || last.Trailer(IDTrailer) == r.ID || head == r.Commit {
			return err
		}
	}
	tree, err := git.Tree(head)
	if err == nil {
		err = r.load()
	}
	if err != nil {
		return err
	}
	updates := make([]gitstore.Update, len(r.Files))
	var group errgroup.Group
	group.SetLimit(16)
	for i, f := range r.Files {
		inHead, err := tree.Lookup(string(f.Path))
		if err != nil {
			_ = group.Wait()
			return err
		}
		group.Go(func() (err error) {
			updates[i], err = tx.update(f, inHead)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	updates = slices.DeleteFunc(updates, func(u gitstore.Update) bool { return u.Path == "" })
	if err := git.Append(updates, r.Author, r.Time, r.Message, r.Join); err != nil {
		return err
	}
	for _, f := range r.Files {
		f.data, f.before = nil, nil
	}
	return nil
}

// update stores a file's bytes, and returns its update unless a person's commit
// has overtaken it, which it would revert.
func (tx *Tx) update(f *file, inHead string) (gitstore.Update, error) {
	u, data := gitstore.Update{Path: string(f.Path)}, f.data
	if f.Lazy || inHead != f.Old {
		current, err := tx.Read(u.Path)
		if err == nil && rev(current) == f.New {
			data = current
		} else if u.Path = ""; f.Lazy {
			return u, nil
		}
	}
	if f.Ignored {
		return gitstore.Update{}, nil
	}
	var err error
	if f.New != "" {
		u.Blob, err = tx.repo.Store(string(f.Path), data)
	}
	if f.Superseded {
		u.Path = ""
	}
	return u, err
}

// Ignored reports whether git does not track path, and ignores it or leaves it to a repository within the vault.
func (tx *Tx) Ignored(path string) bool {
	nested := false
	for end, c := range path {
		nested = nested || c == '/' && disk.Exists(tx.Path(path[:end]+"/.git"))
	}
	if tx.repo == nil || !nested && !tx.repo.Ignored(path) {
		return false
	}
	tree, err := tx.repo.HeadTree()
	if err != nil {
		return false
	}
	id, _ := tree.Lookup(path)
	return id == ""
}

// Baseline is what has been recorded of each file: the checked-out commit, with
// the entries that wait for their commit laid over it.
type Baseline struct {
	tx      *Tx
	tree    *gitstore.Tree // nil when git cannot be read
	pending map[string]*file
	records map[string]*record
}

// Baseline returns the recorded state as of now.
func (tx *Tx) Baseline() *Baseline {
	b := &Baseline{tx: tx, pending: map[string]*file{}, records: map[string]*record{}}
	if tx.repo != nil {
		if tree, err := tx.repo.HeadTree(); err == nil {
			b.tree = &tree
		}
	}
	for _, r := range tx.pending {
		for _, f := range r.Files {
			b.pending[string(f.Path)], b.records[string(f.Path)] = f, r
		}
	}
	return b
}

// Rev returns the recorded rev of a file, or "" if it has none.
func (b *Baseline) Rev(path string) (string, error) {
	if f, ok := b.pending[path]; ok {
		return f.New, nil
	}
	if b.tree == nil {
		return "", nil
	}
	return b.tree.Lookup(path)
}

// Revs returns the recorded rev of every file.
func (b *Baseline) Revs() (map[string]string, error) {
	if b.tree == nil {
		if b.tx.repoErr != nil {
			return nil, b.tx.repoErr
		}
		_, err := b.tx.repo.HeadTree()
		return nil, err
	}
	revs, err := b.tree.Files()
	for path, f := range b.pending {
		if revs[path] = f.New; f.New == "" || f.Ignored {
			delete(revs, path)
		}
	}
	return revs, err
}

// Read returns the recorded bytes of a file, or nil if they cannot be had.
func (b *Baseline) Read(path string) []byte {
	if f, ok := b.pending[path]; ok {
		_ = b.records[path].load() // on failure there is no data
		return f.data
	}
	if b.tree == nil {
		return nil
	}
	data, _ := b.tree.Read(path)
	return data
}

// Matches reports whether recorded, a rev of this baseline, stands for data.
// Git may have changed the line endings.
func (b *Baseline) Matches(path, recorded string, data []byte) bool {
	return recorded == rev(data) || data != nil && b.tx.repo != nil && b.tx.repo.Holds(recorded, path, data)
}

// Keeps reports whether data would survive the file's being overwritten.
func (b *Baseline) Keeps(path, recorded string, data []byte) bool {
	f, waiting := b.pending[path]
	return b.Matches(path, recorded, data) && (!waiting || !f.Lazy)
}

// Blob returns the bytes of an abbreviated rev, from git or from an entry
// that waits for its commit.
func (s Store) Blob(rev string) ([]byte, error) {
	for _, name := range s.recordNames() {
		r, err := readRecord(s.State("wal/" + name))
		if err != nil {
			continue // committed since it was listed
		}
		for _, f := range r.Files {
			if !f.Lazy && len(f.New) >= len(rev) && f.New[:len(rev)] == rev && r.load() == nil {
				return f.data, nil
			}
		}
	}
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return nil, err
	}
	return repo.Blob(rev)
}
