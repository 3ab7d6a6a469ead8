// Package indexpage keeps the generated part of index.md: every wiki page by
// type, or for a large wiki the catalogues that list them.
package indexpage

import (
	"slices"

	"nexus/internal/change"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

const (
	// maxInline pages, in maxBytes, are listed in the index itself.
	maxInline = 300
	// maxBytes leaves a catalogue room for its frame within 64 KiB.
	maxBytes = 56 << 10
	// In a vault of more than eagerFiles, an edit that changes no line of the
	// index does not look for lines that outside edits have changed.
	eagerFiles = 2000
)

// Update is the generator that runs in every transaction.
func Update(p *change.Plan) error {
	for _, s := range p.Steps() {
		if bearsOnIndex(p, s.Path) {
			return Rebuild(p)
		}
	}
	return nil
}

func bearsOnIndex(p *change.Plan, file string) bool {
	if isList(p.Before.Schema, file) {
		return true
	}
	if p.Before.Schema.Layout.Place(file) != schema.Wiki {
		return false
	}
	before, after := p.Before.File(file), p.After.File(file)
	if before == nil || after == nil {
		return true
	}
	return len(p.Before.Files()) <= eagerFiles || entryOf(before) != entryOf(after)
}

// isList reports whether a file is the index or a catalogue.
func isList(rules *schema.Schema, file string) bool {
	return rules.Layout.Place(file) == schema.Index || IsCatalogue(rules, file)
}

// Rebuild brings the index and the catalogues up to date.
func Rebuild(p *change.Plan) error {
	rules := p.Before.Schema
	if f := p.After.File(rules.Layout.Index); f != nil && f.Head().Unreadable.Text != "" {
		p.Warn("index-drift", f.Path, "the index was not updated: %s", message.Stored(f.Head().Unreadable.Text))
		return nil
	}
	if isPartial(p.Before.Vault) {
		return nil // a clone that has them all draws it
	}
	l := lang.Lang(rules.Language)
	entries := unlisted(p.After.Snapshot, p.Unpublished())
	var text string
	var catalogues []catalogue
	if len(entries) > maxInline || size(entries) > maxBytes {
		catalogues = split(p.After.Snapshot, entries)
		text = contents(l, catalogues)
	} else {
		text = render(l, entries)
	}
	if err := writeCatalogues(p, l, catalogues); err != nil {
		return err
	}
	return writeIndex(p, l, text)
}

func writeIndex(p *change.Plan, l lang.Lang, text string) error {
	return p.Update(p.Before.Schema.Layout.Index, change.Generated, func(data []byte) ([]byte, error) {
		if data == nil {
			title := l.Say("# Index\n", "# Указатель\n")
			return note.SetRegion([]byte(title), text), nil
		}
		if _, has := note.Region(data); !has && text == "" { // people list every page themselves
			return data, nil
		}
		return note.SetRegion(data, text), nil
	})
}

// isPartial reports whether a sparse checkout leaves out a page, the index or a catalogue.
func isPartial(v *vault.Vault) bool {
	return slices.ContainsFunc(v.AbsentNotes(), func(file string) bool {
		return v.Schema.Layout.Place(file) == schema.Wiki || isList(v.Schema, file)
	})
}

// Drift compares the index and the catalogues with the wiki. It returns the
// pages that they miss, and their generated links to pages that are gone.
func Drift(snap *vault.Snapshot) (missing []*vault.File, stale []vault.Edge) {
	if isPartial(snap.Vault) {
		return nil, nil
	}
	lists := slices.Clone(snap.Under(catalogueFolder(snap.Schema)))
	if index := snap.File(snap.Schema.Layout.Index); index != nil {
		lists = append(lists, index)
	}
	listed := map[*vault.File]bool{}
	for _, list := range lists {
		for _, e := range snap.Out(list) {
			listed[e.To] = true
			if e.To == nil && e.Link.Generated {
				stale = append(stale, e)
			}
		}
	}
	for page := range snap.Pages() {
		if !listed[page] {
			missing = append(missing, page)
		}
	}
	return missing, stale
}
