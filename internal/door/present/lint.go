package present

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
)

// Report groups findings by rule, errors first, and ends in a summary. A limit
// above zero bounds the findings shown of each rule.
func Report(r service.Report, limit int) Text {
	var t Text
	if r.Result != nil {
		t = Change(*r.Result)
	}
	groups := map[string][]fault.Finding{}
	for _, f := range r.Findings {
		groups[f.Rule] = append(groups[f.Rule], f)
	}
	rules := slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(groups[a][0].Severity, groups[b][0].Severity), cmp.Compare(a, b))
	})
	var counts []string
	for _, rule := range rules {
		all := groups[rule]
		shown := all
		if limit > 0 && len(all) > limit {
			shown = all[:limit]
		}
		t.Result += lines(shown, func(f fault.Finding) string { return line("%s", f.String()) })
		if len(shown) < len(all) {
			t.line("… and %d more of %s; -n 0 shows all", len(all)-len(shown), rule)
		}
		t.Result += "\n"
		counts = append(counts, fmt.Sprintf("%s %d", rule, len(all)))
	}
	if len(rules) == 0 {
		t.line("No findings in %s.", message.Count(r.Files, lang.Files))
		return t
	}
	t.line("%s and %s in %s: %s", message.Count(r.Count(fault.SeverityError), lang.Errors),
		message.Count(r.Count(fault.SeverityWarning), lang.Warnings), message.Count(r.Files, lang.Files), strings.Join(counts, ", "))
	return t
}
