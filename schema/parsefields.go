package schema

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (p *parser) fieldList(n *yaml.Node) []Field {
	var fields []Field
	p.pairs(n, func(key, value *yaml.Node) { fields = append(fields, p.field(key, value)) })
	return fields
}

// field reads a name with a type or a list of choices. A "?" after the name or the type makes it optional.
func (p *parser) field(key, value *yaml.Node) Field {
	name, nameIsMarked := strings.CutSuffix(key.Value, "?")
	if value.Kind == yaml.SequenceNode {
		choices := p.list(value)
		if len(choices) == 0 {
			p.fail(value, "%s has no choices; list some, or make it text", name)
		}
		return Field{Name: name, Type: "choice", Choices: choices, Optional: nameIsMarked}
	}
	fieldType, typeIsMarked := strings.CutSuffix(strings.ToLower(p.text(value)), "?")
	if !slices.Contains(fieldTypes, fieldType) {
		known := strings.Join(fieldTypes, ", ")
		p.fail(value, "%q is not a field type; use %s, or a list of choices", value.Value, known)
	}
	return Field{Name: name, Type: fieldType, Optional: nameIsMarked || typeIsMarked}
}

// allFields returns the lists of fields: each type's, and that of every page.
func (p *parser) allFields() [][]Field { return append(slices.Collect(maps.Values(p.types)), p.fields) }

// fieldDefault gives a default to a field, in each list that has it.
func (p *parser) fieldDefault(key, value *yaml.Node) {
	isListed := false
	for _, fields := range p.allFields() {
		for i, field := range fields {
			if p.Key(field.Name) == p.Key(key.Value) {
				isListed = true
				fields[i].Default = p.defaultOf(field, value)
			}
		}
	}
	if !isListed {
		p.fail(key, "%q has a default, and is not a field; list it under fields", key.Value)
	}
}

func (p *parser) defaultOf(field Field, value *yaml.Node) []string {
	if field.IsList() {
		return append([]string{}, p.list(value)...)
	}
	text := p.text(value)
	if err := field.Check(text); err != nil {
		p.fail(value, "the default of %s: %v", field.Name, err)
	}
	if text == "" {
		p.fail(value, "expected one plain value")
	}
	return []string{text}
}
