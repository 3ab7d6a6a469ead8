package service

import (
	"cmp"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/team"
)

// Tasked is the answer to a change of a task.
type Tasked struct {
	Result
	Task team.Task `json:"task"`
}

// task runs a verb that returns the id of its task, and answers with that task as it then stands.
func (s *Service) task(action string, o Options, build func(*change.Plan) (string, error)) (answer Tasked, err error) {
	answer.Result, err = s.change(action, o, func(p *change.Plan) error {
		id, err := build(p)
		if err != nil {
			return err
		}
		tasks, err := team.Tasks(p.After.Snapshot, p.Now)
		if err != nil {
			return err
		}
		if answer.Task, err = team.FindTask(tasks, id); err == nil {
			p.Project = cmp.Or(answer.Task.Project, p.Project)
		}
		if err == nil && action == "claim" {
			answer.Task = answer.Task.Brief(p.After.Snapshot, tasks)
		}
		return err
	})
	return answer, err
}

// AddTask records work for someone.
func (s *Service) AddTask(title, details string, fields team.TaskFields, o Options) (Tasked, error) {
	answer, err := s.task("task", o, func(p *change.Plan) (string, error) { return team.AddTask(p, title, details, fields) })
	return answer, s.keep(err, o, "task.md", title+"\n\n"+details)
}

// EditTask changes who a task is for, when, or after what.
func (s *Service) EditTask(id string, fields team.TaskFields, o Options) (Tasked, error) {
	if fields == (team.TaskFields{}) {
		return Tasked{}, fault.New(fault.Usage, "there is nothing to change").WithHint("Give --for, --after or --at.")
	}
	return s.task("task-edit", o, func(p *change.Plan) (string, error) { return team.EditTask(p, id, fields) })
}

func checkLease(lease time.Duration) (time.Duration, error) {
	if lease = cmp.Or(lease, team.DefaultLease); lease < time.Second || lease > 7*24*time.Hour {
		return 0, fault.New(fault.Usage, "a lease lasts from 1s to 168h, not %s", lease)
	}
	return lease, nil
}

// ClaimTask takes a lease on a task, or with no id on the caller's oldest ready one.
func (s *Service) ClaimTask(id string, lease time.Duration, o Options) (Tasked, error) {
	lease, err := checkLease(lease)
	if err != nil {
		return Tasked{}, err
	}
	var token string
	answer, err := s.task("claim", o, func(p *change.Plan) (claimed string, err error) {
		claimed, token, err = team.Claim(p, id, lease)
		return claimed, err
	})
	answer.Task.Claim = token
	return answer, err
}

// Heartbeat renews a lease, and logs nothing.
func (s *Service) Heartbeat(id, token string, lease time.Duration, o Options) (Tasked, error) {
	lease, err := checkLease(lease)
	if err != nil {
		return Tasked{}, err
	}
	return s.task("heartbeat", o, func(p *change.Plan) (string, error) { return team.Heartbeat(p, id, token, lease, o.DryRun) })
}

// FinishTask records a task's result.
func (s *Service) FinishTask(id, token, summary string, pages []string, o Options) (Tasked, error) {
	answer, err := s.task("done", o, func(p *change.Plan) (string, error) { return team.Finish(p, id, token, summary, pages) })
	return answer, s.keep(err, o, "result.md", strings.Join(append([]string{cmp.Or(summary, o.Message)}, pages...), "\n"))
}

// CancelTask ends a task that is no longer wanted.
func (s *Service) CancelTask(id string, o Options) (Tasked, error) {
	return s.task("cancel", o, func(p *change.Plan) (string, error) { return team.CancelTask(p, id) })
}

// Tasks is a list of tasks.
type Tasks struct {
	Tasks []team.Task `json:"tasks"`
}

// Tasks lists the tasks in the given statuses, or all of them. A name keeps that agent's.
func (s *Service) Tasks(agent string, statuses []string) (Tasks, error) {
	for _, status := range statuses {
		if !slices.Contains(team.Statuses, status) {
			return Tasks{}, fault.New(fault.Usage, "a task is never %q; it is %s", status, strings.Join(team.Statuses, ", "))
		}
	}
	snap, err := s.Snapshot()
	if err != nil {
		return Tasks{}, err
	}
	tasks, err := team.Tasks(snap, s.Now())
	return Tasks{slices.DeleteFunc(tasks, func(t team.Task) bool {
		return agent != "" && policy.Base(t.Assignee) != policy.Base(agent) || len(statuses) > 0 && !slices.Contains(statuses, t.Status)
	})}, err
}
