package fault

import (
	"cmp"
	"fmt"
	"slices"

	"nexus/internal/text/message"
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

	what message.Message
}

// Warning returns a warning about a file as a whole, or with no path about the vault.
func Warning(rule, path, format string, parts ...any) Finding {
	f := Finding{Rule: rule, Severity: SeverityWarning, Path: path}
	if path != "" {
		f.Line = 1
	}
	return f.Saying(format, parts...)
}

// Saying returns the finding with its message. The format and its parts are as for message.New.
func (f Finding) Saying(format string, parts ...any) Finding {
	f.what = message.New(format, parts...)
	f.Message = f.what.String()
	return f
}

// In words the finding on one line, with its place and its rule.
func (f Finding) In(v message.Voice) string { return f.wordedIn(v).String() }

func (f Finding) wordedIn(v message.Voice) Finding {
	if !f.what.IsEmpty() {
		f.Message = f.what.In(v)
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

// WordedIn returns the findings as a door words them.
func WordedIn(findings []Finding, v message.Voice) []Finding {
	worded := slices.Clone(findings)
	for i := range worded {
		worded[i] = worded[i].wordedIn(v)
	}
	return worded
}

// Union adds to a list the findings that it does not have yet.
func Union(findings, more []Finding) []Finding {
	have := map[string]bool{}
	for _, f := range findings {
		have[f.String()] = true
	}
	for _, f := range more {
		if !have[f.String()] {
			findings = append(findings, f)
		}
		have[f.String()] = true
	}
	return findings
}

// Sort orders findings by path, line and rule.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
	})
}

// plain is the shape of lint.Finding, which has no parts and so can be compared.
type plain = struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	Target   string   `json:"target"`
}

// Plain returns findings as the public packages give them.
func Plain[F ~plain](findings []Finding) []F {
	if findings == nil {
		return nil
	}
	out := make([]F, len(findings))
	for i, f := range findings {
		out[i] = F{f.Rule, f.Severity, f.Path, f.Line, f.Message, f.Target}
	}
	return out
}
