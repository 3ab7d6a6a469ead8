package check

import (
	"path"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/vault"
)

func unreadable(c *checker, f *vault.File) {
	if why := f.Head().Unreadable; why.Text != "" {
		c.report(atLine(f.Path, why.Line), "%s", message.Stored(why.Text))
	}
}

func secret(c *checker, f *vault.File) {
	for _, found := range f.Note().Secrets {
		at := atLine(f.Path, found.Line).about(found.Text)
		c.report(at, "this line holds %s; take it out, and say where it is kept instead", message.Stored(found.Text))
	}
}

// How Nexus, Syncthing, Dropbox, Nextcloud and Obsidian Sync name a second version.
var conflictNames = []string{"(nexus conflict ", ".sync-conflict-", "conflicted copy", "конфликтующая копия"}

func mergeConflict(c *checker, f *vault.File) {
	if line := f.Note().ConflictLine; line > 0 {
		c.report(atLine(f.Path, line), "git's conflict markers start here; keep one version and remove them")
	}
	name := path.Base(f.Path)
	folded := filename.Fold(name)
	for _, mark := range conflictNames {
		if strings.Contains(folded, mark) {
			c.report(atTop(f.Path).about(name), "this is a conflict copy; merge it into the original, then remove it")
		}
	}
}
