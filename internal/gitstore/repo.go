// Package gitstore keeps a vault's history in git. It uses go-git's storage and
// object codecs but never its worktree, which ignores git's locks and sweeps a
// person's staged files into a commit. It needs no git binary.
package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"nexus/internal/disk"
)

// ErrNoRepository means that a folder is not the root of a git repository.
var ErrNoRepository = errors.New("the vault has no git repository; nexus init makes one")

// Repo is a repository, opened for one operation. Apart from Store, its methods
// are for one goroutine.
type Repo struct {
	root   string
	dir    string // this worktree's git folder
	common string // the folder that worktrees share
	config *config.Config

	storage *filesystem.Storage
	trees   map[plumbing.Hash]*object.Tree
	rules   rules
}

// Init makes an empty repository at root, unless one is there.
func Init(root string) error {
	dir := filepath.Join(root, ".git")
	if info, err := os.Stat(dir); err == nil && (!info.IsDir() || disk.Exists(filepath.Join(dir, "HEAD"))) {
		return nil
	}
	for _, folder := range []string{"objects/info", "objects/pack", "refs/heads", "refs/tags", "info"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return err
		}
	}
	settings := "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tfilemode = false\n" +
		"\tlogallrefupdates = true\n\tprecomposeunicode = true\n\tquotepath = false\n"
	if err := disk.Write(filepath.Join(dir, "config"), []byte(settings), 0o666); err != nil {
		return err
	}
	return disk.Write(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o666)
}

// Open opens the repository whose root is root. It never looks at an enclosing one.
func Open(root string) (*Repo, error) {
	r, err := locate(root)
	if err != nil {
		return nil, err
	}
	text, _, err := disk.Read(filepath.Join(r.common, "config"))
	if err == nil {
		err = config.NewDecoder(bytes.NewReader(text)).Decode(r.config)
	}
	if err != nil {
		return nil, fmt.Errorf("reading git's config: %w", err)
	}
	for key, supported := range map[string]string{"objectformat": "sha1", "refstorage": "files"} {
		if value := r.config.Section("extensions").Option(key); value != "" && value != supported {
			return nil, fmt.Errorf("the repository has %s = %s, which Nexus cannot write", key, value)
		}
	}
	r.reopen()
	return r, nil
}

func locate(root string) (*Repo, error) {
	r := &Repo{root: root, dir: filepath.Join(root, ".git"), config: config.New(), trees: map[plumbing.Hash]*object.Tree{}}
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
	if linked := follow(root, r.dir, "gitdir: "); linked != "" {
		r.dir = linked
	}
	if r.common = follow(r.dir, filepath.Join(r.dir, "commondir"), ""); r.common == "" {
		r.common = r.dir
	}
	if _, err := os.Stat(filepath.Join(r.dir, "HEAD")); disk.Absent(err) {
		return nil, ErrNoRepository
	} else if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Repo) reopen() {
	fs := dotgit.NewRepositoryFilesystem(osfs.New(r.dir), osfs.New(r.common))
	r.storage = filesystem.NewStorageWithOptions(fs, cache.NewObjectLRU(32*cache.MiByte), filesystem.Options{AlternatesFS: osfs.New("/")})
}

// again retries a read with a fresh handle: a git gc may have repacked what the old one knew.
func again[T any](r *Repo, read func() (T, error)) (result T, err error) {
	for range 3 {
		if result, err = read(); err == nil {
			break
		}
		r.reopen()
	}
	return result, err
}

// Branch returns the full name of the checked-out branch, or "" if HEAD is detached.
func (r *Repo) Branch() (string, error) {
	head, err := r.storage.Reference(plumbing.HEAD)
	if err != nil {
		return "", fmt.Errorf("reading git's HEAD: %w", err)
	}
	return head.Target().String(), nil
}

// Head returns the id of the checked-out commit, or "" before the first one.
func (r *Repo) Head() (string, error) {
	ref, err := r.storage.Reference(plumbing.HEAD)
	if err == nil && ref.Type() == plumbing.SymbolicReference {
		name := ref.Target()
		ref, err = again(r, func() (*plumbing.Reference, error) { return r.storage.Reference(name) })
		// go-git reports a ref that it cannot read as missing, and a commit
		// without its parent would orphan the history.
		if _, statErr := os.Stat(filepath.Join(r.common, name.String())); errors.Is(err, plumbing.ErrReferenceNotFound) && disk.Absent(statErr) {
			return "", nil
		}
	}
	if err == nil && ref.Hash().IsZero() {
		err = errors.New("it names no commit")
	}
	if err != nil {
		return "", fmt.Errorf("reading git's HEAD: %w", err)
	}
	return ref.Hash().String(), nil
}

// InProgress names the merge or rebase that is under way at root, or returns "".
func InProgress(root string) string {
	r, err := locate(root)
	if err != nil {
		return ""
	}
	for _, state := range [][2]string{{"MERGE_HEAD", "merge"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		if disk.Exists(filepath.Join(r.dir, state[0])) {
			return state[1]
		}
	}
	return ""
}

// Enclosing returns the root of another repository that tracks files under dir, or "".
func Enclosing(dir string) (string, error) {
	if _, err := locate(dir); err == nil {
		return "", nil
	}
	for root := filepath.Dir(dir); ; root = filepath.Dir(root) {
		if r, err := locate(root); err == nil {
			rel, _ := filepath.Rel(root, dir)
			ix, err := readIndex(filepath.Join(r.dir, "index"))
			if err != nil {
				return "", fmt.Errorf("cannot tell whether the repository at %s tracks this folder: %w", root, err)
			}
			if ix.hasUnder(filepath.ToSlash(rel) + "/") {
				return root, nil
			}
			return "", nil
		}
		if root == filepath.Dir(root) {
			return "", nil
		}
	}
}

// SetMergeDriver tells git which command merges the files marked merge=nexus.
// The setting is appended, so the rest of the config keeps its bytes.
func (r *Repo) SetMergeDriver(command string) error {
	if r.config.Section("merge").Subsection("nexus").Option("driver") == command {
		return nil
	}
	file := filepath.Join(r.common, "config")
	text, _, err := disk.Read(file)
	if err != nil {
		return err
	}
	added := config.New()
	added.Section("merge").Subsection("nexus").SetOption("name", "Nexus log and generated text").SetOption("driver", command)
	out := bytes.NewBuffer(append(bytes.TrimRight(text, "\n"), '\n'))
	if err := config.NewEncoder(out).Encode(added); err != nil {
		return err
	}
	return disk.Write(file, out.Bytes(), 0o666)
}
