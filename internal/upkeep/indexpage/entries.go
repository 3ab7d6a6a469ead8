package indexpage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"nexus/internal/parallel"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// entry is one page in a list.
type entry struct {
	// group is the page's type, under which it stands in the order of key.
	group, key string
	path       string
	line       string
}

// unlisted returns, in their order, the published pages that the people's part of the index does not link to.
func unlisted(snap *vault.Snapshot, isUnpublished func(file string) bool) []entry {
	listed := listedByPeople(snap)
	var pages []*vault.File
	for page := range snap.Pages() {
		if !listed[page] && !isUnpublished(page.Path) {
			pages = append(pages, page)
		}
	}
	entries := make([]entry, len(pages))
	parallel.Each(len(pages), func(i int) { entries[i] = entryOf(pages[i]) })
	sortEntries(snap.Schema, entries)
	return entries
}

func listedByPeople(snap *vault.Snapshot) map[*vault.File]bool {
	index := snap.File(snap.Schema.Layout.Index)
	if index == nil {
		return nil
	}
	listed := map[*vault.File]bool{}
	for _, e := range snap.Out(index) {
		if !e.Link.Generated && !e.Link.Quiet {
			listed[e.To] = true
		}
	}
	return listed
}

// sortEntries puts the schema's types first, in its order, then other types by name, and last the pages with none.
func sortEntries(rules *schema.Schema, entries []entry) {
	types, _ := rules.Field("type")
	rank := map[string]int{"": 1} // a type that is not here has 0
	for i, name := range types.Choices {
		rank[filename.Fold(name)] = i - len(types.Choices)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.group != b.group:
			return cmp.Or(rank[a.group]-rank[b.group], strings.Compare(a.group, b.group))
		case a.key != b.key:
			return strings.Compare(a.key, b.key)
		}
		return strings.Compare(a.path, b.path)
	})
}

func entryOf(f *vault.File) entry {
	line := "- " + note.LinkTo(f.Path, note.Clip(f.Title(), 100))
	if summary := f.Summary(); summary != "" {
		line += " — " + note.Plain(summary, 240)
	}
	return entry{
		group: groupOf(f),
		key:   filename.Fold(filename.Stem(f.Path)),
		path:  f.Path,
		line:  line + "\n",
	}
}

// groupOf goes by the folder for a page that has no type.
func groupOf(f *vault.File) string {
	ownType := note.Clip(note.OneLine(note.Flatten(f.Type())), 40)
	folder := path.Dir(f.Path)
	if ownType != "" || folder == "." {
		return ownType
	}
	name := filename.Fold(path.Base(folder))
	for group, title := range headings {
		if strings.EqualFold(title.English, name) {
			return group
		}
	}
	return name
}

func startsGroup(entries []entry, i int) bool {
	return i == 0 || entries[i].group != entries[i-1].group
}

// size returns about how many bytes render gives, with room for each heading in either language.
func size(entries []entry) (bytes int) {
	for i, e := range entries {
		bytes += len(e.line)
		if startsGroup(entries, i) {
			bytes += 2*len(e.group) + 32
		}
	}
	return bytes
}

func render(l lang.Lang, entries []entry) string {
	var out strings.Builder
	out.Grow(size(entries))
	for i, e := range entries {
		if startsGroup(entries, i) {
			if i > 0 {
				out.WriteByte('\n')
			}
			out.WriteString("## " + heading(l, e.group) + "\n")
		}
		out.WriteString(e.line)
	}
	return out.String()
}

var headings = map[string]lang.Phrase{
	"project":    {English: "Projects", Russian: "Проекты"},
	"concept":    {English: "Concepts", Russian: "Понятия"},
	"entity":     {English: "Entities", Russian: "Сущности"},
	"decision":   {English: "Decisions", Russian: "Решения"},
	"query":      {English: "Queries", Russian: "Вопросы"},
	"incubation": {English: "Incubations", Russian: "Замыслы"},
	"summary":    {English: "Summaries", Russian: "Сводки"},
	"":           {English: "Other pages", Russian: "Прочие страницы"},
}

func heading(l lang.Lang, group string) string {
	if known, ok := headings[group]; ok {
		return known.In(l)
	}
	letters := []rune(note.OneLine(group) + " ") // so that there is a first one
	first := strings.ToUpper(string(letters[0]))
	rest := strings.TrimSpace(string(letters[1:]))
	return note.Escape(first + rest)
}
