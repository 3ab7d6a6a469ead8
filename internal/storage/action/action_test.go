package action

import (
	"slices"
	"testing"

	"nexus/internal/fixture/expect"
)

// A new exemption from a safety check should be a deliberate change of this table.
func TestOnlyTheseAreExempt(t *testing.T) {
	ofRecords := []string{"auto-handoff", "forget", "handoff", "remember"}
	for _, c := range []struct {
		exemption string
		has       func(Action) bool
		want      []string
	}{
		{"Adopts", func(a Action) bool { return a.Adopts }, []string{"init"}},
		{"QuotesSources", func(a Action) bool { return a.QuotesSources }, []string{"capture", "import", "ingest"}},
		{"ChangesObjections", func(a Action) bool { return a.ChangesObjections }, []string{"object", "resolve"}},
		{"NeedsNoFields", func(a Action) bool { return a.NeedsNoFields }, ofRecords},
		{"AppendsRecords", func(a Action) bool { return a.AppendsRecords }, ofRecords},
	} {
		var names []string
		for name, a := range byName {
			if c.has(a) {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		expect.Equal(t, c.exemption, names, c.want)
	}
}

func TestAnActionIsFoundByItsNameInTheLog(t *testing.T) {
	expect.Equal(t, "mv", Of("mv"), Move)
	expect.Equal(t, "another tool's", Of("Init"), Action{Name: "Init"})
}
