// Package lintfix mends the findings that have one right answer.
package lintfix

import (
	"bytes"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/reference"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// pageRules are those whose findings may be mended in the page that has them.
var pageRules = []string{"broken-link", "ambiguous-link", "missing-source", "frontmatter"}

// Plan plans the repair of each finding that has one right answer, in the files
// that the agent may change. It touches neither updated nor agent, unless they are missing.
func Plan(p *change.Plan, findings []fault.Finding) error {
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	f := &fixer{p: p, past: replay(history)}
	done := map[string]bool{}
	for _, finding := range findings {
		page := p.Before.File(finding.Path)
		if page == nil || done[page.Path] || !slices.Contains(pageRules, finding.Rule) {
			continue
		}
		done[page.Path] = true
		if err := f.fix(page, finding.Rule); err != nil {
			return err
		}
	}
	if len(f.beyondZones) > 0 {
		p.Warn("fix", "", "%s could be fixed, but not by %s: %s",
			message.Count(len(f.beyondZones), lang.Files), p.Agent, message.List(f.beyondZones, 5))
	}
	isDrift := func(finding fault.Finding) bool { return finding.Rule == "index-drift" }
	if slices.ContainsFunc(findings, isDrift) {
		return indexpage.Rebuild(p)
	}
	return nil
}

type fixer struct {
	p    *change.Plan
	past past
	// beyondZones lists the pages that another agent could fix.
	beyondZones []string
}

// fix mends all that it can in one page. If it cannot, it warns under the rule that led it there.
func (f *fixer) fix(page *vault.File, rule string) error {
	old, err := f.p.Read(page.Path)
	if err != nil {
		return err
	}
	retarget := func(link note.Link) note.Retarget { return f.retarget(page, link) }
	data, err := reference.Rewrite(f.p.Before, page, old, retarget)
	if err != nil {
		f.p.Warn(rule, page.Path, "not fixed: %v", err)
		return nil
	}
	if page.Place == schema.Wiki {
		data = f.p.FillDefaults(f.p.FillMissing(data, f.knownFields(page, data)), change.RequiredOnly)
	}
	if bytes.Equal(data, old) {
		return nil
	}
	if f.p.CheckZone(page.Path, policy.Change) != nil {
		f.beyondZones = append(f.beyondZones, page.Path)
		return nil
	}
	return f.p.Put(page.Path, data, change.Exact)
}

// knownFields returns the required fields that follow from the page's place, the log and the disk.
func (f *fixer) knownFields(page *vault.File, data []byte) map[string]note.Value {
	writes := f.past.writes[page.Path]
	updated := min(page.Updated().Format(time.DateOnly), f.p.Today())
	agent := policy.External
	if writes.last != nil {
		updated = writes.last.Time.Format(time.DateOnly)
		agent = writes.last.Agent
	}
	created := updated
	if writes.first != nil {
		created = writes.first.Time.Format(time.DateOnly)
	}

	known := f.p.Implied(page.Path, data)
	known["created"] = note.Literal(created)
	known["updated"] = note.Literal(updated)
	known["agent"] = note.Text(agent)
	for standard := range known {
		if field, _ := f.p.Before.Schema.Field(standard); field.Optional {
			delete(known, standard)
		}
	}
	return known
}
