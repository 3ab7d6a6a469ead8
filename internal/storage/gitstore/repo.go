// Package gitstore keeps a vault's history in git.
//
// A plain repository is read with go-git's storage and written directly, under
// git's own locks, and needs no git binary. go-git's worktree is never used: it
// ignores those locks, and sweeps a person's staged files into a commit. For
// anything else the installed git is asked. See [Access].
package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"nexus/internal/storage/disk"
)

// ErrNoRepository means that a folder is not the root of a git repository.
var ErrNoRepository = errors.New("the vault has no git repository; nexus init makes one")

// Repo is a repository, opened for one operation. It is safe for concurrent use.
type Repo struct {
	folders
	config config
	access Access
	reader reader

	mu    sync.Mutex
	trees map[string][]treeEntry
	index *index

	gitVersion func() version
}

// folders are where a repository is.
type folders struct {
	root   string
	dir    string // this worktree's git folder
	common string // the folder that worktrees share
}

// Open opens the repository whose root is root. It never looks at an enclosing one.
func Open(root string) (*Repo, error) {
	at, err := locate(root)
	if err != nil {
		return nil, err
	}
	r := &Repo{folders: at, trees: map[string][]treeEntry{}}
	r.gitVersion = sync.OnceValue(r.askVersion)
	r.decide()
	return r, nil
}

func locate(root string) (folders, error) {
	at := folders{root: root, dir: filepath.Join(root, ".git")}
	follow := func(from, file, prefix string) string {
		text, _ := os.ReadFile(file)
		to, ok := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
		switch {
		case !ok || to == "":
			return ""
		case filepath.IsAbs(to):
			return to
		}
		return filepath.Join(from, to)
	}
	if linked := follow(root, at.dir, "gitdir: "); linked != "" {
		at.dir = linked
	}
	at.common = follow(at.dir, filepath.Join(at.dir, "commondir"), "")
	if at.common == "" {
		at.common = at.dir
	}
	_, err := os.Stat(filepath.Join(at.dir, "HEAD"))
	if disk.IsNotExist(err) {
		return at, ErrNoRepository
	}
	return at, err
}

// scratch is where files wait before they are renamed into the repository.
// Only the holder of the vault's lock uses it.
func (at folders) scratch() string { return filepath.Join(at.dir, "nexus") }

// Tidy removes what waited to go into the repository. The caller holds the vault's lock.
func (r *Repo) Tidy() { _ = os.RemoveAll(r.scratch()) }

// ReadOnly reports whether nothing can be written into the repository, by this user or in this sandbox.
func (r *Repo) ReadOnly() bool {
	probe, err := os.MkdirTemp(r.dir, "nexus")
	if err == nil {
		_ = os.Remove(probe)
	}
	return err != nil
}

// Enclosing returns the root of another repository that tracks files under dir, or "".
func Enclosing(dir string) (string, error) {
	if _, err := locate(dir); err == nil {
		return "", nil
	}
	for root := filepath.Dir(dir); ; root = filepath.Dir(root) {
		if outer, err := Open(root); err == nil {
			return outer.rootIfItTracks(dir)
		}
		if root == filepath.Dir(root) {
			return "", nil
		}
	}
}

func (r *Repo) rootIfItTracks(dir string) (string, error) {
	ix, err := r.listIndex()
	if err != nil {
		return "", fmt.Errorf("cannot tell whether the repository at %s tracks this folder: %w", r.root, err)
	}
	rel, _ := filepath.Rel(r.root, dir)
	if len(ix.under(filepath.ToSlash(rel)+"/")) == 0 {
		return "", nil
	}
	return r.root, nil
}

// appendLines adds to a file of git's, whose other bytes stay. A symlink to it stays too.
func appendLines(file, lines string) error {
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	}
	text, _, err := disk.Read(file)
	if err != nil {
		return err
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return disk.Write(file, append(text, lines...), 0o666)
}
