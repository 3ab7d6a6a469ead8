package replica

import (
	"bytes"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// separateFilesFromFolders lets a folder keep a name that the other side gave to a file, which goes beside it.
func (m *pull) separateFilesFromFolders() error {
	if m.join.Forward != "" {
		return nil
	}
	all, err := m.ours.All()
	if err != nil {
		return err
	}
	files := map[string]bool{}
	for _, d := range all {
		files[d.Path] = true
	}
	for file, c := range m.result {
		files[file] = c.exists()
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		for _, folder := range filename.FoldersAbove(file) {
			if !files[file] || !files[folder] {
				continue
			}
			displaced, err := m.here(folder)
			if err != nil {
				return err
			}
			beside, err := m.keepCopy(folder, displaced)
			if err != nil {
				return err
			}
			m.result[folder], files[folder] = content{}, false
			m.tell(folder, "one clone has a folder of this name and the other a file, which is now "+beside)
		}
	}
	return nil
}

// checkout turns the result of a merge into edits of the files on disk.
type checkout struct {
	*pull
	change.Merge
	baseline *store.Baseline
	// removed holds the folded paths of what goes, and displaced what has to make way.
	removed, displaced map[string]bool
}

func (m *pull) checkOut() error {
	c := checkout{pull: m, baseline: m.tx.Baseline(), removed: map[string]bool{}, displaced: map[string]bool{}}
	rules := map[string][]byte{}
	for file, version := range m.result {
		if !version.exists() {
			c.removed[filename.Fold(file)] = true
		}
		if gitstore.IsRuleFile(file) {
			var err error
			rules[file], err = m.read(version)
			if err != nil {
				return err
			}
		}
	}
	c.Join, c.After = m.join, m.WorkTree().With(rules)
	for _, file := range slices.Sorted(maps.Keys(m.result)) {
		if err := c.put(file, m.result[file]); err != nil {
			return err
		}
	}
	if len(rules) > 0 {
		c.keepIgnoring()
	}
	m.Merge = &c.Merge
	return c.checkFilters()
}

func (c *checkout) put(file string, next content) error {
	recorded, err := c.ours.Lookup(file)
	if err != nil || recorded == next.Entry && next.merged == nil {
		return err
	}
	edit := store.Edit{Path: file, Merged: store.Merged{As: next.Entry}}
	// A file that the other clone took out of git and now ignores is still wanted here.
	untracked := !next.exists() && (next.staysOnDisk || c.After.IgnoredAs(file) != "" && c.WorkTree().IgnoredAs(file) == "")
	edit.Absent = untracked || !next.exists() && recorded.Mode == gitstore.Submodule || c.copies[file] == "" && !c.WorkTree().Wants(file)
	edit.Absent = edit.Absent || isWindowState(file) && c.WorkTree().Overlooked(file)
	if err := c.checkPath(file, edit.Absent); err != nil {
		return err
	}
	if err := c.fillIn(&edit, next); err != nil {
		return err
	}
	if !edit.Absent {
		if err := c.fillInBefore(&edit, recorded); err != nil {
			return err
		}
	}
	if next.Mode == gitstore.Submodule && edit.Before != nil { // a file gives way to it
		c.Edits = append(c.Edits, store.Edit{Path: file, Before: edit.Before, Merged: store.Merged{WasLink: edit.WasLink}})
	}
	edit.Absent = edit.Absent || next.Mode == gitstore.Submodule
	if c.copies[file] != "" && c.losesFilter(file, next) {
		edit.Private = true
		c.Exclude = append(c.Exclude, file)
	}
	c.Edits = append(c.Edits, edit)
	return nil
}

// fillIn gives an edit its new bytes. A blob goes into the commit as it is,
// unless the file has come under other rules than those it was stored by.
func (c *checkout) fillIn(edit *store.Edit, next content) (err error) {
	if !next.exists() || next.Mode == gitstore.Submodule {
		return nil
	}
	conversion := c.After.Conversion(edit.Path)
	storedAlike := next.Exists() && next.tree.Conversion(next.path).Describe() == conversion.Describe()
	if !storedAlike && next.Mode.IsFile() && c.join.Forward == "" {
		edit.As.Blob = ""
	}
	if edit.Absent && edit.As.Exists() {
		return nil
	}
	if edit.As.Exists() && !storedAlike {
		edit.After, err = c.repo.CheckOut(edit.Path, next.Entry, conversion)
		return err
	}
	edit.After, err = c.read(next)
	return err
}

// fillInBefore gives an edit the bytes that it replaces, which git must hold.
func (c *checkout) fillInBefore(edit *store.Edit, recorded gitstore.Entry) (err error) {
	file := edit.Path
	if !recorded.Exists() || recorded.Mode == gitstore.Submodule {
		return c.clearPlace(edit)
	}
	edit.WasLink = disk.IsSymlink(c.tx.Path(file))
	switch {
	case edit.WasLink:
		edit.Before, err = c.tx.ReadLink(file)
	case !disk.IsFolder(c.tx.Path(file)):
		edit.Before, err = c.tx.Read(file)
	}
	if err != nil || c.baseline.Matches(file, recorded.Blob, edit.Before) {
		return err
	}
	if c.WorkTree().Overlooked(file) {
		return fault.New(fault.Busy, "the remote changed %s, which holds an edit that git is told to overlook", file).
			WithHint("Nothing was merged. Undo the edit, or end that with git update-index --no-skip-worktree or --no-assume-unchanged.")
	}
	return uncommitted(file)
}

func uncommitted(file string) error {
	return fault.New(fault.Busy, "the remote changed %s, which holds an edit that is not committed here", file).
		WithHint("Nothing was merged. nexus sync says what keeps it out of git.")
}

// clearPlace makes way for a path that is new to git.
func (c *checkout) clearPlace(edit *store.Edit) error {
	file, onDisk := edit.Path, c.tx.Path(edit.Path)
	for _, folder := range slices.Backward(filename.FoldersAbove(file)) {
		if at := c.tx.Path(folder); disk.Exists(at) && !disk.IsFolder(at) {
			return c.displace(folder)
		}
	}
	switch {
	case disk.IsFolder(onDisk) && edit.As.Mode == gitstore.Submodule, !disk.Exists(onDisk):
		return nil
	case disk.IsFolder(onDisk):
		return c.displaceFolder(file)
	case c.removed[filename.Fold(file)]: // a disk that ignores case shows a file that is being renamed under both names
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
	case c.removed[filename.Fold(file)], c.displaced[file]:
		return nil
	case !c.WorkTree().Ignored(file):
		return uncommitted(file)
	}
	beside := c.asideName(file)
	c.Edits = append(c.Edits, store.Edit{Path: beside, From: file, Private: true})
	c.Exclude = append(c.Exclude, beside)
	return nil
}

func (c *checkout) asideName(file string) string {
	c.displaced[file] = true
	beside := store.ConflictCopy(file, note.ShortRev(c.join.Commit))
	c.Warn("merge-conflict", file, "the remote now has this name; what git ignored here is in %s, and stays out of git", beside)
	return beside
}

// displaceFolder renames what is left of a folder that becomes a file.
func (c *checkout) displaceFolder(folder string) error {
	left := slices.DeleteFunc(c.tx.Contents(folder), func(item disk.Item) bool { return c.removed[filename.Fold(item.Path)] })
	if len(left) == 0 {
		return nil
	}
	beside := c.asideName(folder)
	for _, item := range left {
		if !c.WorkTree().Ignored(item.Path) && !disk.Exists(c.tx.Path(folder+"/.git")) {
			return uncommitted(item.Path)
		}
		c.Edits = append(c.Edits, store.Edit{Path: beside + item.Path[len(folder):], From: item.Path, Private: true})
	}
	c.Folders = append(c.Folders, logfile.Folder{From: folder, To: beside})
	c.Exclude = append(c.Exclude, beside+"/")
	return nil
}

// checkPath refuses a path that would lead out of the vault, or into .git or .nexus, on this system or another.
func (c *checkout) checkPath(file string, absent bool) error {
	refuse := func(why string) error {
		return fault.New(fault.Failed, "the remote has a file that cannot be written here: %s: %s", file, why).
			WithHint("Nothing was merged. Rename it in the clone that has it.")
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // which macOS passes over
			return -1
		}
		return r
	}, filename.Fold(file))
	names := strings.Split(visible, "/")
	reserved := slices.ContainsFunc(names, func(name string) bool { return slices.Contains([]string{".git", "git~1", "..", ".", ""}, name) })
	if reserved || names[0] == ".nexus" || names[0] == "nexus~1" {
		return refuse("the name is git's or Nexus's own")
	}
	if absent {
		return nil
	}
	if why := filename.Unportable(file); runtime.GOOS == "windows" && why != "" {
		return refuse(why)
	}
	for _, folder := range filename.FoldersAbove(file) {
		if disk.IsSymlink(c.tx.Path(folder)) && !c.removed[filename.Fold(folder)] || !filepath.IsLocal(folder) {
			return refuse(folder + " is a symlink")
		}
	}
	return nil
}
