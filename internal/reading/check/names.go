package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// namesOf returns the folded names by which a page is known: its title, and then its aliases.
func namesOf(f *vault.File) []string {
	names := []string{filename.Fold(f.Title())}
	for _, alias := range f.List("aliases") {
		names = append(names, filename.Fold(note.OneLine(alias)))
	}
	return names
}

// maxNamesakes keeps the check of a title that thousands of pages share from comparing them all.
const maxNamesakes = 8

func (r *run) readTitles() map[string][]*vault.File {
	titles := make(map[string][]*vault.File, len(r.Files()))
	for page := range r.Pages() {
		for _, name := range namesOf(page) {
			namesakes := titles[name]
			isListed := len(namesakes) > 0 && namesakes[len(namesakes)-1] == page
			if !isListed && len(namesakes) < maxNamesakes {
				titles[name] = append(namesakes, page)
			}
		}
	}
	return titles
}

func duplicate(c *checker, f *vault.File) {
	if f.Place != schema.Wiki {
		return
	}
	for i, name := range namesOf(f) {
		other := c.namesake(f, name)
		if other == nil {
			continue
		}
		merge := c.mergeOf(f, other)
		if i == 0 {
			at := atField(f, c.Schema.Key("title")).about(name)
			c.report(at, "%s also goes by the title %q; tell them apart, or merge them: %s", other.Path, name, merge)
		} else {
			at := atField(f, "aliases").about(name)
			c.report(at, "%s also goes by the alias %q; tell them apart, or merge them: %s", other.Path, name, merge)
		}
		return
	}
}

// mergeOf advises the same of both pages: that the less linked, or else the shorter, goes into the other.
func (r *run) mergeOf(a, b *vault.File) message.Call {
	if cmp.Or(r.Backlinks(a)-r.Backlinks(b), cmp.Compare(a.Size, b.Size), cmp.Compare(b.Path, a.Path)) > 0 {
		a, b = b, a
	}
	return message.Verb("merge").On("page", shellquote.Join(a.Path)).On("into", shellquote.Join(b.Path))
}

// frontPages are the names that any folder may give to the page about itself.
var frontPages = []string{"index", "_index", "readme"}

// namesake returns another page with the name, or nil. A page and its translation may share one.
func (r *run) namesake(f *vault.File, name string) *vault.File {
	if slices.Contains(frontPages, name) {
		return nil
	}
	for _, other := range r.titles()[name] {
		if other != f && languageOf(other) == languageOf(f) && !r.InParallelTrees(f.Path, other.Path) {
			return other
		}
	}
	return nil
}

func languageOf(f *vault.File) string { return filename.Fold(f.Text("language") + f.Text("lang")) }

func fileName(c *checker, f *vault.File) {
	if why := filename.Unportable(f.Path); why != "" {
		c.report(atTop(f.Path), "%s; rename it, say to %s", message.Stored(why), filename.Mend(f.Path))
	}
}

func caseClashes(c *checker) error {
	firstSpelling := make(map[string]string, len(c.Files()))
	lastFolder := ""
	for _, f := range c.Files() {
		names := []string{f.Path}
		folder, _ := path.Split(f.Path)
		if folder != lastFolder { // files come by path, so the one before has seen to the same folders
			names = append(names, withFoldersAbove(folder)...)
			lastFolder = folder
		}
		for _, name := range names {
			key := filename.Fold(name)
			other, isKnown := firstSpelling[key]
			if !isKnown {
				firstSpelling[key] = name
			} else if other != name {
				at := atTop(f.Path).about(other)
				c.report(at, "%s and %s are one name on Windows and macOS; rename either", other, name)
				break
			}
		}
	}
	return nil
}

// withFoldersAbove returns "a/b/" and "a/" for "a/b/".
func withFoldersAbove(folder string) (folders []string) {
	for folder != "" {
		folders = append(folders, folder)
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
	}
	return folders
}
