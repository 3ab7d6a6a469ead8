// Package indexpage keeps the generated part of index.md: every wiki page by
// type, or for a large wiki the catalogues that list them.
package indexpage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/parallel"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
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

type entry struct{ group, key, line, path string }

// Update is the generator that runs in every transaction.
func Update(p *change.Plan) error {
	for _, s := range p.Steps() {
		before, after := p.Before.File(s.Path), p.After.File(s.Path)
		switch place := p.Before.Schema.Layout.Place(s.Path); {
		case place == schema.Index, IsCatalogue(p.Before.Schema, s.Path):
			return Rebuild(p)
		case place != schema.Wiki:
		case before == nil || after == nil || len(p.Before.Files()) <= eagerFiles || entryOf(before) != entryOf(after):
			return Rebuild(p)
		}
	}
	return nil
}

// Rebuild brings the index and the catalogues up to date.
func Rebuild(p *change.Plan) error {
	rules := p.Before.Schema
	l := lang.Lang(rules.Language)
	if f := p.After.File(rules.Layout.Index); f != nil && f.Head().Unreadable.Text != "" {
		p.Warn("index-drift", f.Path, "the index was not updated: %s", f.Head().Unreadable.Text)
		return nil
	}
	if isPartial(p.Before.Vault) {
		return nil // a clone that has them all draws it
	}
	entries := unlisted(p.After.Snapshot, p.Unpublished())
	var text string
	var catalogues []catalogue
	if len(entries) > maxInline || size(entries) > maxBytes {
		catalogues = split(rules, entries)
		text = contents(l, catalogues)
	} else {
		text = render(l, entries)
	}
	if err := writeCatalogues(p, l, catalogues); err != nil {
		return err
	}
	return p.Update(rules.Layout.Index, change.Generated, func(data []byte) ([]byte, error) {
		if data == nil {
			data = []byte(l.Say("# Index\n", "# Указатель\n"))
		} else if _, has := note.Region(data); !has && text == "" {
			return data, nil
		}
		return note.SetRegion(data, text), nil
	})
}

// isPartial reports whether a sparse checkout leaves out a page, the index or a catalogue.
func isPartial(v *vault.Vault) bool {
	return slices.ContainsFunc(v.AbsentNotes(), func(file string) bool {
		place := v.Schema.Layout.Place(file)
		return place == schema.Wiki || place == schema.Index || IsCatalogue(v.Schema, file)
	})
}

// unlisted returns the published pages that the people's part of the index does not link to.
func unlisted(snap *vault.Snapshot, unpublished func(file string) bool) []entry {
	listed := map[*vault.File]bool{}
	if index := snap.File(snap.Schema.Layout.Index); index != nil {
		for _, e := range snap.Out(index) {
			listed[e.To] = listed[e.To] || !e.Link.Generated && !e.Link.Quiet
		}
	}
	pages := slices.DeleteFunc(slices.Collect(snap.Pages()), func(f *vault.File) bool { return listed[f] || unpublished(f.Path) })
	entries := make([]entry, len(pages))
	parallel.Each(len(pages), func(i int) { entries[i] = entryOf(pages[i]) })
	types, _ := snap.Schema.Field("type")
	rank := map[string]int{"": 1}
	for i, name := range types.Choices {
		rank[filename.Fold(name)] = i - len(types.Choices)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.group != b.group {
			return cmp.Or(rank[a.group]-rank[b.group], strings.Compare(a.group, b.group))
		}
		if order := strings.Compare(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(a.path, b.path)
	})
	return entries
}

func entryOf(f *vault.File) entry {
	e := entry{group: note.Clip(note.OneLine(note.Flatten(f.Type())), 40), key: filename.Fold(filename.Stem(f.Path)), path: f.Path,
		line: "- " + note.LinkTo(f.Path, note.Clip(f.Title(), 100))}
	if folder := path.Dir(f.Path); e.group == "" && folder != "." {
		e.group = filename.Fold(path.Base(folder))
		for kind, heading := range headings {
			if strings.EqualFold(heading[0], e.group) {
				e.group = kind
			}
		}
	}
	if summary := f.Summary(); summary != "" {
		e.line += " — " + note.Plain(summary, 240)
	}
	e.line += "\n"
	return e
}

func size(entries []entry) (bytes int) {
	for i, e := range entries {
		if bytes += len(e.line); i == 0 || e.group != entries[i-1].group {
			bytes += 2*len(e.group) + 32
		}
	}
	return bytes
}

func render(l lang.Lang, entries []entry) string {
	var out strings.Builder
	out.Grow(size(entries))
	for i, e := range entries {
		if i == 0 || e.group != entries[i-1].group {
			if i > 0 {
				out.WriteByte('\n')
			}
			out.WriteString("## " + heading(l, e.group) + "\n")
		}
		out.WriteString(e.line)
	}
	return out.String()
}

var headings = map[string][2]string{
	"project": {"Projects", "Проекты"}, "concept": {"Concepts", "Понятия"}, "entity": {"Entities", "Сущности"},
	"decision": {"Decisions", "Решения"}, "query": {"Queries", "Вопросы"}, "incubation": {"Incubations", "Замыслы"},
	"summary": {"Summaries", "Сводки"}, "": {"Other pages", "Прочие страницы"},
}

func heading(l lang.Lang, group string) string {
	if known, ok := headings[group]; ok {
		return l.Say(known[0], known[1])
	}
	runes := []rune(note.OneLine(group) + " ")
	return note.Escape(strings.ToUpper(string(runes[0])) + strings.TrimSpace(string(runes[1:])))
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
			if listed[e.To] = true; e.To == nil && e.Link.Generated {
				stale = append(stale, e)
			}
		}
	}
	return slices.DeleteFunc(slices.Collect(snap.Pages()), func(f *vault.File) bool { return listed[f] }), stale
}
