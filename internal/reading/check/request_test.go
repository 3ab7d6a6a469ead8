package check_test

import (
	"slices"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/text/message"
)

func TestWhatARequestChecks(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, map[string]string{"ops/a.md": "[[zzz]]", "ops/a/in.md": "[[zzz]]", "ops/b/in.md": "[[zzz]]"})
	for _, c := range []struct {
		name        string
		pages, want []string
		code        fault.Code
	}{
		{name: "the vault", want: []string{"SCHEMA.md", "ops/a.md", "ops/a/in.md", "ops/b/in.md"}},
		{name: "its root", pages: []string{"."}, want: []string{"SCHEMA.md", "ops/a.md", "ops/a/in.md", "ops/b/in.md"}},
		{name: "a folder", pages: []string{"ops/b"}, want: []string{"ops/b/in.md"}},
		{name: "a page rather than the folder of its name", pages: []string{"ops/a"}, want: []string{"ops/a.md"}},
		{name: "neither", pages: []string{"ops/zzz"}, code: fault.NotFound},
	} {
		t.Run(c.name, func(t *testing.T) {
			report, err := v.As("").Lint(t.Context(), check.Request{Pages: c.pages})
			expect.Refusal(t, err, c.code)
			var paths []string
			for _, f := range report.Findings {
				paths = append(paths, f.Path)
			}
			expect.Equal(t, "files with findings", slices.Compact(paths), c.want)
		})
	}
}

func TestTheSchemaSetsSeverities(t *testing.T) {
	t.Parallel()
	severities := "lint: {broken-link: error, orphan: off, few-links: off, index-drift: off}\nignore:"
	v := vaultWith(t, map[string]string{
		"SCHEMA.md": strings.Replace(smallSchema, "ignore:", severities, 1),
		"wiki/a.md": page("[[zzz]] [[yyy]] [[#Nowhere]]"),
	})
	report := testvault.Must(v.As("").Lint(t.Context(), check.Request{Pages: []string{"a"}}))
	var groups []string
	for _, group := range report.ByRule() {
		groups = append(groups, group[0].Rule)
	}
	expect.Equal(t, "rules, errors first", groups, []string{"broken-link", "broken-anchor"})
	expect.Equal(t, "errors", report.Count(fault.SeverityError), 2)
	expect.Equal(t, "files checked", report.Files, 1)
}

// loudDoor spells every call in capitals.
type loudDoor struct{ message.CommandLine }

func (loudDoor) Call(c message.Call) string { return strings.ToUpper(c.String()) }

func TestADoorWordsTheCommandsInFindings(t *testing.T) {
	t.Parallel()
	findings := testvault.Must(check.Run(vaultWith(t, map[string]string{"wiki/a.md": page("")}).Snapshot()))
	worded := fault.WordedIn(findings, message.Voice{Door: loudDoor{}})
	expectSaid(t, said(worded, "index-drift", "wiki/a.md"), []string{"NEXUS SYNC adds it"})
	expectSaid(t, said(worded, "zone-violation", "SCHEMA.md"), []string{"run NEXUS ACCEPT SCHEMA.MD"})
}

func TestFixMendsWhatHasOneAnswer(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, map[string]string{"wiki/harbour.md": neighbours["wiki/harbour.md"], "ops/a.md": "[[The Port]]\n"})
	testvault.Must(v.As("hermes").Fix(t.Context(), check.FixRequest{}))
	expect.Equal(t, "the note", v.Read("ops/a.md"), "[[harbour|The Port]]\n")
}
