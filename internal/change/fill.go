package change

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
)

// fill writes what a machine knows into each wiki page that someone wrote.
func (p *Plan) fill() error {
	for _, s := range p.Steps() {
		f := p.After.File(s.Path)
		if f == nil || f.Place != schema.Wiki || f.Ignored || s.Role != Asked && s.Role != Granted || p.Action.Adopts ||
			f.Head().FrontProblem.Text != "" || f.Head().Unreadable.Text != "" {
			continue
		}
		origin := p.Origin(s)
		known := map[string]note.Value{}
		if origin.Old == nil || p.Before.Schema.Layout.Place(origin.Path) != schema.Wiki {
			known = p.Defaults(s.Path, f.Note())
			known["created"], known["updated"] = note.Literal(p.Today()), note.Literal(p.Today())
		} else if s.whole {
			// A page that is replaced whole need not repeat what Nexus filled in.
			old, _ := note.ParseFields(origin.Old)
			for _, standard := range filled {
				if field, ok := old.Get(p.Before.Schema.Key(standard)); ok && field.Shape != note.Nested {
					known[standard] = note.ValueOf(field)
				}
			}
		}
		data := p.FillMissing(s.New, known)
		data = p.stamp(data, "updated", note.Literal(p.Today()))
		data = p.stamp(data, "agent", note.Text(p.Agent))
		// What was given differs from the page only in what Nexus fills in.
		if s.From == "" && s.Old != nil && same(data, p.stamp(p.stamp(s.Old, "updated", note.Literal(p.Today())), "agent", note.Text(p.Agent))) {
			data = s.Old
		}
		s.filled = bytes.Count(data, []byte{'\n'}) - bytes.Count(s.New, []byte{'\n'})
		if err := p.Put(s.Path, data, s.Role); err != nil {
			return err
		}
	}
	return nil
}

// filled is the order in which missing fields are added.
var filled = []string{"title", "created", "updated", "type", "status", "tags", "sources", "agent"}

// Defaults returns the fields that follow from a page's place and text.
func (p *Plan) Defaults(file string, n *note.Note) map[string]note.Value {
	rules := p.Before.Schema
	known := map[string]note.Value{"title": note.Text(filename.Stem(file))}
	if len(n.Headings) > 0 {
		known["title"] = note.Text(note.Flatten(n.Headings[0].Text))
	}
	if field, _ := rules.Field("type"); typeOfFolder(file, field.Choices) != "" {
		known["type"] = note.Text(typeOfFolder(file, field.Choices))
	}
	if field, _ := rules.Field("status"); len(field.Choices) > 0 {
		known["status"] = note.Text(field.Choices[0])
	}
	for _, standard := range []string{"tags", "sources"} {
		if field, _ := rules.Field(standard); field.IsList() {
			known[standard] = note.Items()
		}
	}
	return known
}

// typeOfFolder finds the nearest folder that is named for a type, as "entities" is for "entity".
func typeOfFolder(file string, types []string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		name := filename.Fold(path.Base(folder))
		if i := slices.IndexFunc(types, func(t string) bool {
			t = filename.Fold(t)
			return name == t || name == t+"s" || name == t+"es" || name == strings.TrimSuffix(t, "y")+"ies"
		}); i >= 0 {
			return types[i]
		}
	}
	return ""
}

// FillMissing adds each known field that the schema lists and the page lacks.
// A field that cannot be set is left for lint to report.
func (p *Plan) FillMissing(data []byte, known map[string]note.Value) []byte {
	fields, _ := note.ParseFields(data)
	for _, standard := range filled {
		rule, _ := p.Before.Schema.Field(standard)
		field, has := fields.Get(rule.Name)
		if value, ok := known[standard]; ok && (!has || len(field.Values) == 0 && !rule.IsList()) {
			data = p.stamp(data, standard, value)
		}
	}
	return data
}

func (p *Plan) stamp(data []byte, standard string, value note.Value) []byte {
	if field, listed := p.Before.Schema.Field(standard); listed {
		if changed, err := note.Set(data, field.Name, value); err == nil {
			return changed
		}
	}
	return data
}

// GivenLine turns a line of a completed page into that of the text which its writer gave.
func (p *Plan) GivenLine(file string, line int) int {
	s := p.byPath[file]
	if _, bodyLine := note.Body(s.New); line >= bodyLine {
		return max(1, line-s.filled)
	}
	return line
}
