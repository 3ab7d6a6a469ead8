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
	if p.Action.Adopts {
		return nil
	}
	for _, s := range p.Steps() {
		if !p.takesFields(s) {
			continue
		}
		data := p.completed(s)
		s.filledLines = bytes.Count(data, []byte{'\n'}) - bytes.Count(s.New, []byte{'\n'})
		if err := p.Put(s.Path, data, s.Role); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) takesFields(s *Step) bool {
	f := p.After.File(s.Path)
	isWikiPage := f != nil && f.Place == schema.Wiki && !f.Ignored
	isAuthored := s.Role == Asked || s.Role == Granted
	if !isWikiPage || !isAuthored {
		return false
	}
	head := f.Head()
	return head.FrontProblem.Text == "" && head.Unreadable.Text == ""
}

// completed returns a page with its fields. One that would change only in who wrote it last, and when, stays as it was.
func (p *Plan) completed(s *Step) []byte {
	data := p.sign(p.FillMissing(s.New, p.knownFields(s)))
	data = p.FillDefaults(data, Filling(p.isNewToWiki(s)))
	wasThere := s.From == "" && s.Old != nil
	if wasThere && same(data, p.sign(s.Old)) {
		return s.Old
	}
	return data
}

func (p *Plan) isNewToWiki(s *Step) bool {
	origin := p.Origin(s)
	return origin.Old == nil || p.Before.Schema.Layout.Place(origin.Path) != schema.Wiki
}

// knownFields returns what a page is given where it lacks a field.
func (p *Plan) knownFields(s *Step) map[string]note.Value {
	switch {
	case p.isNewToWiki(s):
		known := p.Implied(s.Path, s.New)
		known["created"] = note.Literal(p.Today())
		known["updated"] = note.Literal(p.Today())
		return known
	case s.rewritten: // it need not repeat what Nexus filled in
		return p.filledFieldsOf(p.Origin(s).Old)
	}
	return nil
}

func (p *Plan) filledFieldsOf(page []byte) map[string]note.Value {
	known := map[string]note.Value{}
	fields, _ := note.ParseFields(page)
	for _, standard := range filledFields {
		field, has := fields.Get(p.Before.Schema.Key(standard))
		if has && field.Shape != note.Nested {
			known[standard] = note.ValueOf(field)
		}
	}
	return known
}

// sign sets when a page was last written, and by whom.
func (p *Plan) sign(data []byte) []byte {
	data = p.setListed(data, "updated", note.Literal(p.Today()))
	return p.setListed(data, "agent", note.Text(p.Agent))
}

// filledFields is the order in which missing fields are added.
var filledFields = []string{"title", "created", "updated", "type", "status", "tags", "sources", "agent"}

// Implied returns the fields that follow from a page's place and text, and for which the schema has no default.
func (p *Plan) Implied(file string, data []byte) map[string]note.Value {
	rules := p.Before.Schema
	known := map[string]note.Value{"title": note.Text(filename.Stem(file))}
	if heading := note.TitleIn(file, data); heading != "" {
		known["title"] = note.Text(note.Flatten(heading))
	}
	types, _ := rules.Field("type")
	if pageType := typeOfFolder(file, types.Choices); pageType != "" {
		known["type"] = note.Text(pageType)
	}
	if field, _ := rules.Field("status"); len(field.Choices) > 0 && field.Default == nil {
		known["status"] = note.Text(field.Choices[0])
	}
	for _, standard := range []string{"tags", "sources"} {
		if field, _ := rules.Field(standard); field.IsList() && field.Default == nil {
			known[standard] = note.Items()
		}
	}
	return known
}

// typeOfFolder finds the nearest folder that is named for a type, as "entities" is for "entity".
func typeOfFolder(file string, types []string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		name := filename.Fold(path.Base(folder))
		for _, pageType := range types {
			if slices.Contains(singularAndPlurals(filename.Fold(pageType)), name) {
				return pageType
			}
		}
	}
	return ""
}

func singularAndPlurals(noun string) []string {
	return []string{noun, noun + "s", noun + "es", strings.TrimSuffix(noun, "y") + "ies"}
}

// FillMissing adds each known field that the schema lists and the page lacks.
// A field that cannot be set is left for lint to report.
func (p *Plan) FillMissing(data []byte, known map[string]note.Value) []byte {
	fields, _ := note.ParseFields(data)
	for _, standard := range filledFields {
		value, isKnown := known[standard]
		if !isKnown {
			continue
		}
		rule, _ := p.Before.Schema.Field(standard)
		field, has := fields.Get(rule.Name)
		isBlank := len(field.Values) == 0 && !rule.IsList()
		if !has || isBlank {
			data = p.setListed(data, standard, value)
		}
	}
	return data
}

// setListed sets a standard field under the vault's name for it, if the schema lists it and the page can take it.
func (p *Plan) setListed(data []byte, standard string, value note.Value) []byte {
	field, isListed := p.Before.Schema.Field(standard)
	if !isListed {
		return data
	}
	changed, err := note.Set(data, field.Name, value)
	if err != nil {
		return data
	}
	return changed
}

// GivenLine turns a line of a completed page into that of the text which its writer gave.
func (p *Plan) GivenLine(file string, line int) int {
	s := p.byPath[file]
	if _, bodyLine := note.Body(s.New); line >= bodyLine {
		return max(1, line-s.filledLines)
	}
	return line
}
