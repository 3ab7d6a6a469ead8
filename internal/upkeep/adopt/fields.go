package adopt

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// synonyms are other tools' names for the standard fields.
var synonyms = [][]string{
	{"title"}, {"created", "date_created", "created_at"}, {"updated", "last_updated", "modified", "date_updated", "date_modified", "updated_at"},
	{"type"}, {"status"}, {"tags"}, {"sources"}, {"agent"}, {"summary"},
}

func (s *Survey) findFields(snap *vault.Snapshot, pages []*vault.File) {
	uses := map[string][]use{}
	for _, page := range pages {
		for _, field := range page.Head().Fields {
			key := strings.ToLower(field.Key)
			uses[key] = append(uses[key], use{page, field})
		}
	}
	add := func(standard, key string) {
		field := infer(snap, standard, uses[key])
		// Only what nearly every page has is required, and only if it is Nexus's to know.
		field.Name = key
		field.Optional = field.Optional || standard == "" || len(uses[key])*10 < len(pages)*9
		if s.fields = append(s.fields, field); standard != "" && standard != key {
			s.names = append(s.names, [2]string{standard, key})
		}
		if field.Optional {
			key += "?"
		}
		s.Fields = append(s.Fields, key)
	}
	for _, names := range synonyms {
		key := slices.MaxFunc(names, func(a, b string) int { return len(uses[a]) - len(uses[b]) })
		if len(uses[key]) > 0 && len(uses[key])*5 >= len(pages) {
			add(names[0], key)
			delete(uses, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(uses)) {
		if len(uses[key])*2 >= len(pages) && key != "" && !strings.HasSuffix(key, "?") &&
			!slices.ContainsFunc(uses[key], func(u use) bool { return u.Shape == note.Nested }) {
			add("", key)
		}
	}
}

type use struct {
	page *vault.File
	note.Field
}

var standardChoices = map[string][]string{
	"type":   {"project", "concept", "entity", "decision", "query", "incubation", "summary"},
	"status": {"active", "draft", "blocked", "accepted", "done", "archived"},
}

// infer returns the strictest type that the field's values nearly all fit.
func infer(snap *vault.Snapshot, standard string, uses []use) schema.Field {
	counts := map[string]int{}
	var filled, lists, dates, sources, found int
	for _, u := range uses {
		if u.Shape == note.List {
			lists++
		}
		if len(u.Values) > 0 {
			filled++
			counts[filename.Fold(strings.TrimSpace(u.Values[0]))]++
			if _, err := moment.Date(u.Values[0]); err == nil {
				dates++
			}
		}
		if standard == "sources" {
			for _, source := range snap.Sources(u.page) {
				if sources++; !source.Missing || strings.Contains(source.Name, "/") || filename.IsNote(source.Name) {
					found++
				}
			}
		}
	}
	field := schema.Field{Type: "text", Optional: lists == 0 && filled*10 < len(uses)*9}
	switch choices := standardChoices[standard]; {
	case standard == "tags":
		field.Type = "tags"
	case standard == "sources" && found*2 >= sources:
		field.Type = "sources"
	case lists > 0 || standard == "sources":
		field.Type = "list"
	case filled > 0 && (dates*10 >= filled*9 || (standard == "created" || standard == "updated") && dates*2 >= filled):
		field.Type = "date"
	case choices != nil && len(counts) <= 24:
		// The commonest status is the one that a new page gets.
		field.Type, field.Choices = "choice", slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		for _, choice := range choices {
			if counts[choice] == 0 {
				field.Choices = append(field.Choices, choice)
			}
		}
	}
	return field
}

var bullet = regexp.MustCompile(`^\s*[-*+]\s+(.*)`)

// taxonomy reads a "Tag Taxonomy" list. An item is a tag with a remark, or a group of tags.
func taxonomy(schemaText []byte) []string {
	tags := []string{}
	for _, h := range note.Parse(schemaText).Headings {
		if !strings.Contains(filename.Fold(h.Text), "taxonomy") && !strings.Contains(filename.Fold(h.Text), "таксономия") {
			continue
		}
		section, _, _ := note.Section(schemaText, h.Text)
		for line := range strings.Lines(strings.NewReplacer("`", "", "**", "").Replace(string(section))) {
			m := bullet.FindStringSubmatch(line)
			if m == nil {
				continue
			}
			item, _, _ := strings.Cut(strings.NewReplacer(" — ", " - ", " – ", " - ", " (", " - ").Replace(m[1]), " - ")
			group, members, _ := strings.Cut(item, ":")
			found := note.TagNames([]string{strings.TrimRight(members, ". \r")})
			if len(found) == 0 || slices.ContainsFunc(found, func(tag string) bool { return !note.ValidTag(tag) }) {
				found = note.TagNames([]string{group})
			}
			for _, tag := range found {
				if note.ValidTag(tag) && !slices.Contains(tags, tag) {
					tags = append(tags, tag)
				}
			}
		}
	}
	return tags
}
