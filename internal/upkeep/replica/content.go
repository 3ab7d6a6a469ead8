package replica

import (
	"path"
	"slices"
	"strings"

	"nexus/internal/storage/action"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
)

// content is a version of a file: what a tree has at a path, or the bytes of a merge. The zero value is no file.
type content struct {
	gitstore.Entry
	tree   gitstore.Tree
	path   string
	merged []byte
	// staysOnDisk is set for a file that only leaves git.
	staysOnDisk bool
}

func contentOf(tree gitstore.Tree, file string) (content, error) {
	if file == "" {
		return content{}, nil
	}
	e, err := tree.Lookup(file)
	return content{Entry: e, tree: tree, path: file}, err
}

// isPresent is false for no file.
func (c content) isPresent() bool { return c.Mode != 0 }

// isStored reports whether git has the bytes, which it has not for those of a merge.
func (c content) isStored() bool { return c.Exists() }

// isStoredAs reports whether git knows two versions to be the same.
func (c content) isStoredAs(other content) bool { return c.isStored() && c.Entry == other.Entry }

// filter returns the one that the version was stored through.
func (c content) filter() gitstore.Filter {
	return gitstore.Filter{Name: c.tree.Conversion(c.path).Filter}
}

// here returns what this clone has at a path, as far as the merge has come.
func (m *pull) here(file string) (content, error) {
	if c, changed := m.result[file]; changed {
		return c, nil
	}
	return contentOf(m.ours, file)
}

// read returns a version as a person would see it, whatever git made of it for storing.
func (m *pull) read(c content) ([]byte, error) {
	if !c.isStored() {
		return c.merged, nil
	}
	data, err := c.tree.Read(c.path)
	if err != nil && m.predatesItsFilter(c) {
		return m.repo.Blob(c.Blob)
	}
	return data, err
}

// predatesItsFilter reports whether the log knows a blob as a file's own bytes,
// which were stored before the file was given a filter.
func (m *pull) predatesItsFilter(c content) bool {
	isOfBlob := func(line logfile.Change) bool { return note.SameRev(line.New, c.Blob) }
	wroteBlob := func(e logfile.Entry) bool {
		return !action.Commit.Is(e.Action) && slices.ContainsFunc(e.Changes, isOfBlob)
	}
	own, _ := m.Before.Log() // without it the filter's failure stands
	return slices.ContainsFunc(m.incoming.Entries, wroteBlob) || slices.ContainsFunc(own, wroteBlob)
}

func isObsidians(file string) bool {
	return strings.HasPrefix(file, ".obsidian") && strings.Contains(file, "/")
}

// isWindowState reports whether a file only says how one machine shows the vault. Each clone keeps its own.
func isWindowState(file string) bool {
	name := path.Base(file)
	if name == ".DS_Store" || name == "Thumbs.db" {
		return true
	}
	if !isObsidians(file) || strings.Count(file, "/") != 1 {
		return false
	}
	isSavedLayouts := name == "workspaces.json"
	return name == "cache" || strings.HasPrefix(name, "workspace") && !isSavedLayouts
}
