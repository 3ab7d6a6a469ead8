package web

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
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

// parsed returns the templates in each language. They are parsed at the first request, so no other command pays for it.
var parsed = sync.OnceValue(func() map[string]*template.Template {
	all := map[string]*template.Template{}
	for _, l := range []lang.Lang{"en", "ru"} {
		all[string(l)] = template.Must(template.New("").Funcs(template.FuncMap{
			"t": l.Say, "date": l.LongDate, "page": pageURL, "diff": diffLines, "clip": note.Clip, "url": note.IsURL,
			"anchor": func(path, heading string) string { return pageURL(path) + fragment(heading) },
		}).ParseFS(templates, "templates/*.html"))
	}
	return all
})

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

var statuses = map[fault.Code]int{fault.Usage: http.StatusBadRequest, fault.NotFound: http.StatusNotFound, fault.Denied: http.StatusForbidden,
	fault.Invalid: http.StatusUnprocessableEntity, fault.Conflict: http.StatusConflict, fault.Busy: http.StatusServiceUnavailable,
	fault.Failed: http.StatusInternalServerError}

func (srv *Server) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		r := &request{Request: req, w: w, lang: "en"}
		var err error
		if r.snap, err = srv.owner.Snapshot(req.Context()); err == nil {
			r.lang = lang.Lang(r.snap.Schema.Language)
			err = h(r)
		}
		if err == nil {
			return
		}
		refusal := fault.From(err) // a program is answered in English
		if strings.HasPrefix(r.URL.Path, "/api/") {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(statuses[refusal.Code])
			_ = sendJSON(r, map[string]*fault.Error{"error": refusal}) // the client has gone
		} else if err := show(r, statuses[refusal.Code], "refusal", r.lang.Say("That did not work", "Не получилось"), refusal.WordedIn(r.voice())); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}

type frame struct {
	Name, Title, Vault, Lang string
	Body                     template.HTML
}

// show sends a page: the named template, inside the frame.
func show[T any](r *request, status int, name, title string, data T) error {
	var body, whole bytes.Buffer
	set := parsed()[string(r.lang)]
	if err := set.ExecuteTemplate(&body, name, data); err != nil {
		return err
	}
	f := frame{Name: name, Title: title, Lang: string(r.lang), Body: template.HTML(body.String())}
	if r.snap != nil {
		f.Vault = filepath.Base(r.snap.Root)
	}
	if r.URL.Query().Has("part") { // for search as you type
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

type diffLine struct{ Class, Text string }

// diffLines keeps one unchanged line beside each change. It cuts a long diff short, and says so.
func diffLines(diff string) (lines []diffLine) {
	all := slices.Collect(strings.Lines(note.Tidy(diff)))
	changes := func(i int) bool { return i >= 0 && i < len(all) && strings.ContainsAny(all[i][:1], "+-") }
	for i, line := range all {
		if strings.ContainsAny(line[:1], " \n") && !changes(i-1) && !changes(i+1) {
			if n := len(lines); n > 0 && lines[n-1].Class != "place" {
				lines = append(lines, diffLine{"place", "⋯"})
			}
			continue
		}
		class := map[byte]string{'+': "added", '-': "removed", '@': "place"}[line[0]]
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "--- /dev/null") {
			class = "file"
		}
		if lines = append(lines, diffLine{class, strings.TrimSuffix(line, "\n")}); len(lines) == 5000 {
			return append(lines, diffLine{"file", "… the diff goes on; nexus log ID and nexus proposal show ID print all of it"})
		}
	}
	return lines
}
