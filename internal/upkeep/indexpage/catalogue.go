package indexpage

import (
	"fmt"
	"hash/crc32"
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/schema"
)

// A type with fewer pages than this shares a catalogue with the other rare ones.
const minOwnCatalogue = 20

type catalogue struct {
	path, group string
	entries     []entry
	whole       bool // it has all of its group
}

func catalogueFolder(rules *schema.Schema) string { return rules.Layout.Mocs + "/catalog" }

// IsCatalogue reports whether a path is one that a generated catalogue can have.
func IsCatalogue(rules *schema.Schema, file string) bool {
	return strings.HasPrefix(file, catalogueFolder(rules)+"/catalog-")
}

func split(rules *schema.Schema, entries []entry) []catalogue {
	var catalogues []catalogue
	taken := map[string]bool{}
	add := func(group string, entries []entry) {
		parts := halve(entries)
		for i, part := range parts {
			name := "catalog-other"
			if group != "" {
				name = "catalog-" + filename.Slug(group)
			}
			if i > 0 {
				name += "-" + filename.Slug(note.Clip(part[0].key, 24))
			}
			file := filename.Free(catalogueFolder(rules)+"/"+name+".md", func(file string) bool { return taken[file] })
			taken[file], catalogues = true, append(catalogues, catalogue{file, group, part, len(parts) == 1})
		}
	}
	var rare []entry
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && entries[n].group == entries[0].group {
			n++
		}
		if n < minOwnCatalogue || entries[0].group == "" {
			rare = append(rare, entries[:n]...)
		} else {
			add(entries[0].group, entries[:n])
		}
		entries = entries[n:]
	}
	if len(rare) > 0 {
		add("", rare)
	}
	return catalogues
}

// halve cuts a list until each part fits. A cut falls at the page with the
// lowest hash near the middle, so a new page seldom moves one, and a commit
// rewrites one catalogue rather than all that follow.
func halve(entries []entry) [][]entry {
	if len(entries) < 4 || size(entries) <= maxBytes {
		return [][]entry{entries}
	}
	cut, lowest := 0, ^uint32(0)
	for i := len(entries) / 4; i < len(entries)*3/4; i++ {
		if hash := crc32.ChecksumIEEE([]byte(entries[i].path)); hash <= lowest {
			cut, lowest = i, hash
		}
	}
	return append(halve(entries[:cut]), halve(entries[cut:])...)
}

func contents(l lang.Lang, catalogues []catalogue) string {
	var out strings.Builder
	out.WriteString(l.Say("## Catalogues\n", "## Каталоги\n"))
	for _, c := range catalogues {
		label := note.Unescape(heading(l, c.group))
		if !c.whole {
			label += l.Say(", from ", ", начиная с ") + note.Clip(c.entries[0].key, 24)
		}
		fmt.Fprintf(&out, "- %s — %s\n", note.LinkTo(c.path, label), l.Count(len(c.entries), lang.Pages))
	}
	return out.String()
}

func writeCatalogues(p *change.Plan, l lang.Lang, catalogues []catalogue) error {
	wanted := map[string]string{}
	var files []string
	for _, f := range p.After.Under(catalogueFolder(p.Before.Schema)) {
		if IsCatalogue(p.Before.Schema, f.Path) {
			files = append(files, f.Path)
		}
	}
	for _, c := range catalogues {
		if wanted[c.path] = render(l, c.entries); p.After.File(c.path) == nil {
			files = append(files, c.path)
		}
	}
	empty := string(note.SetRegion(nil, ""))
	for _, file := range files {
		text, keep := wanted[file]
		if f := p.After.File(file); f != nil && keep && f.Rev == note.Rev(note.SetRegion(nil, text)) {
			continue
		}
		err := p.Update(file, change.Generated, func(data []byte) ([]byte, error) {
			if _, ours := note.Region(data); !ours && !keep {
				return data, nil
			}
			// One that is no longer needed stays only if a person wrote in it.
			if data = note.SetRegion(data, text); note.OneLine(string(data)) == note.OneLine(empty) {
				return nil, nil
			}
			return data, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
