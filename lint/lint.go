// Package lint finds what is wrong in a vault.
//
// [Run] checks a snapshot and returns its findings. [Introduced] says what a
// change would add to them. A rule's name and the keys of a [Finding] stay
// compatible in later releases; its message may be reworded.
package lint

import (
	"nexus/internal/fault"
	"nexus/internal/reading/check"
	"nexus/vault"
)

// Finding is one thing wrong at one line of one file. Findings can be compared with ==.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	// Target is what the finding is about, as written: a link, a tag, a field.
	Target string `json:"target"`
}

// Severity is a string that says how much a finding matters.
type Severity = fault.Severity

// An Error fails nexus lint, and refuses the write that would introduce it. A Warning does neither.
const (
	Error   Severity = fault.SeverityError
	Warning Severity = fault.SeverityWarning
)

// String returns the finding as nexus lint prints it.
func (f Finding) String() string {
	finding := fault.Finding{Rule: f.Rule, Severity: f.Severity, Path: f.Path, Line: f.Line, Message: f.Message}
	return finding.String()
}

// Run checks the vault, or only the files at the given paths. The findings are
// sorted by path and line. It fails only if the log cannot be read.
func Run(snap *vault.Snapshot, paths ...string) ([]Finding, error) {
	findings, err := check.Run(snap, paths...)
	return fault.Plain[Finding](findings), err
}

// Introduced returns the findings that the changed files have in after, and did
// not have in before. changed maps each file's path in after to its path in before.
func Introduced(before, after *vault.Snapshot, changed map[string]string) []Finding {
	return fault.Plain[Finding](check.Introduced(before, after, changed))
}

// Rule returns what one rule finds in the files, even if the vault has turned it off.
func Rule(snap *vault.Snapshot, name string) []Finding {
	return fault.Plain[Finding](check.Rule(snap, name))
}
