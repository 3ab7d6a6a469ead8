package service

import (
	"cmp"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/relink"
	"nexus/lint"
	"nexus/vault"
)

// Report is the answer of lint. After --fix it also has the keys of a change,
// and its findings are those that remain.
type Report struct {
	*Result
	Findings []fault.Finding `json:"findings"`
	// Files counts what was checked.
	Files int `json:"files"`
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

// Lint checks the vault, or the named pages and folders.
func (s *Service) Lint(pages []string) (Report, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return Report{}, err
	}
	return check(snap, pages)
}

func check(snap *vault.Snapshot, pages []string) (Report, error) {
	var paths []string
	for _, page := range pages {
		path, err := snap.Find(page)
		if folder, _ := snap.Locate(page); folder == "." {
			return check(snap, nil)
		} else if files := snap.Under(folder); len(files) > 0 && err != nil {
			for _, f := range files {
				paths = append(paths, f.Path)
			}
		} else if paths = append(paths, path); err != nil {
			return Report{}, err
		}
	}
	findings, err := lint.Run(snap, paths...)
	return Report{Findings: findings, Files: cmp.Or(len(paths), len(snap.Files()))}, err
}

// Fix mends what has one right answer, as one entry, and lints again.
func (s *Service) Fix(pages []string, o Options) (Report, error) {
	result, err := s.change("fix", o, func(p *change.Plan) error {
		report, err := check(p.Before, pages)
		if err == nil {
			err = relink.Fix(p, report.Findings)
		}
		if err == nil && slices.ContainsFunc(report.Findings, func(f fault.Finding) bool { return f.Rule == "index-drift" }) {
			err = indexpage.Rebuild(p)
		}
		return err
	})
	if err != nil {
		return Report{}, err
	}
	report, err := s.Lint(pages)
	report.Result = &result
	return report, err
}
