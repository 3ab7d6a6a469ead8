// Package check holds lint's rules, in one table. They also guard every change.
package check

import (
	"slices"
	"sync"

	"nexus/internal/fault"
	"nexus/internal/memory/lesson"
	"nexus/internal/parallel"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/store"
	"nexus/schema"
	"nexus/vault"
)

// A rule checks either one file at a time or the vault as a whole.
type rule struct {
	name     string
	severity fault.Severity
	file     func(*checker, *vault.File)
	vault    func(*checker) error
	// byName rules look at every other page. A write runs them only when a
	// page is new or changes its name.
	byName bool
}

var rules = []rule{
	{name: "unreadable", severity: fault.SeverityError, file: unreadable},
	{name: "frontmatter", severity: fault.SeverityError, file: frontmatter, vault: policies},
	{name: "unknown-tag", severity: fault.SeverityError, file: unknownTag},
	{name: "missing-source", severity: fault.SeverityError, file: missingSource},
	{name: "raw-modified", severity: fault.SeverityError, vault: rawModified},
	{name: "log-rewritten", severity: fault.SeverityError, vault: logRewritten},
	{name: "secret", severity: fault.SeverityError, file: secret},
	{name: "merge-conflict", severity: fault.SeverityError, file: mergeConflict},
	{name: "broken-link", severity: fault.SeverityWarning, file: brokenLink},
	{name: "orphan", severity: fault.SeverityWarning, file: orphan, byName: true},
	{name: "few-links", severity: fault.SeverityWarning, file: fewLinks},
	{name: "broken-anchor", severity: fault.SeverityWarning, file: brokenAnchor},
	{name: "ambiguous-link", severity: fault.SeverityWarning, file: ambiguousLink},
	{name: "zone-violation", severity: fault.SeverityWarning, vault: zoneViolation},
	{name: "retired-agent", severity: fault.SeverityWarning, file: retiredAgent},
	{name: "lesson", severity: fault.SeverityWarning, file: corrected},
	{name: "contested", severity: fault.SeverityWarning, file: contested},
	{name: "duplicate", severity: fault.SeverityWarning, file: duplicate, byName: true},
	{name: "index-drift", severity: fault.SeverityWarning, vault: indexDrift},
	{name: "file-name", severity: fault.SeverityWarning, file: fileName, vault: caseClashes},
}

// run is what the rules share while they check one snapshot.
type run struct {
	*vault.Snapshot
	records func() (*records, error)
	titles  func() map[string][]*vault.File

	corrections func() []correction
	phrases     func() *lesson.Phrases
	retirees    func() []retiree
	cleared     *cleared

	repo     func() (*gitstore.Repo, error)
	workTree func() *gitstore.WorkTree
	// partial is set in a sparse checkout, where not every link is known.
	partial bool
}

func newRun(snap *vault.Snapshot) *run {
	r := &run{Snapshot: snap, partial: len(snap.AbsentNotes()) > 0}
	r.repo = sync.OnceValues(func() (*gitstore.Repo, error) { return gitstore.Open(snap.Root) })
	r.workTree = sync.OnceValue(store.Store{Root: snap.Root}.WorkTree)
	r.records, r.titles = sync.OnceValues(r.readRecords), sync.OnceValue(r.readTitles)
	r.corrections, r.retirees = sync.OnceValue(r.readCorrections), sync.OnceValue(r.readRetirees)
	r.phrases = sync.OnceValue(r.readPhrases)
	return r
}

// checker gathers the findings of one goroutine.
type checker struct {
	*run
	rule     string
	severity fault.Severity
	findings []fault.Finding
	// edges are the links of the file in hand.
	edges []vault.Edge
}

func (c *checker) report(path string, line int, target, format string, args ...any) {
	finding := fault.Finding{Rule: c.rule, Severity: c.severity, Path: path, Line: line, Target: target}
	c.findings = append(c.findings, finding.Saying(format, args...))
}

// begin sets the rule that reports are for, and says whether the vault wants it.
func (c *checker) begin(r *rule) bool {
	c.rule, c.severity = r.name, r.severity
	if set, ok := c.Schema.Lint[r.name]; ok {
		c.severity = fault.Severity(set)
	}
	return c.severity != fault.SeverityOff
}

func (r *run) checkFile(f *vault.File, byName bool) []fault.Finding {
	if f.Ignored {
		return nil
	}
	c := checker{run: r}
	if holdsLinks(f) {
		c.edges = r.Out(f)
	}
	for i := range rules {
		if rule := &rules[i]; rule.file != nil && (byName || !rule.byName) && c.begin(rule) {
			rule.file(&c, f)
		}
	}
	return c.findings
}

func holdsLinks(f *vault.File) bool {
	return f.Place != schema.Raw && f.Place != schema.Log && f.Place != schema.Dated && f.Place != schema.Template && f.Place != schema.Steering
}

// Run checks the vault, or only the files at the given paths. The findings are
// sorted by path and line. It fails only if the log cannot be read.
func Run(snap *vault.Snapshot, paths ...string) ([]fault.Finding, error) {
	r := newRun(snap)
	if len(paths) == 0 {
		r.cleared = loadCleared(r)
		defer r.cleared.save()
	}
	whole := checker{run: r, findings: []fault.Finding{}}
	var err error
	var wide sync.WaitGroup
	wide.Go(func() {
		for i := range rules {
			if rule := &rules[i]; rule.vault != nil && err == nil && whole.begin(rule) {
				err = rule.vault(&whole)
			}
		}
	})
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	files := snap.Files()
	if len(paths) == 0 {
		// What rules share is made side by side now, or each would be made while the other cores wait.
		wide.Go(func() { snap.Resolve("", "any") })
		parallel.Each(len(files), func(i int) { files[i].Note() })
		wide.Go(func() { r.titles() })
		snap.In(nil)
	}
	found := make([][]fault.Finding, len(files))
	parallel.Each(len(files), func(i int) {
		if len(paths) == 0 || wanted[files[i].Path] {
			found[i] = r.checkFile(files[i], true)
		}
	})
	wide.Wait()
	findings := slices.DeleteFunc(whole.findings, func(f fault.Finding) bool {
		return len(paths) > 0 && !wanted[f.Path] || snap.Schema.Ignores(f.Path)
	})
	findings = append(findings, slices.Concat(found...)...)
	fault.Sort(findings)
	return findings, err
}

// Rule returns what one rule finds in the files, even if the vault has turned it off.
func Rule(snap *vault.Snapshot, name string) []fault.Finding {
	r, files := newRun(snap), snap.Files()
	found := make([][]fault.Finding, len(files))
	for _, rule := range rules {
		if rule.name == name && rule.file != nil {
			parallel.Each(len(files), func(i int) {
				if c := (checker{run: r, rule: name, severity: rule.severity}); !files[i].Ignored {
					c.edges = r.Out(files[i])
					rule.file(&c, files[i])
					found[i] = c.findings
				}
			})
		}
	}
	return slices.Concat(found...)
}
