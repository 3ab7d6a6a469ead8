package change

import (
	"strings"

	"nexus/internal/text/note"
	"nexus/schema"
)

// Filling says which fields get their defaults.
type Filling bool

// A new page gets all of them, and any other the required ones.
const (
	OptionalToo  Filling = true
	RequiredOnly Filling = false
)

// FillDefaults gives a page the schema's default for each field that it lacks.
func (p *Plan) FillDefaults(data []byte, filling Filling) []byte {
	rules := p.Before.Schema
	fill := func(wanted []schema.Field) {
		for _, rule := range wanted {
			if rule.Default == nil || rule.Optional && filling == RequiredOnly {
				continue
			}
			fields, _ := note.ParseFields(data)
			if field, has := fields.Get(rule.Name); has && (len(field.Values) > 0 || rule.IsList()) {
				continue
			}
			if changed, err := note.Set(data, rule.Name, ValueFor(rule, rule.Default...)); err == nil {
				data = changed
			}
		}
	}
	if pageType, isListed := rules.Field("type"); isListed {
		fill([]schema.Field{pageType}) // on which the others depend
	}
	fields, _ := note.ParseFields(data)
	fill(rules.FieldsOf(fields.Text(rules.Key("type"))))
	return data
}

// ValueFor returns texts as the value of a field, which a reader of YAML takes for what the field holds.
func ValueFor(field schema.Field, texts ...string) note.Value {
	switch text := strings.Join(texts, ""); {
	case field.IsList():
		return note.Items(texts...)
	case field.Type == "text", field.Type == "agent":
		return note.Text(text)
	case field.Type == "number":
		return note.Number(text)
	default:
		return note.Literal(text)
	}
}
