package change

import (
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
)

func (p *Plan) setFields(data []byte, e Edit) (_ []byte, err error) {
	each := func(pairs []string, change func(field schema.Field, value string) ([]byte, error)) {
		for _, pair := range pairs {
			key, value, ok := strings.Cut(pair, "=")
			if err == nil && (!ok || strings.TrimSpace(key) == "") {
				err = fault.New(fault.Usage, "%q is not KEY=VALUE", pair)
			}
			if err == nil {
				data, err = change(p.fieldNamed(data, key), value)
			}
		}
	}
	each(e.Set, func(field schema.Field, value string) ([]byte, error) {
		return note.Set(data, field.Name, typed(field, value))
	})
	for _, key := range e.Unset {
		if err == nil {
			data, err = note.Unset(data, p.fieldNamed(data, key).Name)
		}
	}
	each(e.Add, func(field schema.Field, value string) (_ []byte, err error) {
		for _, item := range items(field, value) {
			fields, _ := note.ParseFields(data)
			if err == nil && !slices.ContainsFunc(fields.List(field.Name), func(have string) bool { return sameItem(field, have, item) }) {
				data, err = note.AddItem(asList(data, field), field.Name, item)
			}
		}
		return data, err
	})
	each(e.Remove, func(field schema.Field, value string) ([]byte, error) {
		if _, problem := note.ParseFields(data); problem.Text != "" {
			return note.Unset(data, field.Name) // refuses, and names the line
		}
		return note.MapItems(data, field.Name, func(have string) string {
			if slices.ContainsFunc(items(field, value), func(item string) bool { return sameItem(field, have, item) }) {
				return ""
			}
			return have
		})
	})
	return data, err
}

// fieldNamed returns the schema's rule for a key, or what Obsidian takes it to be.
func (p *Plan) fieldNamed(data []byte, key string) schema.Field {
	rules := p.Before.Schema
	fields, _ := note.ParseFields(data)
	key = rules.Key(strings.TrimSpace(key))
	for _, field := range rules.FieldsOf(fields.Text(rules.Key("type"))) {
		if strings.EqualFold(field.Name, key) {
			return field
		}
	}
	return schema.Field{Name: key, Type: map[string]string{"tags": "tags", "aliases": "list", "title": "text"}[strings.ToLower(key)]}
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
	switch _, isList := note.ParseList(value); {
	case field.IsList(), field.Type == "" && isList:
		return note.Items(items(field, value)...)
	case field.Type == "text", field.Type == "agent":
		return note.Text(value)
	}
	return note.Literal(value)
}

// asList turns "tags: one, two" into the list that it stands for.
func asList(data []byte, field schema.Field) []byte {
	fields, _ := note.ParseFields(data)
	have, _ := fields.Get(field.Name)
	if have.Shape == note.List || len(have.Values) != 1 || !strings.Contains(have.Values[0], ",") || field.Type != "tags" && !strings.EqualFold(field.Name, "aliases") {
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
