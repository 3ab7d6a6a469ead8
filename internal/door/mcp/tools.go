package mcp

import (
	"context"

	"nexus/internal/door/present"
	"nexus/internal/memory/lesson"
	"nexus/internal/memory/usage"
	"nexus/internal/reading/history"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/reading/page"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
	"nexus/internal/team/proposal"
)

// tools is what an agent is offered. Each argument is a field of a verb's request, unless the row hides it.
var tools = []*tool{
	{
		name: "context", effect: reads,
		description: "Call first: your zones, what stands, lessons, messages, tasks, and passages on a topic.",
		verbs:       []verb{offer("context", adjusted((*service.Service).Context, capTokens), present.Context)},
	},
	{
		name: "recall", effect: reads, paged: true,
		description: "The decisions, dead ends, facts and steps that still stand on a question. Cheap.",
		verbs:       []verb{offer("recall", (*service.Service).Recall, present.Recalled)},
	},
	{
		name: "search", effect: reads, paged: true,
		description: "Rank notes for a question, English or Russian. Gives PAGE#Heading to read.",
		verbs: []verb{
			offer("search", adjusted((*service.Service).Search, limitResults), present.Search).
				hiding("type", "status", "tag", "by", "in", "since"),
		},
	},
	{
		name: "read", effect: reads, paged: true,
		description: "Read a page or a part, with its rev.",
		verbs:       []verb{custom("read", readPage)},
	},
	{
		name: "list", effect: reads, paged: true, selector: "what",
		description: "List wiki pages, or open tasks, proposals, lessons, nudges, or token usage.",
		verbs: []verb{
			offer("ls", (*service.Service).List, present.Listing).as("pages").hiding("by", "since", "all", "limit"),
			offer("task ls", (*service.Service).Tasks, present.Tasks).as("tasks").hiding("for", "all"),
			offer("proposal ls", (*service.Service).Proposals, present.Proposals).as("proposals").hiding("all"),
			offer("lesson ls", adjusted((*service.Service).Lessons, ownLessons), present.Lessons).
				as("lessons").hiding("for", "all"),
			offer("nudge ls", (*service.Service).Nudges, present.Nudges).as("nudges"),
			offer("usage", adjusted((*service.Service).Usage, lastWeek), present.Usage).as("usage").hiding("since"),
		},
	},
	{
		name: "log", effect: reads, paged: true,
		description: "Who changed what, and why.",
		verbs:       []verb{custom("log", readLog).hiding("grep")},
	},
	{
		name: "lint", effect: reads, paged: true,
		description: "Check the vault, a page or a folder.",
		verbs:       []verb{offer("lint", (*service.Service).Lint, present.Limit(0).Report)},
	},
	{
		name: "write", effect: overwrites,
		description: "Write a whole Markdown page. Give it a summary field, sources and [[links]].",
		verbs:       []verb{offer("write", (*service.Service).Write, present.Change).hiding("force")},
	},
	{
		name: "edit", effect: overwrites,
		description: "Change part of a page: replace+with exact text; append, under section if given; section+with. " +
			"Fields: set key=value, unset key; for lists add and remove key=value.",
		verbs: []verb{offer("edit", (*service.Service).Edit, present.Change)},
	},
	applyTool,
	{
		name: "ingest", effect: fetches,
		description: "Store a source for good, and learn which pages to update from it.",
		verbs:       []verb{offer("ingest", (*service.Service).Ingest, present.Ingest)},
	},
	{
		name: "say", effect: adds,
		description: "Tell the team, or one agent, something.",
		verbs:       []verb{offer("say", (*service.Service).Say, present.Change).hiding("message")},
	},
	{
		name: "remember", effect: adds,
		description: "Record one thing as soon as it is settled.",
		verbs:       []verb{offer("remember", (*service.Service).Remember, present.Remembered).hiding("message")},
	},
	{
		name: "forget", effect: adds,
		description: "End a record that no longer holds, or a step that is done.",
		verbs:       []verb{offer("forget", (*service.Service).Forget, present.Plain)},
	},
	{
		name: "handoff", effect: adds,
		description: "Before you stop: what the next conversation must know. One item a line; give reasons.",
		verbs:       []verb{offer("handoff", (*service.Service).Handoff, present.HandedOff).hiding("message")},
	},
	{
		name: "lesson", effect: adds,
		description: "Record a correction, or what worked or failed, for later work.",
		verbs:       []verb{offer("lesson add", (*service.Service).AddLesson, present.Lesson).hiding("message")},
	},
	{
		name: "task", effect: adds, selector: "action",
		description: "Hand work to an agent, or do it: " +
			"claim (with no id, your next), heartbeat within 30 minutes, done with a summary.",
		verbs: []verb{
			offer("task add", (*service.Service).AddTask, present.Task).hiding("message"),
			offer("task edit", (*service.Service).EditTask, present.Task).hiding("message"),
			offer("task claim", (*service.Service).ClaimTask, present.Task).hiding("message"),
			offer("task heartbeat", (*service.Service).Heartbeat, present.Task).hiding("message"),
			offer("task done", (*service.Service).FinishTask, present.Task).hiding("message"),
			offer("task cancel", (*service.Service).CancelTask, present.Task).callingMessage("summary"),
		},
	},
	{
		name: "review", effect: overwrites, selector: "action",
		description: "Approve or reject a proposal by id. On a decision page: object, resolve your objection, " +
			"accept, or replace.",
		verbs: []verb{
			offer("proposal approve", (*service.Service).Approve, present.Change).callingMessage("reason"),
			offer("proposal reject", (*service.Service).Reject, present.Change).callingMessage("reason"),
			offer("decision object", (*service.Service).Object, present.Plain).hiding("message"),
			offer("decision resolve", (*service.Service).Resolve, present.Change).callingMessage("reason"),
			offer("decision accept", (*service.Service).AcceptDecision, present.Change).callingMessage("reason"),
			offer("decision replace", (*service.Service).ReplaceDecision, present.Change).callingMessage("reason"),
		},
	},
}

var applyTool = &tool{
	name: "apply", effect: overwrites,
	description: `Several changes, all or none. Each has an op, with its arguments: write, edit, ` +
		`mv(page, path; also P#Old to P#New), merge(page, into), rm(page), archive(page), ` +
		`rename(kind: tag or field, old, new). Mends links.`,
	verbs: []verb{offer("apply", (*service.Service).Apply, present.Change)},
}

// An answer here lands in a model's context, so its size has defaults and bounds of its own.

func capTokens(_ *service.Service, r *agentcontext.Request) { r.MaxTokens = min(r.MaxTokens, 8000) }

func limitResults(_ *service.Service, r *query.Request) { r.Limit = limit(r.Limit, 8) }

func limit(asked, usual int) int {
	if asked <= 0 {
		return usual
	}
	return min(asked, 1000)
}

func lastWeek(_ *service.Service, r *usage.Request) { r.Since = "7d" }

func ownLessons(s *service.Service, r *lesson.ListRequest) { r.For = s.Agent }

// Two tools stand for several verbs each, and choose by what they are given.

type pageOrLinks struct {
	page.ReadRequest
	Links bool `json:"links,omitempty" jsonschema:"its links and sources instead"`
}

func readPage(ctx context.Context, s *service.Service, r pageOrLinks) (present.Text, error) {
	if r.Links {
		return worded(present.Links)(s.Links(ctx, linkgraph.LinksRequest{Page: r.Page}))
	}
	r.AsText = true
	return worded(present.NamedPage)(s.Read(ctx, r.ReadRequest))
}

type entriesOrOne struct {
	ID string `json:"id,omitempty" jsonschema:"an entry or proposal, to see its diff"`
	history.Request
}

func readLog(ctx context.Context, s *service.Service, r entriesOrOne) (present.Text, error) {
	if r.ID == "" {
		r.Limit = limit(r.Limit, 20)
		return worded(present.History)(s.Log(ctx, r.Request))
	}
	if detail, err := s.ShowProposal(ctx, proposal.ShowRequest{ID: r.ID}); err == nil {
		return present.Proposal(detail), nil
	}
	return worded(present.Entry)(s.Entry(ctx, history.EntryRequest{ID: r.ID}))
}
