package web

import (
	"html/template"
	"maps"
	"net/http"
	"slices"

	"nexus/internal/door/notehtml"
	"nexus/internal/memory/record"
	"nexus/internal/text/note"
)

type recordView struct {
	*record.Record
	Label string
	Words template.HTML
	// Instead is the words of the record that replaced it.
	Instead template.HTML
}

type projectView struct {
	Name                            string
	Standing, Open, Replaced, Ended listed[recordView]
}

type memoryView struct {
	// Names are those of all projects, of which Chosen alone is shown if it is set.
	Names    []string
	Chosen   string
	Projects []projectView
}

func (srv *Server) memory(r *request) error {
	book, err := srv.owner.Records(r.Context())
	if err != nil {
		return err
	}
	byProject := map[string][]*record.Record{}
	for _, each := range slices.Backward(book.Records) {
		byProject[each.Project] = append(byProject[each.Project], each)
	}
	v := memoryView{Names: slices.Sorted(maps.Keys(byProject)), Chosen: r.FormValue("project")}
	for _, name := range v.Names {
		if v.Chosen == "" || v.Chosen == name {
			v.Projects = append(v.Projects, r.projectView(name, byProject[name]))
		}
	}
	return show(r, http.StatusOK, "memory", r.lang.Say("Memory", "Память"), v)
}

// projectView has the pinned first, and then the newest.
func (r *request) projectView(name string, records []*record.Record) projectView {
	slices.SortStableFunc(records, record.NewestFirst)
	var pinned, standing, open, replaced, ended []*record.Record
	for _, each := range records {
		switch {
		case each.Status == record.Replaced:
			replaced = append(replaced, each)
		case !each.Stands():
			ended = append(ended, each)
		case each.IsStep():
			open = append(open, each)
		case each.Pinned:
			pinned = append(pinned, each)
		default:
			standing = append(standing, each)
		}
	}
	list := func(kind string, records []*record.Record, usual int) listed[recordView] {
		return viewsOf(cut(r, kind+"-"+name, records, usual), r.recordView)
	}
	return projectView{
		Name:     name,
		Standing: list("standing", append(pinned, standing...), 30),
		Open:     list("open", open, 30),
		Replaced: list("replaced", replaced, 10),
		Ended:    list("ended", ended, 5),
	}
}

func (r *request) recordView(each *record.Record) recordView {
	wordsOf := func(of *record.Record) template.HTML { return notehtml.Fragment(r.snap, of.Path, note.Prose(of.Text)) }
	v := recordView{Record: each, Label: each.Kind.Label(r.lang), Words: wordsOf(each)}
	if successor := each.Successor(); successor != nil {
		v.Instead = wordsOf(successor)
	}
	return v
}
