package web

import (
	"cmp"
	"net/http"
	"slices"

	"nexus/internal/fault"
)

type ruleView struct {
	Name     string
	Severity fault.Severity
	Total    int
	Findings []fault.Finding
}

type healthView struct {
	Errors, Warnings, Files int
	Rules                   []*ruleView
}

func (srv *Server) health(r *request) error {
	report, err := srv.owner.Lint(nil)
	if err != nil {
		return err
	}
	v := healthView{Errors: report.Count(fault.SeverityError), Warnings: report.Count(fault.SeverityWarning), Files: report.Files}
	byName := map[string]*ruleView{}
	for _, f := range report.Findings {
		rule := byName[f.Rule]
		if rule == nil {
			rule = &ruleView{Name: f.Rule, Severity: f.Severity}
			byName[f.Rule], v.Rules = rule, append(v.Rules, rule)
		}
		if rule.Total++; rule.Total <= 200 {
			rule.Findings = append(rule.Findings, f)
		}
	}
	slices.SortFunc(v.Rules, func(a, b *ruleView) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Name, b.Name))
	})
	return show(r, http.StatusOK, "health", r.lang.Say("Health", "Состояние"), v)
}
