// Package archive ends a page, or a project with the pages in its folder. Nothing moves, so no link changes.
package archive

import (
	"path"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// Request asks for the end of a page, or of the project whose page it is.
type Request struct {
	Page string `json:"page"`
	change.ZonedOptions
}

// Plan gives each page that still holds the status for that. A project's tasks are then cancelled.
func (r Request) Plan(p *change.Plan) error {
	page, err := r.find(p)
	if err != nil {
		return err
	}
	pages := []*vault.File{page}
	if project := page.Project(); p.After.ProjectPage(project) == page {
		pages = append(pages, inFolder(p, project)...)
		p.EndedProjects = append(p.EndedProjects, project)
	}
	for _, f := range pages {
		if err := end(p, f); err != nil {
			return err
		}
	}
	p.Name(action.Archive, page.Path)
	return nil
}

func (r Request) find(p *change.Plan) (*vault.File, error) {
	file, err := p.After.Find(r.Page)
	if own := p.After.ProjectPage(r.Page); err != nil && own != nil {
		return own, nil
	}
	if err == nil {
		file, err = p.FollowSymlink(file)
	}
	if err != nil {
		return nil, err
	}
	f := p.After.File(file)
	isPage := f != nil && f.IsNote() && slices.Contains([]schema.Place{schema.Wiki, schema.Ops, schema.Other}, f.Place)
	if !isPage || notekind.IsKept(p.Before, file) {
		return nil, fault.New(fault.Usage, "%s is not a page that can be archived", file).
			WithHint("A task ends with %s, a lesson with %s, and a record with %s.",
				message.Verb("task cancel"), message.Verb("lesson retire"), message.Verb("forget"))
	}
	return f, nil
}

func inFolder(p *change.Plan, project string) (pages []*vault.File) {
	folder := filename.Fold(path.Join(p.Before.Schema.Layout.Projects, project))
	for _, f := range p.After.Files() {
		isIn := filename.Under(filename.Fold(f.Path), folder)
		if isIn && f.Place == schema.Wiki && !f.Ignored && !p.KeepsOut(f.Path) {
			pages = append(pages, f)
		}
	}
	return pages
}

func end(p *change.Plan, f *vault.File) error {
	if !life.Of(f.Status()).Holds() {
		return nil
	}
	key := p.Before.Schema.Key("status")
	status, err := endedStatus(p.Before.Schema.FieldsOf(f.Text("type")), key)
	if err != nil {
		return err
	}
	return p.Update(f.Path, change.Asked,
		func(data []byte) ([]byte, error) { return note.Set(data, key, note.Text(status)) })
}

// endedStatus returns the vault's own word, where it has a list of them.
func endedStatus(fields []schema.Field, key string) (string, error) {
	i := slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == key })
	if i < 0 || len(fields[i].Choices) == 0 {
		return "archived", nil
	}
	for _, word := range []string{"archived", "архив", "obsolete", "deprecated", "устарело"} {
		for _, choice := range fields[i].Choices {
			if filename.Same(choice, word) {
				return choice, nil
			}
		}
	}
	return "", fault.New(fault.Invalid, "the schema has no status for an archived page").
		WithHint("The owner can add archived to the choices of %s.", key)
}
