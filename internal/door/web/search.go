package web

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"nexus/internal/reading/query"
	"nexus/internal/text/lazy"
	"nexus/search"
)

type searchView struct {
	Query string
	search.Answer
}

func (srv *Server) find(r *request) (v searchView, err error) {
	v.Query = r.FormValue("q")
	n, _ := strconv.Atoi(r.FormValue("n"))
	limit := cmp.Or(min(max(n, 0), 100), 10)
	if strings.TrimSpace(v.Query) != "" || r.isFromProgram() {
		v.Answer, err = srv.owner.Search(r.Context(), query.Request{Query: v.Query, Limit: limit})
	}
	return v, err
}

func (srv *Server) search(r *request) error {
	v, err := srv.find(r)
	if err != nil {
		return err
	}
	if r.wantsPart() {
		return show(r, http.StatusOK, "results", "", v)
	}
	return show(r, http.StatusOK, "search", r.lang.Say("Search", "Поиск"), v)
}

func (srv *Server) searchJSON(r *request) error {
	v, err := srv.find(r)
	if err != nil {
		return err
	}
	return sendJSON(r, v.Answer)
}

// stretch is some of a snippet, up to and with a word that stood for one of the query.
type stretch struct{ Plain, Marked string }

var markedWord = lazy.Regexp(`(?s)(.*?)(?:\*\*([\pL\pM]+)\*\*|$)`)

func stretchesOf(snippet string) (all []stretch) {
	for _, m := range markedWord.FindAllStringSubmatch(snippet, -1) {
		all = append(all, stretch{m[1], m[2]})
	}
	return all
}
