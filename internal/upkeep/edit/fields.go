package edit

import (
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
)

// fieldEditor changes the frontmatter of a note by a vault's rules.
type fieldEditor struct {
	rules *schema.Schema
	data  []byte
}

// each makes a change for each KEY=VALUE.
func (e *fieldEditor) each(pairs []string, apply func(field schema.Field, value string) error) error {
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || strings.TrimSpace(key) == "" {
			return fault.New(fault.Usage, "%q is not KEY=VALUE", pair)
		}
		if err := apply(e.field(key), value); err != nil {
			return err
		}
	}
	return nil
}

func (e *fieldEditor) set(field schema.Field, value string) (err error) {
	e.data, err = note.Set(e.data, field.Name, typed(field, value))
	return err
}

func (e *fieldEditor) unset(keys ...string) (err error) {
	for _, key := range keys {
		if e.data, err = note.Unset(e.data, e.field(key).Name); err != nil {
			return err
		}
	}
	return nil
}

func (e *fieldEditor) add(field schema.Field, value string) (err error) {
	for _, item := range items(field, value) {
		fields, _ := note.ParseFields(e.data)
		if slices.ContainsFunc(fields.List(field.Name), func(have string) bool { return sameItem(field, have, item) }) {
			continue
		}
		if e.data, err = note.AddItem(asList(e.data, field), field.Name, item); err != nil {
			return err
		}
	}
	return nil
}

func (e *fieldEditor) remove(field schema.Field, value string) (err error) {
	if _, problem := note.ParseFields(e.data); problem.Text != "" {
		return e.unset(field.Name) // which refuses, and names the line
	}
	e.data, err = note.MapItems(e.data, field.Name, func(have string) string {
		if slices.ContainsFunc(items(field, value), func(item string) bool { return sameItem(field, have, item) }) {
			return ""
		}
		return have
	})
	return err
}

// obsidianTypes are those of the fields that Obsidian knows with no schema.
var obsidianTypes = map[string]string{"tags": "tags", "aliases": "list", "title": "text"}

// field returns the schema's rule for a key, or what Obsidian takes it to be.
func (e *fieldEditor) field(key string) schema.Field {
	fields, _ := note.ParseFields(e.data)
	key = e.rules.Key(strings.TrimSpace(key))
	for _, field := range e.rules.FieldsOf(fields.Text(e.rules.Key("type"))) {
		if strings.EqualFold(field.Name, key) {
			return field
		}
	}
	return schema.Field{Name: key, Type: obsidianTypes[strings.ToLower(key)]}
}

func items(field schema.Field, value string) []string {
	list, ok := note.ParseList(value)
	if !ok {
		list = []string{value}
	}
	if field.Type == "tags" {
		if !ok && strings.HasPrefix(value, "[") {
			list = []string{strings.Trim(value, "[]")} // "[#a, #b]" is no YAML
		}
		return note.TagNames(list)
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

func sameItem(field schema.Field, a, b string) bool {
	return a == b || field.Type == "tags" && filename.Same(strings.TrimPrefix(a, "#"), b)
}

func typed(field schema.Field, value string) note.Value {
	_, isList := note.ParseList(value)
	if field.IsList() || field.Type == "" && isList {
		return note.Items(items(field, value)...)
	}
	return change.ValueFor(field, value)
}

// asList turns "tags: one, two" into the list that it stands for.
func asList(data []byte, field schema.Field) []byte {
	fields, _ := note.ParseFields(data)
	have, _ := fields.Get(field.Name)
	takesCommas := field.Type == "tags" || strings.EqualFold(field.Name, "aliases")
	if !takesCommas || have.Shape == note.List || len(have.Values) != 1 || !strings.Contains(have.Values[0], ",") {
		return data
	}
	items := strings.Split(have.Values[0], ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	if listed, err := note.Set(data, field.Name, note.Items(items...)); err == nil {
		return listed
	}
	return data
}
