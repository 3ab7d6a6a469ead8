package check

import (
	"cmp"
	"maps"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/lesson"
	"nexus/internal/text/arguments"
	"nexus/internal/upkeep/lintfix"
	"nexus/vault"
)

// Request asks for the findings of the vault, or of some pages and folders.
type Request struct {
	Pages arguments.Texts `json:"page,omitempty"`
	// New leaves out the findings that the vault had at its adoption, or that the owner has accepted.
	New bool `json:"new,omitempty"`
}

// Report is the findings, and how many files were checked.
type Report struct {
	Findings []fault.Finding `json:"findings"`
	Files    int             `json:"files"`
	// Accepted counts the findings that a request for the new ones left out.
	Accepted int `json:"accepted,omitempty"`
}

// Count returns how many findings have a severity.
func (r Report) Count(severity fault.Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// ByRule groups the findings: errors first, and then by the rule's name.
func (r Report) ByRule() [][]fault.Finding {
	groups := map[string][]fault.Finding{}
	for _, f := range r.Findings {
		groups[f.Rule] = append(groups[f.Rule], f)
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b []fault.Finding) int {
		return cmp.Or(cmp.Compare(a[0].Severity, b[0].Severity), cmp.Compare(a[0].Rule, b[0].Rule))
	})
}

// Check runs the rules.
func (r Request) Check(snap *vault.Snapshot) (Report, error) {
	paths, err := r.paths(snap)
	if err != nil {
		return Report{}, err
	}
	findings, err := Run(snap, paths...)
	report := Report{Findings: findings, Files: len(paths)}
	if len(paths) == 0 {
		report.Files = len(snap.Files())
	}
	if r.New && err == nil {
		report.Findings, err = Unaccepted(snap, findings)
		report.Accepted = len(findings) - len(report.Findings)
	}
	return report, err
}

// paths returns none for the whole vault. Where a page and a folder share a name, it means the page.
func (r Request) paths(snap *vault.Snapshot) (paths []string, err error) {
	for _, page := range r.Pages {
		folder, _ := snap.Locate(page) // Find refuses what this does
		if folder == "." {
			return nil, nil
		}
		file, err := snap.Find(page)
		if err == nil {
			paths = append(paths, file)
			continue
		}
		inFolder := snap.Under(folder)
		if len(inFolder) == 0 {
			return nil, err
		}
		for _, f := range inFolder {
			paths = append(paths, f.Path)
		}
	}
	return paths, nil
}

// FixRequest asks for what has one right answer to be mended, as one entry.
type FixRequest struct {
	Request
	change.ZonedOptions
}

// Plan plans the repairs.
func (r FixRequest) Plan(p *change.Plan) error {
	report, err := r.Check(p.Before)
	if err != nil {
		return err
	}
	return lintfix.Plan(p, report.Findings)
}

// Contradictions returns the places that say one of a lesson's wrong phrases.
func Contradictions(snap *vault.Snapshot, l lesson.Lesson) []fault.Finding {
	found := []fault.Finding{}
	if len(l.Wrong) == 0 {
		return found
	}
	for _, f := range Rule(snap, lessonRule) {
		if slices.Contains(l.Wrong, f.Target) {
			found = append(found, f)
		}
	}
	return found
}
