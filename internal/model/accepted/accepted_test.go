package accepted_test

import (
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/model/accepted"
)

func TestAMarkCoversOneFindingAndNamesNothing(t *testing.T) {
	known := fault.Finding{Rule: "broken-link", Path: "private/diary.md", Target: "Ann", Line: 3}
	text := string(accepted.Of([]fault.Finding{known}).Text())
	expect.Text(t, text, "!diary", "!Ann")

	second := known
	second.Line = 9
	asWindowsSavesIt := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	others := accepted.Parse([]byte(asWindowsSavesIt)).Others([]fault.Finding{known, second}, nil)
	expect.Equal(t, "the others", others, []fault.Finding{second})
}
