package refactor

import (
	"cmp"
	"strings"

	"nexus/internal/text/note"
	"nexus/vault"
)

// dependsOn is a field whose plain values name pages.
const dependsOn = "depends_on"

// References returns the name in each link and sources entry of a file.
func References(snap *vault.Snapshot, f *vault.File) []string {
	var names []string
	for _, link := range f.Note().Links {
		names = append(names, link.Name())
	}
	for _, source := range snap.Sources(f) {
		names = append(names, withSlashes(source.Name))
	}
	return append(names, f.List(dependsOn)...)
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// Retargeter says what a reference is to become. The zero answer leaves it as it is.
type Retargeter func(name string, link note.Link) note.Retarget

// Rewrite retargets each reference of a file. A plain sources entry is given as a citation.
func Rewrite(snap *vault.Snapshot, f *vault.File, data []byte, retarget Retargeter) ([]byte, error) {
	data, err := note.Relink(f.Path, data, func(link note.Link) note.Retarget { return retarget(link.Name(), link) })
	if err != nil || !f.IsNote() {
		return data, err
	}
	data, err = rewriteDependencies(data, retarget)
	if err != nil {
		return nil, err
	}
	return rewriteSources(snap, f, data, retarget)
}

func holdsLink(value string) bool { return len(note.LinksIn(value)) > 0 }

func rewriteDependencies(data []byte, retarget Retargeter) ([]byte, error) {
	return note.MapItems(data, dependsOn, func(name string) string {
		if holdsLink(name) {
			return name
		}
		to := retarget(name, note.Link{Form: note.Wiki, Field: dependsOn})
		return cmp.Or(to.Name, name)
	})
}

func rewriteSources(snap *vault.Snapshot, f *vault.File, data []byte, retarget Retargeter) ([]byte, error) {
	renamed := map[string]string{}
	for _, source := range snap.Sources(f) {
		namesFile := source.File != nil || source.Missing
		if holdsLink(source.Text) || !namesFile {
			continue
		}
		if to := retarget(withSlashes(source.Name), note.Link{Form: note.Citation}); to.Name != "" {
			renamed[source.Text] = strings.Replace(source.Text, source.Name, to.Name, 1)
		}
	}
	return note.MapItems(data, snap.Schema.Key("sources"), func(text string) string {
		return cmp.Or(renamed[text], text)
	})
}
