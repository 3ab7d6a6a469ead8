package replica

import (
	"bytes"
	"slices"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// clearPlace makes way for a path that is new to git.
func (c *checkout) clearPlace(edit *store.Edit) error {
	file := edit.Path
	for _, folder := range slices.Backward(filename.FoldersAbove(file)) {
		if at := c.tx.Path(folder); disk.Exists(at) && !disk.IsFolder(at) {
			return c.displace(folder)
		}
	}
	onDisk := c.tx.Path(file)
	switch {
	case disk.IsFolder(onDisk) && edit.As.Mode == gitstore.Submodule, !disk.Exists(onDisk):
		return nil
	case disk.IsFolder(onDisk):
		return c.displaceFolder(file)
	case c.isRemoved(file): // a disk that ignores case shows a file that is being renamed under both names
		return nil
	}
	if current, err := c.tx.Read(file); err == nil && disk.IsFile(onDisk) && bytes.Equal(current, edit.After) {
		edit.Before = current
		return nil
	}
	return c.displace(file)
}

// displace renames an ignored file that is in the way. Git would overwrite it.
func (c *checkout) displace(file string) error {
	switch {
	case c.isRemoved(file), c.displaced[file]:
		return nil
	case !c.WorkTree().Ignored(file):
		return uncommitted(file)
	}
	beside := c.setAside(file)
	c.Edits = append(c.Edits, store.Edit{Path: beside, From: file, Private: true})
	c.Exclude = append(c.Exclude, beside)
	return nil
}

// setAside marks a file or a folder as displaced, warns of it, and returns its new name.
func (c *checkout) setAside(file string) string {
	c.displaced[file] = true
	beside := store.ConflictCopy(file, note.ShortRev(c.join.Commit))
	c.Warn("merge-conflict", file,
		"the remote now has this name; what git ignored here is in %s, and stays out of git", beside)
	return beside
}

// displaceFolder renames what is left of a folder that becomes a file.
func (c *checkout) displaceFolder(folder string) error {
	left := slices.DeleteFunc(c.tx.Contents(folder), func(item disk.Item) bool { return c.isRemoved(item.Path) })
	if len(left) == 0 {
		return nil
	}
	beside := c.setAside(folder)
	isRepository := disk.Exists(c.tx.Path(folder + "/.git"))
	for _, item := range left {
		if !isRepository && !c.WorkTree().Ignored(item.Path) {
			return uncommitted(item.Path)
		}
		c.Edits = append(c.Edits, store.Edit{Path: beside + item.Path[len(folder):], From: item.Path, Private: true})
	}
	c.Folders = append(c.Folders, logfile.Folder{From: folder, To: beside})
	c.Exclude = append(c.Exclude, beside+"/")
	return nil
}
