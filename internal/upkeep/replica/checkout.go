package replica

import (
	"maps"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
)

// checkout turns the result of a merge into edits of the files on disk.
type checkout struct {
	*pull
	change.Merge
	baseline *store.Baseline
	// removed holds the folded paths of what goes.
	removed map[string]bool
	// displaced holds the ignored files and folders that have to make way.
	displaced map[string]bool
}

func (m *pull) checkOut() error {
	rules, err := m.changedRuleFiles()
	if err != nil {
		return err
	}
	c := checkout{
		pull:      m,
		Merge:     change.Merge{Join: m.join, After: m.WorkTree().With(rules)},
		baseline:  m.tx.Baseline(),
		removed:   map[string]bool{},
		displaced: map[string]bool{},
	}
	for file, version := range m.result {
		if !version.isPresent() {
			c.removed[filename.Fold(file)] = true
		}
	}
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

// changedRuleFiles returns the new bytes of git's own files of rules, such as .gitignore.
func (m *pull) changedRuleFiles() (map[string][]byte, error) {
	rules := map[string][]byte{}
	for file, version := range m.result {
		if !gitstore.IsRuleFile(file) {
			continue
		}
		data, err := m.read(version)
		if err != nil {
			return nil, err
		}
		rules[file] = data
	}
	return rules, nil
}

func (c *checkout) isRemoved(file string) bool { return c.removed[filename.Fold(file)] }

func (c *checkout) put(file string, next content) error {
	recorded, err := c.ours.Lookup(file)
	if err != nil {
		return err
	}
	if recorded == next.Entry && next.merged == nil {
		return nil
	}
	edit := store.Edit{Path: file, Merged: store.Merged{As: next.Entry}}
	edit.Absent = c.changesOnlyInGit(file, recorded, next)
	if err := c.checkPath(edit); err != nil {
		return err
	}
	if err := c.fillInAfter(&edit, next); err != nil {
		return err
	}
	if !edit.Absent {
		if err := c.fillInBefore(&edit, recorded); err != nil {
			return err
		}
	}
	if next.Mode == gitstore.Submodule {
		edit.Absent = true
		if edit.Before != nil { // a file gives way to it
			removal := store.Edit{Path: file, Before: edit.Before, Merged: store.Merged{WasLink: edit.WasLink}}
			c.Edits = append(c.Edits, removal)
		}
	}
	if c.isCopy(file) && c.losesFilter(file, next) {
		edit.Private = true
		c.Exclude = append(c.Exclude, file)
	}
	c.Edits = append(c.Edits, edit)
	return nil
}

// changesOnlyInGit reports whether the disk is to be left as it is at a path.
func (c *checkout) changesOnlyInGit(file string, recorded gitstore.Entry, next content) bool {
	workTree := c.WorkTree()
	if !next.isPresent() {
		// A file that the other clone took out of git and now ignores is still wanted here.
		becomesIgnored := c.After.IgnoredAs(file) != "" && workTree.IgnoredAs(file) == ""
		if next.staysOnDisk || becomesIgnored || recorded.Mode == gitstore.Submodule {
			return true
		}
	}
	if !c.isCopy(file) && !workTree.Wants(file) { // a sparse checkout leaves it out
		return true
	}
	return isWindowState(file) && workTree.Overlooked(file)
}

// fillInAfter gives an edit its new bytes. A blob goes into the commit as it is,
// unless the file has come under other rules than those it was stored by.
func (c *checkout) fillInAfter(edit *store.Edit, next content) (err error) {
	if !next.isPresent() || next.Mode == gitstore.Submodule {
		return nil
	}
	conversion := c.After.Conversion(edit.Path)
	storedAlike := next.isStored() && next.tree.Conversion(next.path).Describe() == conversion.Describe()
	if !storedAlike && next.Mode.IsFile() && !c.isFastForward() {
		edit.As.Blob = ""
	}
	keepsBlob := edit.As.Exists()
	switch {
	case keepsBlob && edit.Absent: // nothing needs its bytes
	case keepsBlob && !storedAlike:
		edit.After, err = c.repo.CheckOut(edit.Path, next.Entry, conversion)
	default:
		edit.After, err = c.read(next)
	}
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
			WithHint("Nothing was merged.").
			WithHint("Undo the edit, or end that with git update-index --no-skip-worktree or --no-assume-unchanged.")
	}
	return uncommitted(file)
}

func uncommitted(file string) error {
	return fault.New(fault.Busy, "the remote changed %s, which holds an edit that is not committed here", file).
		WithHint("Nothing was merged. %s says what keeps it out of git.", message.Verb("sync"))
}
