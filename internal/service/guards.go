package service

import (
	"cmp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/lint"
	"nexus/schema"
)

// guardSteering keeps the owner from writing a SCHEMA.md or a policy that
// cannot be read, and credentials out of the dot files that lint does not see.
func guardSteering(p *change.Plan) error {
	for _, s := range p.Steps() {
		if secret, leaks := change.NewSecret(s.Path, p.Origin(s).Old, s.New); leaks &&
			(p.After.File(s.Path) == nil || p.After.File(s.Path).Ignored) {
			return fault.New(fault.Invalid, "%s:%d: this line holds %s", s.Path, secret.Line, secret.Text).WithHint("Say where it is kept instead.")
		}
		if !custody.Steers(s.Path) {
			continue
		}
		if s.Path == "SCHEMA.md" {
			if _, err := schema.Parse(s.New); err != nil {
				return err
			}
		} else if agent := policy.Parse(filename.Stem(s.Path), s.New); s.New != nil && agent.Problem != "" {
			return fault.New(fault.Invalid, "%s:%d: %s", s.Path, agent.ProblemLine, agent.Problem)
		}
	}
	return nil
}

const maxShown = 20

// guardSchema refuses the lint errors that a plan would introduce, and passes on the warnings.
func guardSchema(p *change.Plan) error {
	changed := map[string]string{}
	for _, s := range p.Steps() {
		if s.Role >= change.Granted && s.New != nil && !p.StaysPrivate(s.Path) {
			changed[s.Path] = cmp.Or(s.From, s.Path)
		}
	}
	// An undo brings back what was there, with whatever faults it had.
	if len(changed) == 0 || p.Undoes || p.Action == "init" {
		return nil
	}
	refusal := fault.New(fault.Invalid, "")
	var lines []string
	for _, f := range lint.Introduced(p.Before, p.After.Snapshot, changed) {
		// Any agent can leave a hand-off, whatever fields the schema asks of a page.
		if f.Severity != fault.SeverityError || p.Verb == "handoff" && f.Rule == "frontmatter" {
			p.Warnings = append(p.Warnings, f)
			continue
		}
		f.Line = p.GivenLine(f.Path, f.Line)
		if refusal.Findings = append(refusal.Findings, f); len(lines) < maxShown {
			lines = append(lines, note.OneLine(f.String()))
		}
	}
	switch n := len(refusal.Findings); n {
	case 0:
		return nil
	case 1:
		refusal.Message = lines[0]
	default:
		refusal.Message = "the change would bring in " + fault.Count(n, "error") + ":\n  " + strings.Join(lines, "\n  ")
		if n > maxShown {
			refusal.Message += "\n  …"
		}
	}
	return refusal.WithHint("Nothing was written; mend that and try again.")
}
