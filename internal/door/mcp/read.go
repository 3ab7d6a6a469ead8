package mcp

import (
	"cmp"
	"context"
	"unicode/utf8"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/team"
)

type contextArgs struct {
	Topic     string `json:"topic,omitempty"`
	Project   string `json:"project,omitempty" jsonschema:"if not your own"`
	MaxTokens int    `json:"max_tokens,omitempty"`
}

type searchArgs struct {
	Query string `json:"query,omitempty" jsonschema:"a whole question; may hold \"a phrase\", -word, tag:x, type:x, in:folder"`
	Like  string `json:"like,omitempty" jsonschema:"find pages related to this one"`
	Limit int    `json:"limit,omitempty"`
	paged
}

type readArgs struct {
	Page  string `json:"page" jsonschema:"a name or path, or PAGE#Heading"`
	Links bool   `json:"links,omitempty" jsonschema:"give its links, backlinks and sources instead"`
	paged
}

type listArgs struct {
	What   string `json:"what,omitempty" jsonschema:"enum pages tasks proposals lessons nudges"`
	Type   string `json:"type,omitempty"`
	Status string `json:"status,omitempty"`
	Tag    string `json:"tag,omitempty"`
	In     string `json:"in,omitempty" jsonschema:"folder"`
	paged
}

type logArgs struct {
	ID    string `json:"id,omitempty" jsonschema:"an entry or proposal, to see its diff"`
	By    string `json:"by,omitempty"`
	In    string `json:"in,omitempty" jsonschema:"path or folder"`
	Since string `json:"since,omitempty" jsonschema:"a date, or an age such as 3d"`
	Limit int    `json:"limit,omitempty"`
	paged
}

type lintArgs struct {
	Page string `json:"page,omitempty"`
	paged
}

// on returns the service for another project. It is for the verbs that need no zone.
func (srv server) on(project string) *service.Service {
	s := *srv.s
	s.Project = cmp.Or(project, s.Project)
	return &s
}

func (srv server) readers() {
	s := srv.s
	tool(srv, "context", reads, "Call first: your zones, the last hand-off, lessons, messages and tasks, and the best passages on a topic.",
		func(_ context.Context, in contextArgs) (present.Text, error) {
			return words(present.Context)(srv.on(in.Project).Context(in.Topic, min(in.MaxTokens, 8000)))
		})
	tool(srv, "search", reads, "Rank notes for a question, in English or Russian. Gives PAGE#Heading to read.",
		func(_ context.Context, in searchArgs) (present.Text, error) {
			return words(present.Search)(s.SearchOne(in.Query, service.Search{Like: in.Like, Limit: limit(in.Limit, 8)}))
		})
	tool(srv, "read", reads, "Read a page or one section, with its rev.", func(_ context.Context, in readArgs) (present.Text, error) {
		if in.Links {
			return words(present.Links)(s.Links(in.Page))
		}
		page, err := s.Read(in.Page)
		if err == nil && !utf8.ValidString(page.Content) {
			err = fault.New(fault.Invalid, "%s is not UTF-8 text", page.Path).WithHint("For a source, read the note beside it.")
		}
		return present.Text{Result: page.Content, Remarks: "rev " + page.Rev + " of " + page.Path + "\n"}, err
	})
	tool(srv, "list", reads, "List wiki pages, or open tasks, proposals, lessons, or nudges about what deserves attention.", srv.list)
	tool(srv, "log", reads, "Who changed what, and why.", func(_ context.Context, in logArgs) (present.Text, error) {
		if in.ID == "" {
			return words(present.History)(s.Log(service.LogQuery{By: some(in.By), In: some(in.In), Since: in.Since, Limit: limit(in.Limit, 20)}))
		} else if proposal, err := s.Proposal(in.ID); err == nil {
			return present.Proposal(proposal), nil
		}
		return words(present.Entry)(s.Entry(in.ID))
	})
	tool(srv, "lint", reads, "Check the vault, or one page or folder.", func(_ context.Context, in lintArgs) (present.Text, error) {
		return words(func(r service.Report) present.Text { return present.Report(r, 0) })(s.Lint(some(in.Page)))
	})
}

func (srv server) list(_ context.Context, in listArgs) (present.Text, error) {
	switch s := srv.s; in.What {
	case "tasks":
		if in.Status == "" {
			return words(present.Tasks)(s.Tasks("", team.OpenStatuses))
		}
		return words(present.Tasks)(s.Tasks("", some(in.Status)))
	case "proposals":
		return words(present.Proposals)(s.Proposals(false))
	case "lessons":
		return words(present.Lessons)(s.Lessons(s.Agent, false))
	case "nudges":
		return words(present.Nudges)(s.Nudges())
	}
	return words(present.Listing)(srv.s.List(service.Filter{Types: some(in.Type), Statuses: some(in.Status), Tags: some(in.Tag), In: some(in.In)}, false, 0))
}
