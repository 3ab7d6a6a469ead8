package task

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/team/roster"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
)

// Terms say who a task is for, when, and after what. Nil leaves one as it is.
type Terms struct {
	For   *string   `json:"for,omitempty"`
	After *[]string `json:"after,omitempty" jsonschema:"task ids"`
	At    *string   `json:"at,omitempty" jsonschema:"not before this time"`
}

func (terms Terms) planTerms(p *change.Plan, id string) (Task, error) {
	t, tasks, err := openTask(p, id)
	if err != nil {
		return Task{}, err
	}
	assignee, err := terms.assignee(p, t)
	if err != nil {
		return Task{}, err
	}
	start, err := terms.start(p)
	if err != nil {
		return Task{}, err
	}
	after, err := terms.predecessors(tasks)
	if err != nil {
		return Task{}, err
	}
	p.Message = cmp.Or(p.Message, t.Title)
	return t.set(p, slices.Concat(assignee, start, after)...)
}

// assignee also addresses the entry to that agent.
func (terms Terms) assignee(p *change.Plan, t Task) ([]note.Pair, error) {
	if terms.For == nil {
		return nil, nil
	}
	agent, err := roster.Addressee(p.Before.Team, *terms.For)
	if err != nil {
		return nil, err
	}
	if t.Status == InProgress {
		return nil, t.claimedError()
	}
	p.For = agent
	status := Todo
	if agent == "" {
		status = Triage
	}
	return []note.Pair{note.TextField("assignee", agent), status.field()}, nil
}

func (terms Terms) start(p *change.Plan) ([]note.Pair, error) {
	if terms.At == nil {
		return nil, nil
	}
	span, err := moment.Parse(*terms.At, p.Now, moment.Ahead)
	if err != nil {
		return nil, err
	}
	if span.Start.IsZero() {
		return []note.Pair{note.TextField("at", "")}, nil
	}
	return []note.Pair{note.PlainField("at", span.Start.Format(time.RFC3339))}, nil
}

func (terms Terms) predecessors(tasks []Task) ([]note.Pair, error) {
	if terms.After == nil {
		return nil, nil
	}
	var ids []string
	for _, id := range *terms.After {
		before, err := find(tasks, id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, before.ID) {
			ids = append(ids, before.ID)
		}
	}
	return []note.Pair{note.ListField("after", ids...)}, nil
}
