package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitrules"
	"nexus/internal/storage/gitstore"
	"nexus/internal/text/note"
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
	done, err := tx.commitPending(locked)
	locked.Release()
	if done > 0 {
		_ = disk.Remove(tx.pending[done-1].path) // if it stays, commit sees that it is done
	}
	tx.pending = tx.pending[done:]
	tx.workTree = nil
	return err
}

// commitPending returns how many records it committed. It leaves the file of the last of them.
func (tx *Tx) commitPending(git *gitstore.Locked) (done int, err error) {
	for i, r := range tx.pending {
		if i > 0 {
			if err := disk.Remove(tx.pending[i-1].path); err != nil {
				return i, err
			}
		}
		if err := tx.commit(git, r); err != nil {
			return i, err
		}
	}
	return len(tx.pending), nil
}

var errSwitched = errors.New("git has another branch checked out")

func (tx *Tx) commit(git *gitstore.Locked, r *record) error {
	at, err := git.Position()
	if err != nil {
		return err
	}
	if at.Branch != tx.at.Branch {
		return errSwitched
	}
	if at.Commit != "" {
		last, err := git.Commit(at.Commit)
		if err != nil {
			return err
		}
		isCommitted := last.Trailer(IDTrailer) == r.ID || at.Commit == r.Commit
		if isCommitted {
			return nil
		}
	}
	if r.built == nil || r.built.Parent != at.Commit {
		if err := tx.build(r, at.Commit, tx.WorkTree()); err != nil {
			return err
		}
	}
	if err := git.Advance(*r.built); err != nil {
		return err
	}
	tx.at.Commit = r.built.ID
	for _, f := range r.Files {
		f.data, f.before = nil, nil
	}
	return nil
}

// buildAhead makes the commit before any file changes, where that takes the
// installed git. A filter or a signature that fails is then a refusal.
func (tx *Tx) buildAhead(r *record, after *gitstore.WorkTree) error {
	if tx.repo == nil || tx.repo.Access().Way == gitstore.Refused {
		return nil
	}
	needsGit := func(f *file) bool { return !f.Ignored && f.Conversion != nil }
	takesGit := tx.repo.Access().Way == gitstore.ThroughGit || slices.ContainsFunc(r.Files, needsGit)
	if !takesGit || tx.repo.ReadOnly() {
		return nil
	}
	r.loaded = true
	defer tx.repo.Tidy()
	err := tx.build(r, tx.at.Commit, after)
	if len(tx.pending) > 0 { // it will have another parent
		r.built = nil
	}
	if _, worded := errors.AsType[*fault.Error](err); err != nil && !worded {
		return fault.New(fault.Failed, "git cannot take the commit: %v", err).
			WithHint("Nothing was changed. Mend that, and try again.")
	}
	return err
}

// bytesInFlight bounds the files that are read at one time for a commit.
const bytesInFlight = 96 << 20

// builder turns a record's files into the updates of its commit.
type builder struct {
	*Tx
	record   *record
	batch    *gitstore.Batch
	parent   gitstore.Tree
	workTree *gitstore.WorkTree
	// waited is set when the branch has moved since the record was made.
	waited bool
	memory *semaphore.Weighted
}

func (tx *Tx) build(r *record, parent string, w *gitstore.WorkTree) error {
	tree, err := tx.repo.Tree(parent)
	if err != nil {
		return err
	}
	if err := r.load(); err != nil {
		return err
	}
	batch, err := tx.repo.NewBatch(r.blobsToStore())
	if err != nil {
		return err
	}
	defer batch.Discard()
	b := builder{
		Tx:       tx,
		record:   r,
		batch:    batch,
		parent:   tree,
		workTree: w,
		waited:   parent != r.At.Commit,
		memory:   semaphore.NewWeighted(bytesInFlight),
	}
	updates, err := b.allUpdates()
	if err != nil {
		return err
	}
	built, err := batch.Build(gitstore.Draft{
		Parent:  parent,
		Join:    r.Join,
		Updates: updates,
		Author:  r.Author,
		When:    r.Time,
		Message: r.Message,
	})
	if err != nil {
		return err
	}
	r.built = &built
	return nil
}

func (r *record) blobsToStore() (count int) {
	for _, f := range r.Files {
		if f.New != "" && !f.As.Exists() && !f.isOnlyMoved() {
			count++
		}
	}
	return count
}

func (b *builder) allUpdates() ([]gitstore.Update, error) {
	updates := make([][]gitstore.Update, len(b.record.Files))
	var group errgroup.Group
	group.SetLimit(filesInFlight)
	for i, f := range b.record.Files {
		group.Go(func() (err error) {
			updates[i], err = b.updates(f)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(updates...), nil
}

// updates stores a file's bytes, and returns what it changes in the commit.
func (b *builder) updates(f *file) (updates []gitstore.Update, err error) {
	earlier, err := b.parent.Lookup(f.origin())
	if err != nil {
		return nil, err
	}
	if f.From != "" && earlier.Exists() {
		updates = append(updates, gitstore.Update{Path: string(f.From)})
	}
	if f.Ignored {
		return updates, nil
	}
	next, err := b.entry(f, earlier)
	if err != nil {
		return updates, err
	}
	bytesAreGone := !next.Exists() && !f.isRemoval()
	if bytesAreGone || f.Superseded || b.isOvertaken(f, earlier) {
		return updates, nil
	}
	absent := f.Absent && next.Mode != gitstore.Submodule
	return append(updates, gitstore.Update{Path: string(f.Path), Entry: next, Absent: absent, Rev: f.New}), nil
}

// entry returns what git is to hold. That is nothing, too, for a file whose bytes are no longer to be had.
func (b *builder) entry(f *file, earlier gitstore.Entry) (next gitstore.Entry, err error) {
	path := string(f.Path)
	data := f.data
	switch {
	case f.As.Exists(), f.isRemoval():
		return f.As, nil
	case earlier.Exists() && b.keepsItsBlob(f):
		return earlier, nil
	case f.New == "":
		return next, nil
	case f.Lazy:
		size := min(max(b.size(path), b.size(f.origin())), bytesInFlight)
		_ = b.memory.Acquire(context.Background(), size) // which is never cancelled
		defer b.memory.Release(size)
		data = b.onDisk(f)
		if data == nil {
			return next, nil
		}
	}
	next.Mode = f.As.Mode
	if next.Mode == 0 {
		next.Mode = b.repo.ModeFor(earlier.Mode, f.Executable)
	}
	if next.Mode == gitstore.Symlink {
		next.Blob, err = b.batch.AddBlob(data)
	} else {
		next.Blob, err = b.batch.AddFile(path, data, b.conversion(f), earlier)
	}
	b.equivalents.add(next.Blob, f.New)
	return next, err
}

// keepsItsBlob reports whether a file only moves, and git would store it in its new place as in its old one.
func (b *builder) keepsItsBlob(f *file) bool {
	if !f.isOnlyMoved() {
		return false
	}
	return f.New == "" || b.parent.Conversion(f.origin()) == b.conversion(f)
}

func (b *builder) conversion(f *file) gitrules.Conversion {
	if f.Conversion != nil {
		return *f.Conversion
	}
	return b.workTree.Conversion(string(f.Path))
}

// onDisk returns a file's new bytes, from before or after its move, or nil if it has changed again.
func (tx *Tx) onDisk(f *file) []byte {
	for _, path := range slices.Compact([]string{string(f.Path), f.origin()}) {
		if data, _ := tx.Read(path); rev(data) == f.New {
			return data
		}
	}
	return nil
}

// isOvertaken reports whether a person has committed a later version, which the update would revert.
func (b *builder) isOvertaken(f *file, inParent gitstore.Entry) bool {
	movesWhatGitHas := f.From != "" && inParent.Exists()
	if !b.waited || inParent.Blob == f.Old || f.Absent || movesWhatGitHas {
		return false
	}
	if current, _ := b.current(f); rev(current) == f.New {
		return false
	}
	committed, _ := b.parent.Read(f.origin())
	_, asBefore := note.AsOf(committed, f.Old)
	return committed == nil || !asBefore
}
