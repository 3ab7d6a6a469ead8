package daynote

import (
	"maps"
	"strings"
	"time"

	"nexus/internal/storage/local"
	"nexus/internal/text/shortid"
	"nexus/lint"
)

// seen holds, by day, a mark for each finding that stood at that day's briefing.
const seen = local.File[map[string]string]("findings")

func mark(f lint.Finding) string { return shortid.Of(f.Rule, f.Path, f.Target) }

// newSince tells the findings that a day's briefing did not see. It is nil if this clone wrote none that day.
func newSince(root string, day time.Time) func(lint.Finding) bool {
	days, _ := seen.Read(root) // without it a briefing goes by the log
	marks, known := days[day.Format(time.DateOnly)]
	if !known {
		return nil
	}
	old := map[string]bool{}
	for m := range strings.FieldsSeq(marks) {
		old[m] = true
	}
	return func(f lint.Finding) bool { return !old[mark(f)] }
}

// keepFindings remembers a day's findings, and forgets those before the previous briefing.
func keepFindings(root string, previous, day time.Time, findings []lint.Finding) error {
	marks := make([]string, len(findings))
	for i, f := range findings {
		marks[i] = mark(f)
	}
	return seen.Update(root, func(days *map[string]string) error {
		maps.DeleteFunc(*days, func(date, _ string) bool { return date < previous.Format(time.DateOnly) })
		local.Put(days, day.Format(time.DateOnly), strings.Join(marks, " "))
		return nil
	})
}
