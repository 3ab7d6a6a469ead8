package mcp

import (
	"context"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team"
)

type sayArgs struct {
	Text string `json:"text"`
	For  string `json:"for,omitempty" jsonschema:"an agent, or owner"`
}

type handoffArgs struct {
	Did      string `json:"did,omitempty"`
	Decided  string `json:"decided,omitempty"`
	Rejected string `json:"rejected,omitempty"`
	Next     string `json:"next,omitempty"`
	Project  string `json:"project,omitempty" jsonschema:"if not your own"`
}

type lessonArgs struct {
	Text  string `json:"text"`
	Wrong string `json:"wrong,omitempty" jsonschema:"a phrase that must not come back"`
	For   string `json:"for,omitempty" jsonschema:"only this agent"`
	In    string `json:"in,omitempty" jsonschema:"only this folder"`
	Pin   bool   `json:"pin,omitempty"`
}

type taskArgs struct {
	Action  string    `json:"action" jsonschema:"enum add edit claim heartbeat done cancel"`
	ID      string    `json:"id,omitempty"`
	Title   string    `json:"title,omitempty"`
	Details string    `json:"details,omitempty"`
	For     *string   `json:"for,omitempty"`
	After   *[]string `json:"after,omitempty" jsonschema:"task ids"`
	At      *string   `json:"at,omitempty" jsonschema:"not before this time"`
	Claim   string    `json:"claim,omitempty" jsonschema:"the token from claim"`
	Summary string    `json:"summary,omitempty"`
	Pages   []string  `json:"pages,omitempty" jsonschema:"produced"`
}

type reviewArgs struct {
	Action string `json:"action" jsonschema:"enum approve reject object resolve accept"`
	ID     string `json:"id,omitempty"`
	Page   string `json:"page,omitempty"`
	Reason string `json:"reason,omitempty"`
}

func (srv server) team() {
	s, plain := srv.s, service.Options{}
	tool(srv, "say", adds, "Tell the team, or one agent, something.", func(_ context.Context, in sayArgs) (present.Text, error) {
		return changed(s.Say(in.Text, in.For, plain))
	})
	tool(srv, "handoff", adds, "Before you stop: what the next conversation must know. One item a line; give reasons.",
		func(_ context.Context, in handoffArgs) (present.Text, error) {
			return changed(srv.on(in.Project).Handoff(team.Handoff{Did: some(in.Did), Decided: some(in.Decided), Rejected: some(in.Rejected), Next: some(in.Next)}, plain))
		})
	tool(srv, "lesson", adds, "Record a correction, or what worked or failed, for later work.", func(_ context.Context, in lessonArgs) (present.Text, error) {
		return words(present.Learned)(s.AddLesson(team.Lesson{Text: in.Text, Wrong: some(in.Wrong), For: in.For, In: in.In, Pinned: in.Pin}, plain))
	})
	tool(srv, "task", adds, "Hand work to an agent, or do it: claim (with no id, your next), heartbeat within 30 minutes, done with a summary.",
		func(_ context.Context, in taskArgs) (present.Text, error) { return words(present.Tasked)(srv.task(in)) })
	tool(srv, "review", overwrites, "Approve or reject a proposal by id. On a decision page: object, resolve your objection, or accept.",
		func(_ context.Context, in reviewArgs) (present.Text, error) {
			switch why := (service.Options{Message: in.Reason}); in.Action {
			case "approve":
				return changed(s.Approve(in.ID, why))
			case "reject":
				return changed(s.Reject(in.ID, why))
			case "object":
				return words(present.Objected)(s.Object(in.Page, in.Reason, plain))
			case "resolve":
				return changed(s.Resolve(in.Page, in.ID, why))
			default:
				return changed(s.AcceptDecision(in.Page, why))
			}
		})
}

func (srv server) task(in taskArgs) (service.Tasked, error) {
	s, plain, fields := srv.s, service.Options{}, team.TaskFields{For: in.For, At: in.At, After: in.After}
	switch in.Action {
	case "add":
		return s.AddTask(in.Title, in.Details, fields, plain)
	case "edit":
		return s.EditTask(in.ID, fields, plain)
	case "claim":
		return s.ClaimTask(in.ID, 0, plain)
	case "heartbeat":
		return s.Heartbeat(in.ID, in.Claim, 0, plain)
	case "done":
		return s.FinishTask(in.ID, in.Claim, in.Summary, in.Pages, plain)
	}
	return s.CancelTask(in.ID, service.Options{Message: in.Summary})
}
