package doctor_test

import (
	"testing"

	"nexus/internal/door/doctor"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
)

func TestEachFaultIsNamed(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, c := range []struct {
		name, file, text string
		want             string
		fails            bool
	}{
		{name: "a new vault", file: "a.md", want: "warning schedule tick has never run here"},
		{name: "no schema", file: "SCHEMA.md", text: "# Rules\n", want: "error   schema", fails: true},
		{name: "a broken policy", file: ".agents/codex.md", text: "---\n[\n---\n", want: "codex.md:", fails: true},
		{name: "a merge under way", file: ".git/MERGE_HEAD", want: "git merge --abort", fails: true},
		{name: "a log that was emptied", file: "log.md", want: "error   log", fails: true},
		{name: "a page with errors", file: "wiki/concepts/a.md", text: "# A\n", want: "warning lint"},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := testvault.English(t)
			v.Save(c.file, c.text)
			report := doctor.Run(t.Context(), v.As(""))
			expect.Text(t, report.Text().Result.String(), c.want)
			expect.Equal(t, "it fails", report.Failed(), c.fails)
		})
	}
}
