package lint_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/lint"
)

func TestEachWayToFindings(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("raw/clip.md", "[[zzz]]\n")
	clean := v.Snapshot()
	v.Save("ops/a.md", "Text.\n[[zzz]]\n")
	broken := v.Snapshot()
	turnedOff := v.Snapshot()
	turnedOff.Schema.Lint = map[string]string{"broken-link": "off"}

	finding := lint.Finding{
		Rule:     "broken-link",
		Severity: lint.Warning,
		Path:     "ops/a.md",
		Line:     2,
		Message:  "[[zzz]] names no file; create it, or mend the link",
		Target:   "zzz",
	}
	one := []lint.Finding{finding}
	changed := map[string]string{"ops/a.md": "ops/a.md"}
	for _, c := range []struct {
		name      string
		got, want []lint.Finding
	}{
		{"a clean vault has an empty list", testvault.Must(lint.Run(clean)), []lint.Finding{}},
		{"the whole vault", testvault.Must(lint.Run(broken)), one},
		{"the file", testvault.Must(lint.Run(broken, "ops/a.md")), one},
		{"another file", testvault.Must(lint.Run(broken, "index.md")), []lint.Finding{}},
		{"a rule that is off", testvault.Must(lint.Run(turnedOff, "ops/a.md")), []lint.Finding{}},
		{"one rule finds what Run does, so nothing in a source", lint.Rule(broken, "broken-link"), one},
		{"one rule, although it is off", lint.Rule(turnedOff, "broken-link"), one},
		{"an unknown rule", lint.Rule(broken, "zzz"), nil},
		{"what a change brings in", lint.Introduced(clean, broken, changed), one},
		{"what was there", lint.Introduced(broken, broken, changed), nil},
		{"a file that is removed", lint.Introduced(broken, clean, changed), nil},
	} {
		t.Run(c.name, func(t *testing.T) { expect.Equal(t, "findings", c.got, c.want) })
	}
	expect.Equal(t, "as printed", finding.String(), "ops/a.md:2: warning broken-link: "+finding.Message)
}
