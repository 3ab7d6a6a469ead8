// Package store makes a change to a vault all or nothing. It holds the vault's
// lock, writes the write-ahead record, applies it to the files and the log,
// commits it, and finishes that work after a crash.
package store

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// LockWait is how long a command waits for its turn.
const LockWait = 30 * time.Second

// gitWait is how long a write waits for a person's git command before it leaves
// its commit for later.
const gitWait = 2 * time.Second

// Store is the state of one clone of a vault.
type Store struct {
	Root string
	// Wait overrides LockWait when it is positive.
	Wait time.Duration
}

// Path returns where a slash-separated path of the vault is on disk.
func (s Store) Path(path string) string { return filepath.Join(s.Root, filepath.FromSlash(path)) }

// StatePath returns a path under .nexus/state, which holds what is true of this clone only.
func (s Store) StatePath(name string) string { return s.Path(".nexus/state/" + name) }

// CachePath returns a path under .nexus/cache, which can go at any moment.
func (s Store) CachePath(name string) string { return s.Path(".nexus/cache/" + name) }

// Prepare makes .nexus, which ignores itself in git. It comes before any write there.
func (s Store) Prepare() error {
	if ignore := s.Path(".nexus/.gitignore"); !disk.Exists(ignore) {
		return disk.Write(ignore, []byte("*\n"), 0o666)
	}
	return nil
}

// KeepRefused saves text that cannot go into the vault, and returns the file's path.
func (s Store) KeepRefused(name string, text []byte) (string, error) {
	file := s.StatePath("refused/" + note.Rev(text)[:8] + "-" + filename.Mend(path.Base(name)))
	if err := s.Prepare(); err != nil {
		return "", err
	}
	return file, disk.Write(file, text, 0o600)
}

// KeepElsewhere is KeepRefused for a vault that cannot be written. The file is in the system's temporary folder.
func KeepElsewhere(name string, text []byte) (string, error) {
	folder, err := os.MkdirTemp("", "nexus-refused-")
	if err != nil {
		return "", err
	}
	file := filepath.Join(folder, filename.Mend(path.Base(name)))
	return file, disk.Write(file, text, 0o600)
}

// Tx is a turn at writing the vault. It may write several entries.
type Tx struct {
	Store
	// Warnings says what recovery found, and why a commit has to wait.
	Warnings []fault.Finding

	unlock  func()
	repo    *gitstore.Repo
	repoErr error
	// at is what was checked out when the turn began, or after its last commit.
	at       gitstore.Position
	workTree *gitstore.WorkTree
	// pending records are applied, and not yet committed. Those elsewhere wait for their own branch.
	pending, elsewhere []*record
	equivalents        *equivalents
}

// Begin takes the vault's lock and finishes whatever an earlier process left.
func (s Store) Begin(ctx context.Context) (*Tx, error) {
	wait := LockWait
	if s.Wait > 0 {
		wait = s.Wait
	}
	tx, err := s.begin(ctx, wait)
	if errors.Is(err, disk.ErrLocked) {
		return nil, fault.New(fault.Busy, "another Nexus process has held the vault for %s", wait).
			WithHint("Try again.")
	}
	return tx, err
}

func (s Store) begin(ctx context.Context, wait time.Duration) (*Tx, error) {
	if err := s.Prepare(); err != nil {
		return nil, cannotWrite(err)
	}
	unlock, err := disk.Lock(ctx, s.StatePath("lock"), wait)
	cancelled := err != nil && errors.Is(err, ctx.Err())
	if cancelled || errors.Is(err, disk.ErrLocked) {
		return nil, err
	}
	if err != nil {
		return nil, cannotWrite(err)
	}
	tx := &Tx{Store: s, unlock: unlock, equivalents: &equivalents{file: s.CachePath("equivalents")}}
	tx.repo, tx.repoErr = gitstore.Open(s.Root)
	tx.at = tx.position()
	if err := tx.recover(); err != nil {
		unlock()
		return nil, err
	}
	return tx, nil
}

func cannotWrite(err error) *fault.Error {
	return fault.New(fault.Failed, "cannot write to the vault: %v", err).
		WithHint("Nothing was changed. Check the free space and the permissions.")
}

// Close ends the turn. If loose objects have piled up it then packs them, while
// others already write.
func (tx *Tx) Close() {
	tx.equivalents.save()
	tx.unlock()
	if tx.repo == nil || len(tx.pending) > 0 || !tx.repo.WantsPacking() {
		return
	}
	unlock, err := disk.Lock(context.Background(), tx.StatePath("pack.lock"), 0)
	if err != nil {
		return
	}
	defer unlock()
	_ = tx.repo.Pack() // the next write tries again
}

// Repo returns the vault's repository, or why it cannot be used.
func (tx *Tx) Repo() (*gitstore.Repo, error) { return tx.repo, tx.repoErr }

// WorkTree returns what git makes of the files, as the turn's last entry left them.
func (tx *Tx) WorkTree() *gitstore.WorkTree {
	if tx.workTree != nil {
		return tx.workTree
	}
	if tx.repo == nil {
		tx.workTree = gitstore.WorkTreeWithoutRepo(tx.Root)
	} else {
		tx.workTree = tx.repo.WorkTree()
	}
	return tx.workTree
}

// WorkTree is Tx.WorkTree for a reader.
func (s Store) WorkTree() *gitstore.WorkTree {
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return gitstore.WorkTreeWithoutRepo(s.Root)
	}
	return repo.WorkTree()
}

// CheckReady returns why nothing may be written now, or nil.
func (tx *Tx) CheckReady() error {
	if err := tx.CheckIdle(); err != nil {
		return err
	}
	if tx.repo == nil {
		return nil
	}
	// In a repository that it cannot touch, a user leaves the commit to one who can.
	if refusal := tx.repo.Access().Refusal; refusal != nil && !tx.repo.ReadOnly() {
		return refusal
	}
	if tx.onOldCommit() {
		return fault.New(fault.Busy, "git's HEAD is detached at %s, where no branch is", note.ShortRev(tx.at.Commit)).
			WithHint("Check out a branch, and try again.")
	}
	return nil
}

// CheckIdle returns an error while a merge or rebase is under way, whose abort would erase a write.
func (s Store) CheckIdle() error {
	if operation := gitstore.InProgress(s.Root); operation != "" {
		return fault.New(fault.Busy, "a git %s is in progress in the vault", operation).
			WithHint("Finish it, or run git %s --abort, and try again.", operation)
	}
	return nil
}

// Settle is for readers: it waits out a transaction that is half applied, or
// finishes one whose process died. It costs one look at a folder otherwise.
func (s Store) Settle(ctx context.Context) []fault.Finding {
	names := s.recordNames()
	if len(names) == 0 {
		return nil
	}
	newest := s.StatePath("wal/" + names[len(names)-1])
	deadline := time.Now().Add(LockWait)
	for {
		tx, err := s.begin(ctx, 0)
		switch {
		case err == nil:
			tx.unlock()
			return tx.Warnings
		case stageOf(newest) == applied || !disk.Exists(newest):
			return nil
		case !errors.Is(err, disk.ErrLocked) || time.Now().After(deadline):
			return []fault.Finding{fault.Warning("recovery", "", "an interrupted change is not finished: %v", err)}
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Uncommitted counts the entries of this branch whose commit is still to be made.
func (tx *Tx) Uncommitted() int { return len(tx.pending) }

// HasRecords reports whether a change is still to be finished or committed.
func (s Store) HasRecords() bool { return len(s.recordNames()) > 0 }

func (s Store) recordNames() []string {
	entries, _ := os.ReadDir(s.StatePath("wal"))
	var names []string
	for _, e := range entries {
		if slices.Contains(stages, stageOf(e.Name())) {
			names = append(names, e.Name())
		}
	}
	return names
}
