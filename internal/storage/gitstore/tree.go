package gitstore

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"nexus/internal/storage/gitrules"
)

// Mode is what kind of thing git has at a path.
type Mode uint32

// The modes.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
	folder     Mode = 0o040000
)

// IsFile reports whether the mode is a regular file's, executable or not.
func (m Mode) IsFile() bool { return m&^0o777 == Regular&^0o777 }

// Entry is what git has at a path. The zero Entry is nothing.
type Entry struct {
	Blob string `json:"blob,omitempty"`
	Mode Mode   `json:"mode,omitempty"`
}

// Exists reports whether there is anything.
func (e Entry) Exists() bool { return e.Blob != "" }

// Tree is the files of one commit.
type Tree struct {
	repo *Repo
	id   string
	// attributes are the tree's own, which need not be those of the working tree.
	attributes func() *gitrules.Attributes
}

// Tree returns the files of a commit. The commit "" has none.
func (r *Repo) Tree(commit string) (t Tree, err error) {
	t.repo = r
	if commit != "" {
		var c Commit
		c, err = r.Commit(commit)
		t.id = c.tree
	}
	t.attributes = sync.OnceValue(func() *gitrules.Attributes { return r.attributesFrom(t.ruleFile) })
	return t, err
}

// HeadTree returns the files of the checked-out commit.
func (r *Repo) HeadTree() (Tree, error) {
	head, err := r.Head()
	if err != nil {
		return Tree{}, err
	}
	return r.Tree(head)
}

// treeEntry is one name in a tree object.
type treeEntry struct {
	name  string
	mode  Mode
	rawID string
}

func (e treeEntry) id() string { return hex.EncodeToString([]byte(e.rawID)) }

func (e treeEntry) entry() Entry { return Entry{e.id(), e.mode} }

// sortName is a name as git orders it: a folder's ends in a slash.
func (e treeEntry) sortName() string {
	if e.mode == folder {
		return e.name + "/"
	}
	return e.name
}

const maxCachedTrees = 1024

func (r *Repo) entries(id string) ([]treeEntry, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if entries, cached := r.trees[id]; cached || id == "" {
		return entries, nil
	}
	entries, err := r.readTree(id)
	if err != nil {
		return nil, fmt.Errorf("reading git tree %s: %w", id, err)
	}
	if len(r.trees) > maxCachedTrees {
		clear(r.trees)
	}
	r.trees[id] = entries
	return entries, nil
}

func (r *Repo) readTree(id string) ([]treeEntry, error) {
	data, err := r.reader.object(treeKind, id)
	if err != nil {
		return nil, err
	}
	return parseTree(string(data), len(id)/2)
}

func parseTree(data string, idSize int) ([]treeEntry, error) {
	entries := make([]treeEntry, 0, len(data)/(idSize+20))
	for data != "" {
		head, rest, _ := strings.Cut(data, "\x00")
		octal, name, _ := strings.Cut(head, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || len(rest) < idSize {
			return nil, fmt.Errorf("it is damaged at %q", name)
		}
		entries = append(entries, treeEntry{name, Mode(mode), rest[:idSize]})
		data = rest[idSize:]
	}
	return entries, nil
}

func find(entries []treeEntry, sortName string) (int, bool) {
	return slices.BinarySearchFunc(entries, sortName, func(e treeEntry, name string) int {
		return strings.Compare(e.sortName(), name)
	})
}

// Lookup returns what is at a path. A folder's path ends in a slash.
func (t Tree) Lookup(path string) (Entry, error) {
	found := Entry{t.id, folder}
	for name := range strings.SplitAfterSeq(t.repo.gitPath(path), "/") {
		if name == "" {
			break
		}
		entries, err := t.repo.entries(found.Blob)
		i, ok := find(entries, name)
		if !ok {
			return Entry{}, err
		}
		found = entries[i].entry()
	}
	return found, nil
}

// Stored returns the blob at a path as git holds it, or nil if there is none.
func (t Tree) Stored(path string) ([]byte, error) {
	e, err := t.Lookup(path)
	if !e.Exists() || e.Mode == Submodule {
		return nil, err
	}
	return t.repo.Blob(e.Blob)
}

func (t Tree) ruleFile(path string) []byte {
	data, _ := t.Stored(path) // git too goes on without a file that it cannot read
	return data
}

// Conversion returns what git does to a file by this tree's own attributes.
func (t Tree) Conversion(path string) gitrules.Conversion {
	return t.attributes().Conversion(path, t.repo.unmarkedEndings())
}

// Read returns a file as a checkout of this tree would write it, or nil if there is none.
func (t Tree) Read(path string) ([]byte, error) {
	e, err := t.Lookup(path)
	if !e.Exists() {
		return nil, err
	}
	return t.repo.CheckOut(path, e, t.Conversion(path))
}

// Difference is a path that two trees disagree on.
type Difference struct {
	Path     string
	Old, New Entry
}

// All returns each file, symlink and submodule, as a difference from nothing.
func (t Tree) All() ([]Difference, error) { return t.Since(Tree{}) }

// Since lists what differs from old, in git's order.
func (t Tree) Since(old Tree) ([]Difference, error) {
	var found []Difference
	err := t.repo.compare("", old.id, t.id, &found)
	return found, err
}

func (r *Repo) compare(prefix, oldID, newID string, found *[]Difference) error {
	if oldID == newID {
		return nil
	}
	olds, err := r.entries(oldID)
	if err != nil {
		return err
	}
	news, err := r.entries(newID)
	for err == nil && len(olds)+len(news) > 0 {
		var before, after treeEntry
		takeOld := len(olds) > 0 && (len(news) == 0 || olds[0].sortName() <= news[0].sortName())
		takeNew := len(news) > 0 && (len(olds) == 0 || news[0].sortName() <= olds[0].sortName())
		if takeNew {
			after, news = news[0], news[1:]
		}
		if takeOld {
			before, olds = olds[0], olds[1:]
		}
		name := max(before.name, after.name) // they are the same, or one is empty
		switch {
		case before == after:
		case before.mode == folder || after.mode == folder:
			err = r.compare(prefix+name+"/", before.id(), after.id(), found)
		default:
			*found = append(*found, Difference{prefix + name, before.entry(), after.entry()})
		}
	}
	return err
}
