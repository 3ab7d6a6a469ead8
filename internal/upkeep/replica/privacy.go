package replica

import (
	"maps"
	"slices"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitrules"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
)

// These keep a pull from publishing what either clone kept out of git, or encrypted.

// losesFilter reports whether a version was stored through a filter, which may be a cipher, and would now not be.
func (c *checkout) losesFilter(file string, version content) bool {
	if !version.isPresent() {
		return false
	}
	filter := version.filter()
	return filter.MayHide() && c.After.Conversion(file).Filter != filter.Name
}

// checkFilters refuses a merge that leaves a file, which one side
// wrote under a filter, with the other side's rules and none.
func (c *checkout) checkFilters() error {
	if c.isFastForward() {
		return nil
	}
	files := slices.Collect(maps.Keys(c.result))
	for _, d := range c.outgoing.Differences {
		files = append(files, d.Path)
	}
	slices.Sort(files)
	for _, file := range files {
		version, err := c.here(file)
		if err != nil {
			return err
		}
		if !c.isCopy(file) && c.losesFilter(file, version) {
			return wouldLoseFilter(file, version.filter().Name)
		}
	}
	return nil
}

func wouldLoseFilter(file, filter string) error {
	const format = "%s was stored through the filter %s, and after the merge no rule would give it that"
	rule := gitrules.Literal(file) + " filter=" + filter
	return fault.New(fault.Conflict, format, file, filter).
		WithHint("Nothing was merged. Add the line %s to the .gitattributes at the vault's root, and sync again.", rule)
}

// keepIgnoring has git go on ignoring the files here whose rule the merge takes away. The next sync would commit them.
func (c *checkout) keepIgnoring() {
	paths := c.exposed()
	if len(paths) == 0 {
		return
	}
	c.Exclude = append(c.Exclude, paths...)
	c.Warn("ignored", "",
		"the remote dropped the rule that ignored %s; a new line in .git/info/exclude keeps that out of git",
		message.List(paths, 5))
}

// exposed returns what git ignores now and would not after the merge:
// a whole folder where it can, and single files in one that gains others.
func (c *checkout) exposed() []string {
	gainsFiles := map[string]bool{}
	for file := range c.result {
		for _, folder := range filename.FoldersAbove(file) {
			gainsFiles[folder+"/"] = true
		}
	}
	staysIgnored := func(folder, name string) bool {
		return name == ".git" || name == ".nexus" || c.After.IgnoredAs(folder+name) != ""
	}
	before := c.WorkTree()
	exposed := map[string]bool{}
	for _, item := range disk.Walk(c.tx.Root, staysIgnored) {
		_, arrives := c.result[item.Path]
		ignoredAs := before.IgnoredAs(item.Path)
		switch {
		case ignoredAs == "", arrives, c.displaced[item.Path], before.Tracks(item.Path):
		case gainsFiles[ignoredAs]:
			exposed[item.Path] = true
		default:
			exposed[ignoredAs] = true
		}
	}
	return slices.Sorted(maps.Keys(exposed))
}
