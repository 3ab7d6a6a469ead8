package gitstore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Tree is the files of one commit.
type Tree struct {
	repo *Repo
	id   plumbing.Hash
}

// Tree returns the files of a commit. The commit "" has none.
func (r *Repo) Tree(commit string) (Tree, error) {
	if commit == "" {
		return Tree{repo: r}, nil
	}
	c, err := r.Commit(commit)
	return Tree{repo: r, id: c.tree}, err
}

// HeadTree returns the files of the checked-out commit.
func (r *Repo) HeadTree() (Tree, error) {
	head, err := r.Head()
	if err != nil {
		return Tree{}, err
	}
	return r.Tree(head)
}

func (r *Repo) entries(id plumbing.Hash) ([]object.TreeEntry, error) {
	if id.IsZero() {
		return nil, nil
	}
	tree, ok := r.trees[id]
	if !ok {
		var err error
		if tree, err = again(r, func() (*object.Tree, error) { return object.GetTree(r.storage, id) }); err != nil {
			return nil, fmt.Errorf("reading git tree %s: %w", id, err)
		}
		if len(r.trees) > 256 {
			clear(r.trees)
		}
		r.trees[id] = tree
	}
	return tree.Entries, nil
}

// sortName is a name as git orders it: a folder's ends in a slash.
func sortName(e object.TreeEntry) string {
	if e.Mode == filemode.Dir {
		return e.Name + "/"
	}
	return e.Name
}

func find(entries []object.TreeEntry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e object.TreeEntry, name string) int { return strings.Compare(sortName(e), name) })
}

// Lookup returns the id of the blob at path, or "" if there is none.
func (t Tree) Lookup(path string) (string, error) {
	id := t.id
	for name := range strings.SplitAfterSeq(t.repo.gitPath(path), "/") {
		entries, err := t.repo.entries(id)
		i, ok := find(entries, name)
		if !ok {
			return "", err
		}
		id = entries[i].Hash
	}
	return id.String(), nil
}

// Read returns the bytes at path, or nil if there is no such file.
func (t Tree) Read(path string) ([]byte, error) {
	id, err := t.Lookup(path)
	if id == "" {
		return nil, err
	}
	return t.repo.Blob(id)
}

// Difference is a file that two trees disagree on. An empty id means no file.
type Difference struct{ Path, Old, New string }

// Files returns the blob id of each regular file. Symlinks and submodules are left out.
func (t Tree) Files() (map[string]string, error) {
	added, err := t.Since(Tree{})
	files := make(map[string]string, len(added))
	for _, d := range added {
		files[d.Path] = d.New
	}
	return files, err
}

// Since lists the regular files that differ from those in old.
func (t Tree) Since(old Tree) ([]Difference, error) {
	var found []Difference
	err := t.repo.compare("", old.id, t.id, &found)
	return found, err
}

func (r *Repo) compare(prefix string, oldID, newID plumbing.Hash, found *[]Difference) error {
	if oldID == newID {
		return nil
	}
	olds, err := r.entries(oldID)
	if err != nil {
		return err
	}
	news, err := r.entries(newID)
	for err == nil && len(olds)+len(news) > 0 {
		var before, after object.TreeEntry
		takeOld := len(olds) > 0 && (len(news) == 0 || sortName(olds[0]) <= sortName(news[0]))
		if len(news) > 0 && (len(olds) == 0 || sortName(news[0]) <= sortName(olds[0])) {
			after, news = news[0], news[1:]
		}
		if takeOld {
			before, olds = olds[0], olds[1:]
		}
		name := max(before.Name, after.Name)
		if before.Mode == filemode.Dir || after.Mode == filemode.Dir {
			err = r.compare(prefix+name+"/", before.Hash, after.Hash, found)
		} else if before.Hash != after.Hash && fileID(before) != fileID(after) {
			*found = append(*found, Difference{prefix + name, fileID(before), fileID(after)})
		}
	}
	return err
}

func fileID(e object.TreeEntry) string {
	if !e.Mode.IsFile() || e.Mode == filemode.Symlink {
		return ""
	}
	return e.Hash.String()
}

// patch writes the tree that results from updates, which are sorted by path and
// lie under a prefix of the given length. Only changed trees are read or written.
// It fills in the mode that each updated file has.
func (r *Repo) patch(id plumbing.Hash, prefix int, updates []Update) (plumbing.Hash, error) {
	old, err := r.entries(id)
	if err != nil {
		return id, err
	}
	entries := make([]object.TreeEntry, 0, len(old)+len(updates))
	for len(updates) > 0 {
		u := &updates[0]
		name, _, isDir := strings.Cut(u.Path[prefix:], "/")
		entry, count := object.TreeEntry{Name: name, Mode: filemode.Regular, Hash: plumbing.NewHash(u.Blob)}, 1
		if isDir {
			entry = object.TreeEntry{Name: name, Mode: filemode.Dir}
		}
		i, exists := find(old, sortName(entry))
		if isDir {
			for folder := u.Path[:prefix+len(name)+1]; count < len(updates) && strings.HasPrefix(updates[count].Path, folder); {
				count++
			}
			if exists {
				entry.Hash = old[i].Hash
			}
			if entry.Hash, err = r.patch(entry.Hash, prefix+len(name)+1, updates[:count]); err != nil {
				return id, err
			}
		} else {
			if exists && old[i].Mode == filemode.Executable {
				entry.Mode = filemode.Executable
			}
			u.mode = entry.Mode
		}
		entries, old, updates = append(entries, old[:i]...), old[i:], updates[count:]
		if exists {
			old = old[1:]
		}
		if !entry.Hash.IsZero() {
			entries = append(entries, entry)
		}
	}
	if entries = withoutClashes(append(entries, old...), r.trees[id]); len(entries) == 0 && prefix > 0 {
		return plumbing.ZeroHash, nil
	}
	return r.writeEncoded(&object.Tree{Entries: entries})
}

// withoutClashes drops the older of a file and a folder that share a name.
func withoutClashes(entries []object.TreeEntry, before *object.Tree) []object.TreeEntry {
	for i := 0; before != nil && i < len(entries); i++ {
		if entries[i].Mode != filemode.Dir {
			continue
		}
		if file, clash := find(entries, entries[i].Name); clash {
			if _, wasFile := find(before.Entries, entries[i].Name); !wasFile {
				file = i
			}
			entries = slices.Delete(entries, file, file+1)
			i--
		}
	}
	return entries
}

func (r *Repo) writeEncoded(o object.Object) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := o.Encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	data, err := readAll(encoded)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return r.writeObject(encoded.Type(), data)
}
