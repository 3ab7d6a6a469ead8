package task

import (
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/team/opsnote"
	"nexus/internal/team/roster"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// This file has what becomes of tasks when their agent or their project ends.

// WithHandOver plans a change of an agent's status. A successor gets its open tasks, and claims them anew.
func WithHandOver(r roster.StatusRequest) change.Stage {
	return func(p *change.Plan) error {
		if err := r.Plan(p); err != nil || r.Successor == "" {
			return err
		}
		tasks, err := All(p.After.Snapshot, p.Now)
		if err != nil {
			return err
		}
		retiree, successor := strings.ToLower(r.Name), strings.ToLower(strings.TrimSpace(r.Successor))
		tasks = slices.DeleteFunc(tasks,
			func(t Task) bool { return !t.Open() || !t.IsFor(retiree) && !t.isHeldBy(retiree) })
		for _, t := range tasks {
			if err := opsnote.SetFields(p, t.Path, t.handedTo(successor, retiree)...); err != nil {
				return err
			}
		}
		if len(tasks) > 0 {
			p.For = successor
			p.Tell("%s takes over %s.", successor, message.Count(len(tasks), lang.Tasks))
		}
		return nil
	}
}

func (t Task) isHeldBy(agent string) bool { return policy.Base(t.Holder) == policy.Base(agent) }

// handedTo leaves a task with another agent that is working on it.
func (t Task) handedTo(successor, retiree string) []note.Pair {
	fields := []note.Pair{note.TextField("assignee", successor)}
	if !t.isHeldBy(retiree) {
		return fields
	}
	return slices.Concat(fields, []note.Pair{Todo.field()}, released())
}

// released clears a task's claim.
func released() []note.Pair {
	return []note.Pair{note.TextField("holder", ""), note.TextField("lease", ""), note.TextField("lease_until", "")}
}

// EndWithProjects is the generator that cancels the open tasks of a project which the plan archives.
func EndWithProjects(p *change.Plan) error {
	if len(p.EndedProjects) == 0 {
		return nil
	}
	tasks, err := All(p.After.Snapshot, p.Now)
	if err != nil {
		return err
	}
	ends := func(t Task) bool {
		isOwn := func(project string) bool { return filename.Same(project, t.Project) }
		return t.Open() && slices.ContainsFunc(p.EndedProjects, isOwn)
	}
	others := slices.DeleteFunc(slices.Clone(tasks), ends)
	for _, t := range tasks {
		if !ends(t) {
			continue
		}
		t.warnOfFollowers(p, others)
		if err := opsnote.SetFields(p, t.Path, cancelled(p)...); err != nil {
			return err
		}
	}
	return nil
}
