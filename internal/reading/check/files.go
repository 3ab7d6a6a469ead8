package check

import (
	"path"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/vault"
)

func unreadable(c *checker, f *vault.File) {
	if m := f.Head().Unreadable; m.Text != "" {
		c.report(f.Path, m.Line, "", "%s", message.Stored(m.Text))
	}
}

func secret(c *checker, f *vault.File) {
	for _, m := range f.Note().Secrets {
		c.report(f.Path, m.Line, m.Text, "this line holds %s; take it out, and say where it is kept instead", message.Stored(m.Text))
	}
}

// How Nexus, Syncthing, Dropbox, Nextcloud and Obsidian Sync name a second version.
var conflictNames = []string{"(nexus conflict ", ".sync-conflict-", "conflicted copy", "конфликтующая копия"}

func mergeConflict(c *checker, f *vault.File) {
	if line := f.Note().ConflictLine; line > 0 {
		c.report(f.Path, line, "", "git's conflict markers start here; keep one version and remove them")
	}
	name := filename.Fold(path.Base(f.Path))
	for _, mark := range conflictNames {
		if strings.Contains(name, mark) {
			c.report(f.Path, 1, path.Base(f.Path), "this is a conflict copy; merge it into the original, then remove it")
		}
	}
}

func fileName(c *checker, f *vault.File) {
	if why := filename.Unportable(f.Path); why != "" {
		c.report(f.Path, 1, "", "%s; rename it, say to %s", message.Stored(why), filename.Mend(f.Path))
	}
}

func caseClashes(c *checker) error {
	first := make(map[string]string, len(c.Files()))
	folder := ""
	for _, f := range c.Files() {
		names := []string{f.Path}
		if dir, _ := path.Split(f.Path); dir != folder {
			for folder = dir; dir != ""; dir, _ = path.Split(dir[:len(dir)-1]) {
				names = append(names, dir)
			}
		}
		for _, name := range names {
			key := filename.Fold(name)
			if other, ok := first[key]; !ok {
				first[key] = name
			} else if other != name {
				c.report(f.Path, 1, other, "%s and %s are one name on Windows and macOS; rename either", other, name)
				break
			}
		}
	}
	return nil
}
