package check

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

const maxShown = 20

// Guard refuses the lint errors that a plan would introduce, and passes on the warnings.
func Guard(p *change.Plan) error {
	changed := map[string]string{}
	for _, s := range p.Steps() {
		if s.Role >= change.Granted && s.New != nil && !p.StaysPrivate(s.Path) {
			changed[s.Path] = cmp.Or(s.From, s.Path)
		}
	}
	// An undo brings back what was there, with whatever faults it had.
	if len(changed) == 0 || p.Undoes || p.Action.Adopts {
		return nil
	}
	var errors []fault.Finding
	for _, f := range Introduced(p.Before, p.After.Snapshot, changed) {
		if f.Severity != fault.SeverityError || p.Action.NeedsNoFields && f.Rule == "frontmatter" {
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
