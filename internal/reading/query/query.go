// Package query asks the search index: for a user's question, for the pages close to a source, and for pages alike.
package query

import (
	"context"
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/model/notekind"
	"nexus/internal/text/arguments"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/schema"
	"nexus/search"
	"nexus/vault"
)

// Filter is search.Filter as a user types it.
type Filter struct {
	Types    arguments.Texts `json:"type,omitempty"`
	Statuses arguments.Texts `json:"status,omitempty"`
	Tags     arguments.Texts `json:"tag,omitempty"`
	By       arguments.Texts `json:"by,omitempty"`
	In       arguments.Texts `json:"in,omitempty" jsonschema:"folder"`
	Since    string          `json:"since,omitempty"`
}

// Resolve reads its date as of now.
func (f Filter) Resolve(rules *schema.Schema, now time.Time) (search.Filter, error) {
	filter := search.Filter{Types: f.Types, Statuses: f.Statuses, Tags: f.Tags, By: f.By, In: f.In}
	since, err := moment.Parse(f.Since, now.In(rules.Location), moment.Ago)
	if !since.Start.IsZero() {
		filter.Since = moment.DateOf(since.Start.In(rules.Location))
	}
	return filter, err
}

// Request is a search.
type Request struct {
	Query string `json:"query,omitempty" jsonschema:"a whole question; may hold \"a phrase\", -word, tag:x, type:x, in:folder"` //nolint:lll // a tag cannot be split
	Like  string `json:"like,omitempty" jsonschema:"find pages like this one"`
	// Limit 0 means all.
	Limit int `json:"limit,omitempty"`
	// Words turns the model off.
	Words bool `json:"words,omitempty"`
	// IsBeingTyped says that the last word may be half typed.
	IsBeingTyped bool `json:"-"`
	Filter
}

// Searcher is what a search runs on.
type Searcher struct {
	*vault.Snapshot
	Now     time.Time
	Options search.Options
}

// Search answers one request.
func (s Searcher) Search(ctx context.Context, r Request) (search.Answer, error) {
	if strings.TrimSpace(r.Query) == "" && r.Like == "" {
		return search.Answer{}, fault.New(fault.Usage, "there is nothing to search for").
			WithHint("Give a question, or %s PAGE.", message.Flag("like")).
			WithHint("%s lists by filters alone.", message.Verb("ls"))
	}
	outcomes, err := s.SearchEach(ctx, EachRequest{r, []string{r.Query}})
	if err != nil {
		return search.Answer{}, err
	}
	return outcomes[0].Answer, outcomes[0].Err
}

// EachRequest is several searches with the settings of one request.
type EachRequest struct {
	Request
	Queries []string
}

// Outcome is one query's answer, or why it was refused.
type Outcome struct {
	search.Answer
	Err error
}

// SearchEach answers each query from one opening of the index. A query that is refused does not stop the others.
func (s Searcher) SearchEach(ctx context.Context, r EachRequest) ([]Outcome, error) {
	filter, err := r.Resolve(s.Schema, s.Now)
	if err != nil {
		return nil, err
	}
	q := search.Query{Limit: r.Limit, Filter: filter, Words: r.Words, IsBeingTyped: r.IsBeingTyped}
	if r.Like != "" {
		path, err := s.Find(r.Like)
		if err != nil {
			return nil, err
		}
		q.Like = s.File(path)
	}
	index, err := search.OpenContext(ctx, s.Snapshot, s.Options)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	outcomes := make([]Outcome, len(r.Queries))
	for i, text := range r.Queries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		q.Text = text
		outcomes[i].Answer, outcomes[i].Err = index.Search(q)
	}
	return outcomes, nil
}

const maxPassages = 6

// Passages returns the best few for a topic that still hold and concern a project. For no topic there are none.
func (s Searcher) Passages(ctx context.Context, topic, project string) ([]search.Result, error) {
	if strings.TrimSpace(topic) == "" {
		return nil, nil
	}
	answer, err := s.Search(ctx, Request{Query: topic, Limit: 5 * maxPassages})
	project = handoffnote.Project(s.Snapshot, project)
	passages := slices.DeleteFunc(answer.Results, func(r search.Result) bool {
		isAnothers := !notekind.Concerns(r.Project, project)
		wasOnlySaid := r.Entry != "" || r.Chat // and nothing tells whether it still holds
		return r.Ended || isAnothers || wasOnlySaid
	})
	return passages[:min(len(passages), maxPassages)], err
}
