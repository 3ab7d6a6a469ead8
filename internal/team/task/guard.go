package task

import (
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/team/opsnote"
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
	after := map[string][]string{}
	for _, f := range notekind.Tasks.In(p.After.Snapshot) {
		after[opsnote.ID(f)] = f.List("after")
	}
	for _, s := range p.Steps() {
		f, old := p.After.File(s.Path), p.Before.File(s.Path)
		if f == nil || !isTask(p.Before, f.Path) || old != nil && slices.Equal(old.List("after"), f.List("after")) {
			continue
		}
		if cycle := pathTo(after, opsnote.ID(f), opsnote.ID(f), map[string]bool{}); cycle != nil {
			return fault.New(fault.Invalid, "the tasks would wait for each other in a cycle: %s after %s", opsnote.ID(f), strings.Join(cycle, " after "))
		}
	}
	return nil
}

func pathTo(after map[string][]string, from, to string, seen map[string]bool) []string {
	for _, next := range after[from] {
		if next == to {
			return []string{to}
		} else if !seen[next] {
			seen[next] = true
			if rest := pathTo(after, next, to, seen); rest != nil {
				return append([]string{next}, rest...)
			}
		}
	}
	return nil
}

func isTask(snap *vault.Snapshot, file string) bool {
	return notekind.Tasks.Holds(&snap.Schema.Layout, file)
}
