package task

import (
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
	"nexus/vault"
)

func touchesTasks(p *change.Plan) bool {
	return slices.ContainsFunc(p.Steps(), func(s *change.Step) bool { return isTask(p.Before, s.Path) })
}

// GuardCycles refuses a plan that leaves a task waiting for itself.
func GuardCycles(p *change.Plan) error {
	if !touchesTasks(p) {
		return nil
	}
	after := order{}
	for _, f := range notekind.Tasks.In(p.After.Snapshot) {
		after[opsnote.ID(f)] = f.List("after")
	}
	for _, s := range p.Steps() {
		if !changesOrder(p, s.Path) {
			continue
		}
		id := opsnote.ID(p.After.File(s.Path))
		if cycle := after.path(id, id, map[string]bool{}); cycle != nil {
			return fault.New(fault.Invalid, "the tasks would wait for each other in a cycle: %s", chain(id, cycle))
		}
	}
	return nil
}

// changesOrder reports whether a file is a task that is new, or that comes after other tasks than it did.
func changesOrder(p *change.Plan, file string) bool {
	f := p.After.File(file)
	if f == nil || !isTask(p.Before, f.Path) {
		return false
	}
	old := p.Before.File(file)
	return old == nil || !slices.Equal(old.List("after"), f.List("after"))
}

// chain reads "a after b after c".
func chain(first string, rest []string) message.Message {
	if len(rest) == 1 {
		return message.New("%s after %s", first, rest[0])
	}
	return message.New("%s after %s", first, chain(rest[0], rest[1:]))
}

// order holds, by a task's id, the ids that it comes after.
type order map[string][]string

// path returns the ids that lead from one task to another, without the first, or nil if none do.
func (after order) path(from, to string, seen map[string]bool) []string {
	for _, next := range after[from] {
		if next == to {
			return []string{to}
		}
		if seen[next] {
			continue
		}
		seen[next] = true
		if rest := after.path(next, to, seen); rest != nil {
			return append([]string{next}, rest...)
		}
	}
	return nil
}

func isTask(snap *vault.Snapshot, file string) bool {
	return notekind.Tasks.Holds(&snap.Schema.Layout, file)
}
