package web

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"nexus/internal/door/notehtml"
	"nexus/internal/fault"
	"nexus/internal/memory/usage"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

//go:embed static
var static embed.FS

//go:embed templates
var templates embed.FS

// parsed returns the templates in each language. They are parsed at the first request,
// so that no other command pays for it.
var parsed = sync.OnceValue(func() map[lang.Lang]*template.Template {
	return map[lang.Lang]*template.Template{
		lang.English: templatesIn(lang.English),
		lang.Russian: templatesIn(lang.Russian),
	}
})

func templatesIn(l lang.Lang) *template.Template {
	functions := template.FuncMap{
		"t":     l.Say,
		"date":  l.LongDate,
		"word":  func(term any) string { return wordFor(fmt.Sprint(term), l) },
		"page":  notehtml.PageURL,
		"line":  lineURL,
		"diff":  func(diff string) []diffLine { return diffLines(l, diff) },
		"clip":  note.Clip,
		"url":   note.IsURL,
		"short": usage.Short,
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(templates, "templates/*.html"))
}

// request is one request of the dashboard, with the vault as it then stood.
type request struct {
	*http.Request
	w    http.ResponseWriter
	snap *vault.Snapshot
	lang lang.Lang
	// terminal spells the commands that a page shows.
	terminal terminal
	actions  map[string]action
}

// voice words refusals and findings in the vault's language.
func (r *request) voice() message.Voice {
	return message.Voice{Language: r.lang, Door: r.terminal}
}

type handler func(*request) error

var statuses = map[fault.Code]int{
	fault.Usage:    http.StatusBadRequest,
	fault.NotFound: http.StatusNotFound,
	fault.Denied:   http.StatusForbidden,
	fault.Invalid:  http.StatusUnprocessableEntity,
	fault.Conflict: http.StatusConflict,
	fault.Busy:     http.StatusServiceUnavailable,
	fault.Failed:   http.StatusInternalServerError,
}

func (srv *Server) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		r := &request{Request: req, w: w, lang: lang.English, terminal: terminal{root: srv.owner.Root}}
		r.actions = srv.actions
		var err error
		if r.snap, err = srv.owner.Snapshot(req.Context()); err == nil {
			r.lang = lang.Lang(r.snap.Schema.Language)
			err = h(r)
		}
		if err != nil {
			r.refuse(fault.From(err))
		}
	}
}

func (r *request) isFromProgram() bool { return strings.HasPrefix(r.URL.Path, "/api/") }

// wantsPart is true of search as you type, which takes a page without its frame.
func (r *request) wantsPart() bool { return r.URL.Query().Has("part") }

// refuse answers a program in English, and a person in the vault's language.
func (r *request) refuse(refusal *fault.Error) {
	status := statuses[refusal.Code]
	if r.isFromProgram() {
		r.w.Header().Set("Content-Type", "application/json")
		r.w.WriteHeader(status)
		_ = sendJSON(r, map[string]*fault.Error{"error": refusal}) // the client has gone
		return
	}
	title := r.lang.Say("That did not work", "Не получилось")
	view := refusalView{Error: refusal.WordedIn(r.voice()), Typed: r.PostForm.Get("text"), Back: r.back(nil)}
	if err := show(r, status, "refusal", title, view); err != nil {
		http.Error(r.w, err.Error(), http.StatusInternalServerError)
	}
}

type refusalView struct {
	*fault.Error
	// Typed is the text of the form that was refused, and Back the page that had it.
	Typed, Back string
}

type frame struct {
	Name, Title, Vault, Lang string
	Done                     *doneView
	Body                     template.HTML
}

// show sends a page: the named template, inside the frame.
func show[T any](r *request, status int, name, title string, data T) error {
	if r.wantsPart() {
		return r.send(status, name, data)
	}
	var body bytes.Buffer
	if err := parsed()[r.lang].ExecuteTemplate(&body, name, data); err != nil {
		return err
	}
	f := frame{Name: name, Title: title, Lang: string(r.lang), Body: template.HTML(body.String())}
	if r.snap != nil {
		f.Vault, f.Done = filepath.Base(r.snap.Root), r.done()
	}
	return r.send(status, "frame", f)
}

func (r *request) send(status int, name string, data any) error {
	var page bytes.Buffer
	if err := parsed()[r.lang].ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	_, _ = r.w.Write(page.Bytes()) // the client has gone
	return nil
}

func sendJSON[T any](r *request, value T) error {
	r.w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(r.w).Encode(value)
}

// lineURL leads to a line of a file, or with none to its top.
func lineURL(file string, line int) string {
	return fmt.Sprintf("%s?line=%d#%s", notehtml.PageURL(file), max(line, 1), notehtml.SpotID)
}
