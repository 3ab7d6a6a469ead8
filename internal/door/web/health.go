package web

import (
	"net/http"
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/reading/check"
)

type ruleView struct {
	Meaning  string
	Severity fault.Severity
	Findings listed[fault.Finding]
	// Revs is set for one that finds outside edits, which the owner may stand by as they are now.
	Revs map[string]string
}

type healthView struct {
	Errors, Warnings, Files int
	Rules                   []ruleView
	Fix                     string
}

var rulesOfCustody = []string{"raw-modified", "zone-violation", "log-rewritten"}

func (srv *Server) health(r *request) error {
	report, err := srv.owner.Lint(r.Context(), check.Request{})
	if err != nil {
		return err
	}
	v := healthView{
		Errors:   report.Count(fault.SeverityError),
		Warnings: report.Count(fault.SeverityWarning),
		Files:    report.Files,
		Fix:      r.terminal.command("nexus lint --fix"),
	}
	for _, all := range report.ByRule() {
		rule := all[0].Rule
		findings := cut(r, rule, all, 200)
		findings.Items = fault.WordedIn(findings.Items, r.voice())
		view := ruleView{Meaning: check.Meaning(rule, r.lang), Severity: all[0].Severity, Findings: findings}
		if slices.Contains(rulesOfCustody, rule) {
			view.Revs = r.revsOf(findings.Items)
		}
		v.Rules = append(v.Rules, view)
	}
	return show(r, http.StatusOK, "health", r.lang.Say("Health", "Состояние"), v)
}

func (r *request) revsOf(findings []fault.Finding) map[string]string {
	revs := map[string]string{}
	for _, finding := range findings {
		if f := r.snap.File(finding.Path); f != nil {
			revs[finding.Path] = f.Rev
			continue
		}
		data, _ := r.snap.Read(finding.Path) // a dot file, or one that is gone
		revs[finding.Path] = change.Rev(data)
	}
	return revs
}
