package check

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// maxShown bounds the findings that a refusal's message lists.
const maxShown = 20

// Guard refuses the lint errors that a plan would introduce, and passes on the warnings.
func Guard(p *change.Plan) error {
	// An undo brings back what was there, with whatever faults it had.
	if p.Undoes || p.Action.Adopts {
		return nil
	}
	changed := guardedFiles(p)
	if len(changed) == 0 {
		return nil
	}
	var errors []fault.Finding
	for _, f := range Introduced(p.Before, p.After.Snapshot, changed) {
		isExcused := p.Action.NeedsNoFields && f.Rule == frontmatterRule
		if f.Severity != fault.SeverityError || isExcused {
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

// guardedFiles maps each file that the caller answers for to its path before the plan.
func guardedFiles(p *change.Plan) map[string]string {
	changed := map[string]string{}
	for _, s := range p.Steps() {
		isWrittenByCaller := s.Role >= change.Granted && s.New != nil
		if isWrittenByCaller && !p.StaysPrivate(s.Path) {
			changed[s.Path] = cmp.Or(s.From, s.Path)
		}
	}
	return changed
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
