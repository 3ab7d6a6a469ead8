package lint_test

import (
	"testing"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/fixture/testvault"
	"nexus/lint"
)

func TestNamesMatchAcrossCaseAndUnicodeForm(t *testing.T) {
	v := testvault.English(t)
	v.Save(norm.NFD.String("wiki/concepts/Чайник.md"), "[[река]]")
	v.Save("wiki/concepts/Река.md", "[[Чайник]] [[чайн]]")
	var found []string
	for _, f := range testvault.Must(lint.Run(v.Snapshot())) {
		if f.Rule == "orphan" || f.Rule == "broken-link" {
			found = append(found, f.Rule+" "+f.Target)
		}
	}
	if len(found) != 1 || found[0] != "broken-link чайн" {
		t.Fatal(found)
	}
}
