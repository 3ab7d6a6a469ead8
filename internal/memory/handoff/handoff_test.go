package handoff_test

import (
	"fmt"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/handoff"
)

func did(lines ...string) handoff.Lines { return handoff.Lines{Did: lines} }

func TestParse(t *testing.T) {
	t.Parallel()
	const heading = "## 2026-03-02 09:00 · codex\n"
	one := func(lines handoff.Lines) []handoff.Handoff {
		return []handoff.Handoff{{When: "2026-03-02 09:00", Agent: "codex", Lines: lines}}
	}
	for _, row := range []struct {
		name, text string
		want       []handoff.Handoff
	}{
		{"lines of one kind", heading + "- **Did:** a\n* **Did:** b\r\n", one(did("a", "b"))},
		{"a Russian label", heading + "- **Дальше:** a\n", one(handoff.Lines{Next: []string{"a"}})},
		{"other text is passed over", heading + "Prose\n- **Mood:** fine\n", one(handoff.Lines{})},
		{"so is a line before any heading", "- **Did:** a\n", nil},
		{"the oldest comes first", "## 2026-03-03 08:00 · hermes\n" + heading, []handoff.Handoff{
			{When: "2026-03-02 09:00", Agent: "codex"},
			{When: "2026-03-03 08:00", Agent: "hermes"},
		}},
	} {
		expect.Equal(t, row.name, handoff.Parse([]byte(row.text)), row.want)
	}
}

func TestPath(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const section = "\n## 2026-03-02 09:00 · codex\n- **Did:** a\n"
	v.Save("wiki/projects/moved/old-handoffs.md", "# Hand-offs\n"+section)
	v.Save("wiki/projects/renamed.md", "# Renamed\n")
	v.Save("wiki/projects/former/former-handoffs.md", "# Hand-offs\n\nProject: [[renamed]].\n"+section)
	v.Save("wiki/projects/mentioned.md", "# Mentioned\n")
	v.Save("wiki/projects/other/other-handoffs.md", "# Hand-offs\n"+section+"- **Next:** [[mentioned]]\n")
	snap := v.Snapshot()
	for _, row := range []struct{ name, project, want string }{
		{"with no project it is the agent's", "", "ops/handoffs/codex-handoffs.md"},
		{"a project's", "atlas", "wiki/projects/atlas/atlas-handoffs.md"},
		{"in any case", "OTHER", "wiki/projects/other/other-handoffs.md"},
		{"after its folder was renamed", "moved", "wiki/projects/moved/old-handoffs.md"},
		{"after its page was renamed", "renamed", "wiki/projects/former/former-handoffs.md"},
		{"not one that only mentions it", "mentioned", "wiki/projects/mentioned/mentioned-handoffs.md"},
	} {
		expect.Equal(t, row.name, handoff.Path(snap, row.project, "codex/scout"), row.want)
	}
}

func TestHandoffsAddUpInOneNote(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const file = "wiki/projects/atlas/atlas-handoffs.md"
	const line = "Read [[nowhere]] # <b>"
	for _, row := range []struct {
		name, agent string
		later       time.Duration
		sections    int
		warnings    string
	}{
		{"the first needs no zone", "codex", 0, 1, "the project atlas has no page yet"},
		{"the same again adds nothing", "codex", time.Hour, 1, "!no page yet"},
		{"another agent's does", "hermes", 0, 2, "!no page yet"},
		{"and so does another day's", "hermes", 24 * time.Hour, 3, "!no page yet"},
	} {
		v.Now = v.Now.Add(row.later)
		r := handoff.Request{Lines: did(line), Project: "atlas"}
		result := testvault.Must(v.As(row.agent).Handoff(t.Context(), r))
		expect.Text(t, fmt.Sprint(result.Warnings), row.warnings)
		all := handoff.Parse([]byte(v.Read(file)))
		expect.Equal(t, row.name+": sections", len(all), row.sections)
		expect.Equal(t, row.name+": lines", all[len(all)-1].Lines, did(line))
	}
}

func TestOneHandoff(t *testing.T) {
	t.Parallel()
	v := testvault.New(t, t.TempDir(), "UTC", "ru")
	for _, row := range []struct {
		name    string
		request handoff.Request
		code    fault.Code
		// words are those of the refusal, or else of the diff.
		words string
	}{
		{"in the vault's language", handoff.Request{Lines: did("a")}, "", "+- **Сделано:** a"},
		{"each line is an item", handoff.Request{Lines: did("a\n\nb")}, "", "a\n+- **Сделано:** b"},
		{"only space", handoff.Request{Lines: did(" ")}, fault.Usage, "--did, --decided, --rejected and --next"},
		{"a path for a project", handoff.Request{Lines: did("a"), Project: "../a"}, fault.Usage, "project's name"},
	} {
		t.Run(row.name, func(t *testing.T) {
			row.request.DryRun = true
			result, err := v.As("codex").Handoff(t.Context(), row.request)
			expect.Refusal(t, err, row.code, row.words)
			if row.code == "" {
				expect.Text(t, result.Diff, row.words)
			}
		})
	}
}
