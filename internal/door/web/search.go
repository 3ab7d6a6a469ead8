package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"nexus/internal/door/notehtml"
	"nexus/internal/reading/query"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/search"
)

type searchView struct {
	Query string
	search.Answer
	Found []resultView
	// Further is the address of a longer list. It is empty where that would be too long.
	Further, Doctor string
}

type resultView struct {
	search.Result
	URL                                       string
	MarkedTitle, MarkedHeading, MarkedSnippet template.HTML
}

// A search has usualResults at first. A program may ask for up to mostForProgram, and a person go on to mostResults.
const usualResults, moreResults, mostForProgram, mostResults = 10, 20, 100, 1010

func (r *request) resultsWanted(most int) int {
	n, _ := strconv.Atoi(r.FormValue("n")) // anything else is the usual
	return cmp.Or(min(max(n, 0), most), usualResults)
}

func (srv *Server) searchJSON(r *request) error {
	request := query.Request{Query: r.FormValue("q"), Limit: r.resultsWanted(mostForProgram)}
	answer, err := srv.owner.Search(r.Context(), request)
	if err != nil {
		return err
	}
	return sendJSON(r, answer)
}

func (srv *Server) search(r *request) (err error) {
	v := searchView{Query: r.FormValue("q"), Doctor: r.terminal.command("nexus doctor")}
	limit := r.resultsWanted(mostResults)
	if strings.TrimSpace(v.Query) != "" {
		v.Answer, err = srv.owner.Search(r.Context(), query.Request{Query: v.Query, Limit: limit, IsBeingTyped: true})
	}
	if err != nil {
		return err
	}
	v.Found = resultViews(v.Answer, v.Query)
	if v.More && limit < mostResults {
		further := url.Values{"q": {v.Query}, "n": {strconv.Itoa(limit + moreResults)}}
		v.Further = fmt.Sprintf("%s#result-%d", localURL("/search", further), limit)
	}
	if r.wantsPart() {
		return show(r, http.StatusOK, "results", "", v)
	}
	return show(r, http.StatusOK, "search", r.lang.Say("Search", "Поиск"), v)
}

// standsForAnother matches a word that a snippet has between stars, since it stood for one of the query.
var standsForAnother = lazy.Regexp(`\*\*([\pL\pM]+)\*\*`)

func resultViews(answer search.Answer, typed string) (views []resultView) {
	sought := note.Clip(typed, 200)
	for _, correction := range answer.Corrections {
		sought = correction.To + " " + sought
	}
	for _, also := range answer.Also {
		sought = also.As + " " + sought
	}
	words := notehtml.WordsOf(sought)
	for _, result := range answer.Results {
		spot := url.Values{"line": {strconv.Itoa(max(result.Line, 1))}, "q": {sought}}
		v := resultView{
			Result:        result,
			URL:           localURL("/page/"+result.Path, spot) + "#" + notehtml.SpotID,
			MarkedTitle:   words.Mark(result.Title),
			MarkedSnippet: words.Mark(standsForAnother.ReplaceAllString(result.Snippet, "$1")),
		}
		if result.Heading != result.Title && !strings.HasPrefix(result.Heading, "^") {
			v.MarkedHeading = words.Mark(note.Flatten(result.Heading))
		}
		views = append(views, v)
	}
	return views
}
