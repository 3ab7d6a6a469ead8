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

func (c *checkout) losesFilter(file string, version content) bool {
	return version.exists() && filterOf(version).MayHide() && c.After.Conversion(file).Filter != filterOf(version).Name
}

// checkFilters refuses a merge that leaves a file, which one side wrote under a filter, with the other side's rules and none.
func (c *checkout) checkFilters() error {
	if c.join.Forward != "" {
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
		if c.copies[file] == "" && c.losesFilter(file, version) {
			return fault.New(fault.Conflict, "%s was stored through the filter %s, and after the merge no rule would give it that", file, filterOf(version).Name).
				WithHint("Nothing was merged. Add the line %s filter=%s to the .gitattributes at the vault's root, and sync again.",
					gitrules.Literal(file), filterOf(version).Name)
		}
	}
	return nil
}

// keepIgnoring has git go on ignoring the files here whose rule the merge takes away. The next sync would commit them.
func (c *checkout) keepIgnoring() {
	before := c.WorkTree()
	staysIgnored := func(folder, name string) bool {
		return name == ".git" || name == ".nexus" || c.After.IgnoredAs(folder+name) != ""
	}
	arriving := map[string]bool{}
	for file := range c.result {
		for _, folder := range filename.FoldersAbove(file) {
			arriving[folder+"/"] = true
		}
	}
	exposed := map[string]bool{}
	for _, item := range disk.Walk(c.tx.Root, staysIgnored) {
		_, arrives := c.result[item.Path]
		switch covered := before.IgnoredAs(item.Path); {
		case covered == "", arrives, c.displaced[item.Path], before.Tracks(item.Path):
		case arriving[covered]:
			exposed[item.Path] = true
		default:
			exposed[covered] = true
		}
	}
	if len(exposed) == 0 {
		return
	}
	paths := slices.Sorted(maps.Keys(exposed))
	c.Exclude = append(c.Exclude, paths...)
	c.Warn("ignored", "", "the remote dropped the rule that ignored %s; a new line in .git/info/exclude keeps that out of git", message.List(paths, 5))
}
