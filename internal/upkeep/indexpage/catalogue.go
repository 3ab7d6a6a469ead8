package indexpage

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"nexus/internal/change"
	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// A type with fewer pages than this shares a catalogue with the other rare ones.
const minOwnCatalogue = 20

// catalogue is a generated note that lists the pages of one group, or with no group the rare ones.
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

// split shares sorted entries out among catalogues.
func split(snap *vault.Snapshot, entries []entry) []catalogue {
	rules := snap.Schema
	var catalogues []catalogue
	var rare []entry
	for _, members := range byGroup(entries) {
		group := members[0].group
		if len(members) < minOwnCatalogue || group == "" {
			rare = append(rare, members...)
		} else {
			catalogues = append(catalogues, cataloguesOf(rules, group, members)...)
		}
	}
	if len(rare) > 0 {
		catalogues = append(catalogues, cataloguesOf(rules, "", rare)...)
	}
	makePathsDistinct(snap, catalogues)
	return catalogues
}

func byGroup(entries []entry) (groups [][]entry) {
	start := 0
	for end := 1; end <= len(entries); end++ {
		if end == len(entries) || startsGroup(entries, end) {
			groups = append(groups, entries[start:end])
			start = end
		}
	}
	return groups
}

// cataloguesOf names each catalogue after the group, and all but the first also after the page that it starts with.
func cataloguesOf(rules *schema.Schema, group string, entries []entry) (catalogues []catalogue) {
	parts := halve(entries)
	for i, part := range parts {
		name := "catalog-" + filename.Slug(cmp.Or(group, "other"))
		if i > 0 {
			name += "-" + filename.Slug(startOf(part))
		}
		catalogues = append(catalogues, catalogue{
			path:    catalogueFolder(rules) + "/" + name + ".md",
			group:   group,
			entries: part,
			whole:   len(parts) == 1,
		})
	}
	return catalogues
}

func startOf(entries []entry) string { return note.Clip(entries[0].key, 24) }

// makePathsDistinct also passes over a name that would take over links.
func makePathsDistinct(snap *vault.Snapshot, catalogues []catalogue) {
	taken := map[string]bool{}
	isTaken := func(file string) bool { return taken[file] || reference.WouldTakeAny(snap, file) }
	for i := range catalogues {
		catalogues[i].path = filename.Free(catalogues[i].path, isTaken)
		taken[catalogues[i].path] = true
	}
}

// halve cuts a list until each part fits. A cut falls at the page with the
// lowest hash near the middle, so a new page seldom moves one, and a commit
// rewrites one catalogue rather than all that follow.
func halve(entries []entry) [][]entry {
	if len(entries) < 4 || size(entries) <= maxBytes {
		return [][]entry{entries}
	}
	cut := 0
	var lowest uint32 = math.MaxUint32
	for i := len(entries) / 4; i < len(entries)*3/4; i++ {
		if hash := crc32.ChecksumIEEE([]byte(entries[i].path)); hash <= lowest {
			cut, lowest = i, hash
		}
	}
	return append(halve(entries[:cut]), halve(entries[cut:])...)
}

// contents returns the index's list of the catalogues.
func contents(l lang.Lang, catalogues []catalogue) string {
	var out strings.Builder
	out.WriteString(l.Say("## Catalogues\n", "## Каталоги\n"))
	for _, c := range catalogues {
		label := note.Unescape(heading(l, c.group))
		if !c.whole {
			label += l.Say(", from ", ", начиная с ") + startOf(c.entries)
		}
		fmt.Fprintf(&out, "- %s — %s\n", note.LinkTo(c.path, label), l.Count(len(c.entries), lang.Pages))
	}
	return out.String()
}

// writeCatalogues also clears those that are no longer needed.
func writeCatalogues(p *change.Plan, l lang.Lang, catalogues []catalogue) error {
	files := existingCatalogues(p.After.Snapshot)
	texts := map[string]string{}
	for _, c := range catalogues {
		texts[c.path] = render(l, c.entries)
		if p.After.File(c.path) == nil {
			files = append(files, c.path)
		}
	}
	for _, file := range files {
		var err error
		if text, isNeeded := texts[file]; isNeeded {
			err = writeCatalogue(p, file, text)
		} else {
			err = p.Update(file, change.Generated, cleared)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func existingCatalogues(snap *vault.Snapshot) (files []string) {
	for _, f := range snap.Under(catalogueFolder(snap.Schema)) {
		if IsCatalogue(snap.Schema, f.Path) {
			files = append(files, f.Path)
		}
	}
	return files
}

func writeCatalogue(p *change.Plan, file, text string) error {
	f := p.After.File(file)
	if f != nil && f.Rev == note.Rev(note.SetRegion(nil, text)) { // it need not be read
		return nil
	}
	return p.Update(file, change.Generated, func(data []byte) ([]byte, error) {
		return note.SetRegion(data, text), nil
	})
}

// cleared empties a catalogue's list. The file stays only if a person wrote in it.
func cleared(data []byte) ([]byte, error) {
	if _, isGenerated := note.Region(data); !isGenerated {
		return data, nil
	}
	data = note.SetRegion(data, "")
	bare := note.SetRegion(nil, "")
	if note.OneLine(string(data)) == note.OneLine(string(bare)) {
		return nil, nil
	}
	return data, nil
}
