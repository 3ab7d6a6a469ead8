package briefing

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/model/accepted"
	"nexus/internal/reading/check"
	"nexus/internal/rhythm/activity"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/lint"
	"nexus/vault"
)

func (p *page) health(h Health, entries []*vault.Entry) {
	p.missed(h.Troubles)
	isNew := h.IsNew
	if isNew == nil {
		isNew = p.isInChangedFile(entries)
	}
	var fresh []lint.Finding
	for _, f := range h.Findings {
		if f.Rule != "contested" && isNew(f) { // an objection has a line among what waits
			fresh = append(fresh, f)
		}
	}
	p.newFindings(fresh)
	p.line("- " + p.size() + ". " + p.lintTotals(h.Findings))
}

func (p *page) isInChangedFile(entries []*vault.Entry) func(lint.Finding) bool {
	changed := map[string]bool{}
	for _, e := range entries {
		for _, c := range e.Changes {
			if !changed[c.Path] && activity.Counts(p.snap.Vault, e, c) {
				changed[c.Path] = true
			}
		}
	}
	return func(f lint.Finding) bool { return changed[f.Path] }
}

// size counts the pages, with their growth in the last two weeks.
func (p *page) size() string {
	pages := p.Count(len(slices.Collect(p.snap.Pages())), lang.Pages)
	thisWeek := p.growthInWeekTo(p.day.Date)
	weekBefore := p.growthInWeekTo(p.day.Date.AddDate(0, 0, -7))
	if thisWeek == 0 && weekBefore == 0 {
		return pages
	}
	return p.Say("%s (%+d this week, %+d the week before)", "%s (%+d за неделю, %+d неделей раньше)",
		pages, thisWeek, weekBefore)
}

func (p *page) growthInWeekTo(last time.Time) int {
	return activity.Growth(p.snap.Vault, p.entriesOfDays(last.AddDate(0, 0, -6), last))
}

func (p *page) lintTotals(findings []lint.Finding) string {
	if len(findings) == 0 {
		return p.Say("Lint finds nothing.", "Замечаний нет.")
	}
	errors := 0
	for _, f := range findings {
		if f.Severity == lint.Error {
			errors++
		}
	}
	warnings := len(findings) - errors
	totals := p.Count(errors, lang.Errors) + ", " + p.Count(warnings, lang.Warnings) + ": `nexus lint`"
	switch fresh := p.countUnaccepted(findings); fresh {
	case len(findings):
		return totals
	case 0:
		return totals + p.Say(". None is new.", ". Новых нет.")
	default:
		return totals + p.Say(". New among them: %d, `nexus lint --new`", ". Новых среди них: %d, `nexus lint --new`",
			fresh)
	}
}

func (p *page) countUnaccepted(findings []lint.Finding) int {
	text, _ := p.snap.Read(accepted.File) // with no list all are new
	if text == nil {
		return len(findings)
	}
	marked := make([]fault.Finding, len(findings))
	for i, f := range findings {
		marked[i] = fault.Finding{Rule: f.Rule, Path: f.Path, Target: f.Target}
	}
	return len(accepted.Parse(text).Others(marked, p.day.History))
}

// newFindings gives each rule one line, errors first.
func (p *page) newFindings(findings []lint.Finding) {
	slices.SortStableFunc(findings, func(a, b lint.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule))
	})
	var rules []string
	paths := map[string][]string{}
	for _, f := range findings {
		if paths[f.Rule] == nil {
			rules = append(rules, f.Rule)
		}
		paths[f.Rule] = append(paths[f.Rule], f.Path)
	}
	var lines []string
	for _, rule := range rules {
		var links []string
		for _, path := range slices.Compact(paths[rule]) {
			links = append(links, p.link(path))
		}
		lines = append(lines, p.Say("New: %s: %s", "Новое: %s: %s", p.rule(rule), p.some(links, 3)))
	}
	p.items(lines, 4, "`nexus lint`")
}

// rule says what a rule finds, and then gives its name.
func (p *page) rule(name string) string {
	return check.Meaning(name, p.Lang) + " " + note.Code(name)
}
