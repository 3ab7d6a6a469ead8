package gitstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"nexus/internal/disk"
)

// lockMark is the whole content of a git lock that Nexus holds. The lock comes
// into being with it, and git never writes it, so it proves whose a lock is.
const lockMark = "held by nexus; its next command removes this file\n"

// Locked is a repository whose index and branch no one else can move.
type Locked struct {
	*Repo
	branch string
	held   []string
}

// Lock takes git's own locks on the index and the branch. The caller holds the
// vault's lock, so any lock with Nexus's mark was left by a crash. Another
// program's lock is waited for, and never removed.
func (r *Repo) Lock(wait time.Duration) (*Locked, error) {
	l := &Locked{Repo: r}
	deadline := time.Now().Add(wait)
	err := l.take(filepath.Join(r.dir, "index.lock"), deadline)
	if err == nil {
		l.branch, err = r.Branch()
	}
	if err == nil && l.branch == "" {
		err = errors.New("git's HEAD is detached; check out a branch")
	}
	if err == nil {
		err = l.take(filepath.Join(r.common, l.branch+".lock"), deadline)
	}
	if operation := InProgress(r.root); err == nil && operation != "" {
		err = fmt.Errorf("a git %s is in progress", operation)
	}
	if err != nil {
		l.Release()
		return nil, err
	}
	return l, nil
}

func (l *Locked) take(lock string, deadline time.Time) error {
	staged, err := disk.Stage(l.scratch(), lock, []byte(lockMark), 0o666)
	if err != nil {
		return err
	}
	for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
		if err := os.MkdirAll(filepath.Dir(lock), 0o777); err != nil {
			return err
		}
		err := staged.Claim()
		if err == nil || errors.Is(err, fs.ErrExist) && isOurs(lock) {
			l.held = append(l.held, lock)
			return nil
		}
		if !errors.Is(err, fs.ErrExist) && !disk.Absent(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another program holds %s; if no git command is running, remove that file", lock)
		}
		time.Sleep(pause)
	}
}

func isOurs(lock string) bool {
	if info, err := os.Stat(lock); err != nil || info.Size() != int64(len(lockMark)) {
		return false
	}
	content, _ := os.ReadFile(lock)
	return string(content) == lockMark
}

// Release gives up the locks.
func (l *Locked) Release() {
	for _, lock := range slices.Backward(l.held) {
		_ = disk.Remove(lock) // if it stays, the next Lock takes it over
	}
	l.held = nil
	_ = os.RemoveAll(l.scratch())
}

// Update sets one path to a blob that Store returned, or with no Blob removes it.
type Update struct {
	Path, Blob string
	mode       filemode.FileMode
}

// Join names a commit that a new one merges. If the branch is still at Forward,
// which that commit descends from, it just moves on to it.
type Join struct {
	Commit  string `json:"merge,omitempty"`
	Forward string `json:"forward,omitempty"`
}

// Append commits updates on top of the branch, and stages them. What a person
// staged at other paths stays staged, and stays out of the commit.
func (l *Locked) Append(updates []Update, author string, when time.Time, message string, join Join) error {
	ix, err := readIndex(filepath.Join(l.dir, "index"))
	if err != nil {
		return err
	}
	if ix.unmerged() {
		return errors.New("git's index has unresolved conflicts; git status lists them")
	}
	head, err := l.Head()
	if err != nil {
		return err
	}
	tree, err := l.Tree(head)
	if err != nil {
		return err
	}
	for i := range updates {
		updates[i].Path = l.gitPath(updates[i].Path)
	}
	// Of a removal and a write that git spells alike, the write counts.
	slices.SortFunc(updates, func(a, b Update) int {
		if a.Path == b.Path {
			return strings.Compare(b.Blob, a.Blob)
		}
		return strings.Compare(a.Path, b.Path)
	})
	updates = slices.CompactFunc(updates, func(a, b Update) bool { return a.Path == b.Path })
	commit := &object.Commit{Author: signature(author, when), Committer: signature("nexus", when), Message: message}
	if head != "" {
		commit.ParentHashes = []plumbing.Hash{plumbing.NewHash(head)}
	}
	id := plumbing.NewHash(join.Commit)
	if join.Commit != "" {
		commit.ParentHashes = append(commit.ParentHashes, id)
	}
	if commit.TreeHash, err = l.patch(tree.id, 0, updates); err != nil {
		return err
	}
	if join.Forward == "" || join.Forward != head {
		if id, err = l.writeEncoded(commit); err != nil {
			return err
		}
	}
	if ix.written == 0 && head != "" {
		if err := l.seed(ix, tree); err != nil {
			return err
		}
	}
	ix.apply(updates)
	// The index goes first. Were the branch ahead of it, a person's next commit
	// would revert this one.
	if err := l.replace(filepath.Join(l.dir, "index"), ix.encode()); err != nil {
		return err
	}
	branch := filepath.Join(l.common, l.branch)
	if err := l.replace(branch, []byte(id.String()+"\n")); err != nil {
		return err
	}
	disk.SyncDir(filepath.Dir(branch))
	l.reflog(plumbing.NewHash(head), id, commit)
	return nil
}

// seed fills an index that has gone missing, as git reset would.
func (l *Locked) seed(ix *index, tree Tree) error {
	files, err := tree.Since(Tree{})
	updates := make([]Update, len(files))
	for i, f := range files {
		updates[i] = Update{Path: f.Path, Blob: f.New, mode: filemode.Regular}
	}
	ix.apply(updates)
	return err
}

func (l *Locked) replace(path string, data []byte) error {
	staged, err := disk.Stage(l.scratch(), path, data, 0o666)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// The domain is reserved, so no address belongs to anyone.
func signature(agent string, when time.Time) object.Signature {
	return object.Signature{Name: agent, Email: strings.ReplaceAll(agent, "/", "+") + "@nexus.invalid", When: when}
}

// reflog is a convenience for people, so a failure to write it is no failure.
func (l *Locked) reflog(from, to plumbing.Hash, c *object.Commit) {
	subject, _, _ := strings.Cut(c.Message, "\n")
	now := time.Now()
	line := fmt.Sprintf("%s %s %s <%s> %d %s\tcommit: %s\n", from, to, c.Author.Name, c.Author.Email, now.Unix(), now.Format("-0700"), subject)
	for _, file := range []string{filepath.Join(l.dir, "logs", "HEAD"), filepath.Join(l.common, "logs", l.branch)} {
		_ = os.MkdirAll(filepath.Dir(file), 0o777)
		if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
			_, _ = f.WriteString(line)
			_ = f.Close()
		}
	}
}
