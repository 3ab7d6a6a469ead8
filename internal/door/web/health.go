package web

import (
	"net/http"
	"slices"

	"nexus/internal/fault"
	"nexus/internal/reading/check"
)

type ruleView struct {
	Meaning  string
	Severity fault.Severity
	Findings listed[fault.Finding]
	// CanAccept is set for one that finds outside edits, which the owner may stand by.
	CanAccept bool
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
		v.Rules = append(v.Rules,
			ruleView{check.Meaning(rule, r.lang), all[0].Severity, findings, slices.Contains(rulesOfCustody, rule)})
	}
	return show(r, http.StatusOK, "health", r.lang.Say("Health", "Состояние"), v)
}
