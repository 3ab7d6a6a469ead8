// Package check holds lint's rules, in one table. They also guard every change.
package check

import (
	"slices"
	"sync"

	"nexus/internal/fault"
	"nexus/internal/parallel"
	"nexus/vault"
)

// Run checks the vault, or only the files at the given paths. The findings are
// sorted by path and line. It fails only if the log cannot be read.
func Run(snap *vault.Snapshot, paths ...string) ([]fault.Finding, error) {
	r := newRun(snap)
	enabled := enabledRules(snap.Vault)
	wanted := selectionOf(paths)
	if wanted.isWholeVault() {
		r.cleared = loadCleared(r)
		defer r.cleared.save()
	}

	var background sync.WaitGroup
	var findings []fault.Finding
	var err error
	background.Go(func() { findings, err = r.checkVault(enabled) })
	if wanted.isWholeVault() {
		r.prepare(&background)
	}
	ofFiles := r.checkFiles(wanted, enabled)
	background.Wait()

	findings = slices.DeleteFunc(findings, func(f fault.Finding) bool {
		return !wanted.has(f.Path) || snap.Schema.Ignores(f.Path)
	})
	findings = append(findings, ofFiles...)
	fault.Sort(findings)
	return findings, err
}

// Rule returns what one rule finds in the files, even if the vault has turned it off.
func Rule(snap *vault.Snapshot, name string) []fault.Finding {
	i := slices.IndexFunc(rules, func(r rule) bool { return r.name == name })
	if i < 0 {
		return nil
	}
	return newRun(snap).checkFiles(selection{}, rules[i:i+1])
}

// selection is the paths to check. An empty one stands for all.
type selection map[string]bool

func selectionOf(paths []string) selection {
	s := make(selection, len(paths))
	for _, path := range paths {
		s[path] = true
	}
	return s
}

func (s selection) isWholeVault() bool { return len(s) == 0 }

func (s selection) has(path string) bool { return s.isWholeVault() || s[path] }

// prepare makes what the rules share side by side, or each part would be made while the other cores wait.
// A snapshot builds its table of names at the first Resolve, and its backlinks at the first In.
func (r *run) prepare(background *sync.WaitGroup) {
	background.Go(func() { r.Resolve("", "any") })
	files := r.Files()
	parallel.Each(len(files), func(i int) { files[i].Note() })
	background.Go(func() { r.titles() })
	r.In(nil)
}

func (r *run) checkVault(enabled []rule) ([]fault.Finding, error) {
	c := checker{run: r, findings: []fault.Finding{}}
	for i := range enabled {
		c.rule = &enabled[i]
		if c.rule.vault == nil {
			continue
		}
		if err := c.rule.vault(&c); err != nil {
			return c.findings, err
		}
	}
	return c.findings, nil
}

func (r *run) checkFiles(wanted selection, enabled []rule) []fault.Finding {
	files := r.Files()
	found := make([][]fault.Finding, len(files))
	parallel.Each(len(files), func(i int) {
		if wanted.has(files[i].Path) {
			found[i] = r.checkFile(files[i], enabled)
		}
	})
	return slices.Concat(found...)
}

func (r *run) checkFile(f *vault.File, enabled []rule) []fault.Finding {
	if f.Ignored {
		return nil
	}
	c := checker{run: r}
	if answersForLinks(f) {
		c.edges = r.Out(f)
	}
	for i := range enabled {
		c.rule = &enabled[i]
		if c.rule.file != nil {
			c.rule.file(&c, f)
		}
	}
	return c.findings
}
