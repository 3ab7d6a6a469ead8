package service

import (
	"cmp"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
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
	var errors []fault.Finding
	for _, f := range lint.Introduced(p.Before, p.After.Snapshot, changed) {
		if f.Severity != fault.SeverityError || p.Verb == "handoff" && f.Rule == "frontmatter" {
			p.Warnings = append(p.Warnings, f)
			continue
		}
		f.Line = p.GivenLine(f.Path, f.Line)
		errors = append(errors, f)
	}
	if len(errors) == 0 {
		return nil
	}
	refusal := refusalOf(errors)
	refusal.Findings = errors
	return refusal.WithHint("Nothing was written; mend that and try again.")
}

func refusalOf(errors []fault.Finding) *fault.Error {
	if len(errors) == 1 {
		return fault.New(fault.Invalid, "%s", oneLine{errors[0]})
	}
	var lines message.Lines
	for _, f := range errors[:min(len(errors), maxShown)] {
		lines = append(lines, oneLine{f})
	}
	if len(errors) > maxShown {
		lines = append(lines, message.Stored("…"))
	}
	return fault.New(fault.Invalid, "the change would bring in %s:%s", message.Count(len(errors), lang.Errors), lines)
}

// oneLine keeps the text that a finding quotes from breaking its line.
type oneLine struct{ fault.Finding }

func (l oneLine) In(v message.Voice) string { return note.OneLine(l.Finding.In(v)) }
