// Package reference finds and rewrites all that names a file: links, and the plain names in sources and relations.
// It tells which of them a new file would take over.
package reference

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/model/succession"
	"nexus/internal/text/note"
	"nexus/vault"
)

// IsRelation reports whether a field is one in which a page may name another without a link.
func IsRelation(snap *vault.Snapshot, key string) bool {
	const dependsOn = "depends_on"
	return strings.EqualFold(key, dependsOn) || strings.EqualFold(key, snap.Schema.Key(dependsOn)) ||
		succession.IsField(key)
}

// All returns the links of a file, and as links the plain names in its sources and relations.
func All(snap *vault.Snapshot, f *vault.File) []note.Link {
	links := slices.Clip(f.Note().Links)
	for _, source := range snap.Sources(f) {
		if namesFile(source) {
			links = append(links, asCitation(source))
		}
	}
	for _, field := range f.Head().Fields {
		if !IsRelation(snap, field.Key) {
			continue
		}
		for _, name := range field.Values {
			if !holdsLink(name) {
				links = append(links, asRelation(field.Key, name))
			}
		}
	}
	return links
}

func holdsLink(value string) bool { return len(note.LinksIn(value)) > 0 }

func namesFile(source vault.Source) bool {
	return (source.File != nil || source.Missing) && !holdsLink(source.Text)
}

func asCitation(source vault.Source) note.Link {
	_, anchor, _ := strings.Cut(strings.TrimSpace(source.Text), source.Name+"#")
	return note.Link{Target: strings.ReplaceAll(source.Name, `\`, "/"), Anchor: anchor, Form: note.Citation}
}

func asRelation(key, name string) note.Link {
	return note.Link{Target: name, Form: note.Wiki, Field: key}
}

// Retargeter says what a reference is to become. The zero answer leaves it as it is.
type Retargeter func(note.Link) note.Retarget

// Rewrite retargets all of a file's references.
func Rewrite(snap *vault.Snapshot, f *vault.File, data []byte, retarget Retargeter) ([]byte, error) {
	data, err := note.Relink(f.Path, data, retarget)
	if err != nil || !f.IsNote() {
		return data, err
	}
	for _, field := range f.Head().Fields {
		if !IsRelation(snap, field.Key) {
			continue
		}
		data, err = note.MapItems(data, field.Key, func(name string) string {
			if holdsLink(name) {
				return name
			}
			return cmp.Or(retarget(asRelation(field.Key, name)).Name, name)
		})
		if err != nil {
			return nil, err
		}
	}
	return rewriteSources(snap, f, data, retarget)
}

func rewriteSources(snap *vault.Snapshot, f *vault.File, data []byte, retarget Retargeter) ([]byte, error) {
	renamed := map[string]string{}
	for _, source := range snap.Sources(f) {
		if !namesFile(source) {
			continue
		}
		link := asCitation(source)
		to := retarget(link)
		text := strings.Replace(source.Text, source.Name, cmp.Or(to.Name, source.Name), 1)
		if to.Anchor != "" {
			text = strings.TrimSuffix(strings.TrimSpace(text), link.Anchor) + to.Anchor
		}
		renamed[source.Text] = text
	}
	key := snap.Schema.Key("sources")
	fields, _ := note.ParseFields(data)
	if _, has := fields.Get(key); !has { // a file is read by the standard name too
		key = "sources"
	}
	return note.MapItems(data, key, func(text string) string { return cmp.Or(renamed[text], text) })
}
