package fault

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says how much a finding matters.
type Severity string

// An error fails lint and refuses the write that would introduce it.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityOff     Severity = "off"
)

// Finding is one thing wrong at one place in a vault.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	// Target is what the finding is about, as written: a link, a tag, a field.
	Target string `json:"target"`
}

// Warning returns a warning about a file as a whole, or with no path about the vault.
func Warning(rule, path, format string, args ...any) Finding {
	f := Finding{Rule: rule, Severity: SeverityWarning, Path: path, Message: fmt.Sprintf(format, args...)}
	if path != "" {
		f.Line = 1
	}
	return f
}

func (f Finding) String() string {
	text := fmt.Sprintf("%s %s: %s", f.Severity, f.Rule, f.Message)
	if f.Path == "" {
		return text
	}
	return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, text)
}

// Sort orders findings by path, line and rule.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
	})
}
