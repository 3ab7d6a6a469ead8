package web

import (
	"net/http"

	"nexus/internal/fault"
	"nexus/internal/reading/check"
)

type ruleView struct {
	Name     string
	Severity fault.Severity
	Total    int
	Findings []fault.Finding
}

type healthView struct {
	Errors, Warnings, Files int
	Rules                   []ruleView
}

const findingsOfRule = 200

func (srv *Server) health(r *request) error {
	report, err := srv.owner.Lint(r.Context(), check.Request{})
	if err != nil {
		return err
	}
	v := healthView{
		Errors:   report.Count(fault.SeverityError),
		Warnings: report.Count(fault.SeverityWarning),
		Files:    report.Files,
	}
	for _, all := range report.ByRule() {
		shown := fault.WordedIn(all[:min(len(all), findingsOfRule)], r.voice())
		v.Rules = append(v.Rules, ruleView{all[0].Rule, all[0].Severity, len(all), shown})
	}
	return show(r, http.StatusOK, "health", r.lang.Say("Health", "Состояние"), v)
}
