package adopt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// synonyms lists each standard field, and after it other tools' names for it.
var synonyms = [][]string{
	{"title"},
	{"created", "date_created", "created_at"},
	{"updated", "last_updated", "modified", "date_updated", "date_modified", "updated_at"},
	{"type"},
	{"status"},
	{"tags"},
	{"sources", "source"},
	{"agent"},
	{"summary"},
}

// fieldName is a standard field, and the key that the vault has for it.
type fieldName struct{ standard, own string }

// use is a field as one page has it.
type use struct {
	page *vault.File
	note.Field
}

// findFields lists the standard fields that a fifth of the pages have, and any other that half of them have.
func (s *Survey) findFields(snap *vault.Snapshot, pages []*vault.File) {
	uses := usesByKey(pages)
	for _, names := range synonyms {
		standard := names[0]
		if standard == "sources" && !mostlyNameFiles(snap, uses["source"]) { // it may hold a book's title
			names = names[:1]
		}
		key := slices.MaxFunc(names, func(a, b string) int { return len(uses[a]) - len(uses[b]) })
		isCommon := isAtLeast(20, len(uses[key]), len(pages)) || key == "source" && citesRaw(snap, uses[key])
		if len(uses[key]) == 0 || !isCommon {
			continue
		}
		field := infer(snap, fieldName{standard: standard, own: key}, uses[key])
		// Only what nearly every page has is required.
		field.Optional = field.Optional || !isAtLeast(90, len(uses[key]), len(pages))
		s.addField(field)
		if key != standard {
			s.names = append(s.names, fieldName{standard: standard, own: key})
		}
		delete(uses, key)
	}
	for _, key := range slices.Sorted(maps.Keys(uses)) {
		if isAtLeast(50, len(uses[key]), len(pages)) && fitsSchema(key, uses[key]) {
			field := infer(snap, fieldName{own: key}, uses[key])
			field.Optional = true // Nexus could not fill it in
			s.addField(field)
		}
	}
}

func usesByKey(pages []*vault.File) map[string][]use {
	uses := map[string][]use{}
	for _, page := range pages {
		for _, field := range page.Head().Fields {
			key := strings.ToLower(field.Key)
			uses[key] = append(uses[key], use{page, field})
		}
	}
	return uses
}

// fitsSchema reports whether SCHEMA.md has a way to list a field.
func fitsSchema(key string, uses []use) bool {
	isNested := func(u use) bool { return u.Shape == note.Nested }
	return key != "" && !strings.HasSuffix(key, "?") && !slices.ContainsFunc(uses, isNested)
}

func (s *Survey) addField(field schema.Field) {
	s.fields = append(s.fields, field)
	s.Fields = append(s.Fields, field.Name+optionalMark(field))
}

// tally counts the pages by what they have in one field.
type tally struct {
	filled, lists, dates int
	// values goes by the folded first value.
	values map[string]int
}

func tallyOf(uses []use) tally {
	t := tally{values: map[string]int{}}
	for _, u := range uses {
		if u.Shape == note.List {
			t.lists++
		}
		if len(u.Values) == 0 {
			continue
		}
		t.filled++
		t.values[filename.Fold(strings.TrimSpace(u.Values[0]))]++
		if _, err := moment.Date(u.Values[0]); err == nil {
			t.dates++
		}
	}
	return t
}

var standardChoices = map[string][]string{
	"type":   {"project", "concept", "entity", "decision", "query", "incubation", "summary"},
	"status": {"active", "draft", "blocked", "accepted", "done", "archived", "superseded"},
}

// maxChoices is the most values that still look like a fixed set.
const maxChoices = 24

// infer returns the strictest type that the field's values nearly all fit.
func infer(snap *vault.Snapshot, name fieldName, uses []use) schema.Field {
	t := tallyOf(uses)
	isOftenEmpty := t.lists == 0 && !isAtLeast(90, t.filled, len(uses))
	field := schema.Field{Name: name.own, Type: "text", Optional: isOftenEmpty}
	switch standard := name.standard; {
	case standard == "tags":
		field.Type = "tags"
	case standard == "sources" && mostlyNameFiles(snap, uses):
		field.Type = "sources"
	case standard == "sources", t.lists > 0:
		field.Type = "list"
	case t.showsDates(standard):
		field.Type = "date"
	case standardChoices[standard] != nil && len(t.values) <= maxChoices:
		field.Type = "choice"
		field.Choices = t.choices(standardChoices[standard])
	}
	return field
}

// mostlyNameFiles reports whether half of the sources entries are URLs or files, even lost ones, and not free text.
func mostlyNameFiles(snap *vault.Snapshot, uses []use) bool {
	all, named := 0, 0
	for _, u := range uses {
		for _, value := range u.Values {
			all++
			if fileIn(snap, u.page, value) != nil || strings.Contains(value, "/") || filename.IsNote(value) ||
				note.IsURL(value) {
				named++
			}
		}
	}
	return isAtLeast(50, named, all)
}

func fileIn(snap *vault.Snapshot, page *vault.File, value string) *vault.File {
	name, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(value), `\`, "/"), "#")
	if links := note.LinksIn(value); len(links) > 0 {
		name = links[0].Name()
	}
	f, _ := snap.Resolve(page.Path, name)
	return f
}

func citesRaw(snap *vault.Snapshot, uses []use) bool {
	return slices.ContainsFunc(uses, func(u use) bool {
		return slices.ContainsFunc(u.Values, func(value string) bool {
			f := fileIn(snap, u.page, value)
			return f != nil && f.Place == schema.Raw
		})
	})
}

// showsDates asks less of a field that is meant for one.
func (t tally) showsDates(standard string) bool {
	percent := 90
	if standard == "created" || standard == "updated" {
		percent = 50
	}
	return t.filled > 0 && isAtLeast(percent, t.dates, t.filled)
}

// choices returns the values in use, and then the other standard ones.
// The commonest goes first, since that is the one that a new page gets.
func (t tally) choices(standard []string) []string {
	choices := slices.SortedFunc(maps.Keys(t.values), func(a, b string) int {
		return cmp.Or(t.values[b]-t.values[a], cmp.Compare(a, b))
	})
	for _, choice := range standard {
		if t.values[choice] == 0 {
			choices = append(choices, choice)
		}
	}
	return choices
}
