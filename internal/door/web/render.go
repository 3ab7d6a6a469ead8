package web

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"nexus/internal/fault"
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
		"t":      l.Say,
		"date":   l.LongDate,
		"page":   pageURL,
		"anchor": func(path, heading string) string { return pageURL(path) + fragment(heading) },
		"diff":   func(diff string) []diffLine { return diffLines(l, diff) },
		"clip":   note.Clip,
		"url":    note.IsURL,

		"stretches": stretchesOf,
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(templates, "templates/*.html"))
}

// request is one request of the dashboard, with the vault as it then stood.
type request struct {
	*http.Request
	w    http.ResponseWriter
	snap *vault.Snapshot
	lang lang.Lang
}

// voice words refusals and findings in the vault's language.
func (r *request) voice() message.Voice {
	return message.Voice{Language: r.lang, Door: message.NoFlags{}}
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
		r := &request{Request: req, w: w, lang: lang.English}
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
	if err := show(r, status, "refusal", title, refusal.WordedIn(r.voice())); err != nil {
		http.Error(r.w, err.Error(), http.StatusInternalServerError)
	}
}

type frame struct {
	Name, Title, Vault, Lang string
	Body                     template.HTML
}

// show sends a page: the named template, inside the frame.
func show[T any](r *request, status int, name, title string, data T) error {
	var body, whole bytes.Buffer
	set := parsed()[r.lang]
	if err := set.ExecuteTemplate(&body, name, data); err != nil {
		return err
	}
	f := frame{Name: name, Title: title, Lang: string(r.lang), Body: template.HTML(body.String())}
	if r.snap != nil {
		f.Vault = filepath.Base(r.snap.Root)
	}
	if r.wantsPart() {
		whole = body
	} else if err := set.ExecuteTemplate(&whole, "frame", f); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	_, _ = r.w.Write(whole.Bytes()) // the client has gone
	return nil
}

func sendJSON[T any](r *request, value T) error {
	r.w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(r.w).Encode(value)
}

func pageURL(path string) string { return (&url.URL{Path: "/page/" + path}).EscapedPath() }

func fileURL(path string) string { return (&url.URL{Path: "/file/" + path}).EscapedPath() }
