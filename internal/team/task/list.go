package task

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/arguments"
	"nexus/vault"
)

// ListRequest asks for the open tasks, unless it names statuses or asks for all.
type ListRequest struct {
	For      string          `json:"for,omitempty"`
	Statuses arguments.Texts `json:"status,omitempty"`
	All      bool            `json:"all,omitempty"`
}

// List is a list of tasks.
type List struct {
	Tasks []Task `json:"tasks"`
}

// List returns the tasks that were asked for.
func (r ListRequest) List(snap *vault.Snapshot, now time.Time) (List, error) {
	if err := r.checkStatuses(); err != nil {
		return List{}, err
	}
	tasks, err := All(snap, now)
	tasks = slices.DeleteFunc(tasks, func(t Task) bool { return !r.wants(t) })
	return List{tasks}, err
}

func (r ListRequest) checkStatuses() error {
	var known []string
	for _, column := range columns {
		known = append(known, string(column.Status))
	}
	for _, status := range r.Statuses {
		if !slices.Contains(known, status) {
			return fault.New(fault.Usage, "a task is never %q; it is %s", status, strings.Join(known, ", "))
		}
	}
	return nil
}

func (r ListRequest) wants(t Task) bool {
	switch {
	case r.For != "" && !t.IsFor(r.For):
		return false
	case len(r.Statuses) > 0:
		return slices.Contains(r.Statuses, string(t.Status))
	}
	return r.All || t.Open()
}
