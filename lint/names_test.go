package lint_test

import (
	"testing"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/lint"
)

func TestNamesMatchAcrossCaseAndUnicodeForm(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save(norm.NFD.String("wiki/concepts/Чайник.md"), "[[река]]")
	v.Save("wiki/concepts/Река.md", "[[Чайник]] [[чайн]]")
	var found []string
	for _, f := range testvault.Must(lint.Run(v.Snapshot())) {
		if f.Rule == "orphan" || f.Rule == "broken-link" {
			found = append(found, f.Rule+" "+f.Target)
		}
	}
	expect.Equal(t, "findings of links", found, []string{"broken-link чайн"})
}
