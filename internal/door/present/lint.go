package present

import (
	"cmp"
	"fmt"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/reading/check"
	"nexus/internal/service"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
)

// Limit bounds the findings that are shown of each rule. Zero shows all.
type Limit int

// Report groups findings by rule, errors first, and ends in a summary.
func (limit Limit) Report(r check.Report) (t Text) {
	files := message.Count(r.Files, lang.Files)
	if r.Accepted > 0 {
		t.Remarks.line("Left out: %s from before. Without %s they are shown.",
			message.Count(r.Accepted, lang.Findings), message.Flag("new"))
	}
	if len(r.Findings) == 0 {
		t.Result.line("No findings in %s.", files)
		return t
	}
	var counts []string
	for _, all := range r.ByRule() {
		shown, more := first(all, cmp.Or(int(limit), len(all)))
		for _, f := range shown {
			t.Result = append(t.Result, finding{f})
		}
		if more > 0 {
			t.Result.line("… and %d more of %s; -n 0 shows all", more, all[0].Rule)
		}
		t.Result.add("\n")
		counts = append(counts, fmt.Sprintf("%s %d", all[0].Rule, len(all)))
	}
	errors := message.Count(r.Count(fault.SeverityError), lang.Errors)
	warnings := message.Count(r.Count(fault.SeverityWarning), lang.Warnings)
	t.Result.line("%s and %s in %s: %s", errors, warnings, files, strings.Join(counts, ", "))
	return t
}

// Fix words the repairs, and then the findings that remain.
func (limit Limit) Fix(r service.FixResult) Text {
	t := Change(r.Result)
	t.Result = append(t.Result, limit.Report(r.Report).Result...)
	return t
}
