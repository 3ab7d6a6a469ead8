package web

import (
	"html/template"
	"net/http"
	"path"
	"slices"
	"strconv"

	"nexus/internal/door/notehtml"
	"nexus/internal/model/policyfile"
	"nexus/internal/reading/history"
	"nexus/internal/reading/linkgraph"
	logaction "nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/team/decision"
	"nexus/internal/text/arguments"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

type pageView struct {
	notehtml.Page
	Path, Title string
	// File is nil for one that is hidden or gone.
	File *vault.File
	// Notice says what of the address could not be shown. It, or else the title,
	// stands in for a spot that is not there.
	Notice            string
	WantsSpot         bool
	Obsidian          template.URL
	Download, Picture string
	Objections        []decision.Objection
	Links             linkgraph.Links
	Backlinks         listed[linkgraph.Linked]
	History           []entryView
	HasMoreHistory    bool
}

func (srv *Server) page(r *request) error {
	f, notFound := r.named()
	if name := r.PathValue("path"); notFound != nil || f.Path != name && r.wasEverAt(name) {
		return srv.unlistedPage(r, name, notFound)
	}
	v := pageView{Path: f.Path, Title: f.Title(), File: f, Objections: decision.ObjectionsTo(f)}
	v.Obsidian = template.URL(obsidianURL("open", r.snap.Root, f.Path))
	if !f.IsNote() {
		v.Download = notehtml.FileURL(f.Path)
	}
	if notehtml.PictureType(f.Path) != "" {
		v.Picture = v.Download
	} else if f.IsNote() || f.Size <= note.MaxBytes {
		data, err := f.Read()
		if err != nil {
			return err
		}
		v.render(r, data)
	}
	var err error
	if v.Links, err = srv.owner.Links(r.Context(), linkgraph.LinksRequest{Page: f.Path}); err != nil {
		return err
	}
	v.Backlinks = cut(r, "backlinks", v.Links.In, 100)
	return srv.showPage(r, v)
}

func (v *pageView) render(r *request, data []byte) {
	if !filename.IsNote(v.Path) && note.NotText(data).Text != "" {
		return
	}
	if r.snap.Schema.Layout.Place(v.Path) == schema.Dated {
		data = r.terminal.inBriefing(data)
	}
	var spot notehtml.Spot
	spot.Line, _ = strconv.Atoi(r.FormValue("line")) // anything else is no line
	if anchor := r.FormValue("at"); anchor != "" {
		var found bool
		spot, found = notehtml.SpotAt(data, anchor)
		if !found {
			v.Notice = r.lang.Say("This page has no “%s”.", "На этой странице нет «%s».", note.Clip(anchor, 100))
		}
	}
	spot.Words = notehtml.WordsOf(r.FormValue("q"))
	v.Page = notehtml.Render(r.snap, v.Path, data, spot)
}

func (r *request) wasEverAt(file string) bool {
	entries, _ := r.snap.Log() // without it, no file was
	return history.HasPath(entries, file)
}

// unlistedPage shows an agent's policy, leads on to a page that has moved, and has the history of one that is gone.
func (srv *Server) unlistedPage(r *request, file string, notFound error) error {
	v := pageView{Path: file, Title: path.Base(file)}
	data, err := r.snap.Read(file)
	entries, _ := r.snap.Log()
	switch last := history.LastPath(entries, file); {
	case err == nil && file == policyfile.Path(filename.Stem(file)):
		v.render(r, data)
	case r.snap.File(file) != nil || !history.HasPath(entries, file):
		return notFound
	case err == nil:
		v.Notice = r.lang.Say("Hidden files are not shown here.", "Скрытые файлы здесь не показываются.")
	case last != file && r.snap.File(last) != nil:
		http.Redirect(r.w, r.Request, localURL("/page/"+last, r.URL.Query()), http.StatusFound)
		return nil
	default:
		v.Notice = r.lang.Say("This file is no longer in the vault.", "Этого файла больше нет в хранилище.")
	}
	return srv.showPage(r, v)
}

func (srv *Server) showPage(r *request, v pageView) error {
	log, err := srv.owner.Log(r.Context(), history.Request{In: arguments.Of(v.Path), Limit: 10})
	if err != nil {
		return err
	}
	v.HasMoreHistory = log.More
	makes := func(c logfile.Change) bool { return c.Kind == logfile.Created && c.Path == v.Path }
	for _, e := range slices.Backward(log.Entries) {
		v.History = append(v.History, r.entryView(e))
		if slices.ContainsFunc(e.Changes, makes) && !logaction.Undo.Is(e.Action) { // what came before was another page
			v.HasMoreHistory = false
			break
		}
	}
	v.WantsSpot = !v.IsMarked && r.FormValue("line")+r.FormValue("at") != ""
	return show(r, http.StatusOK, "page", v.Title, v)
}
