package adopt_test

import (
	"fmt"
	"maps"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/upkeep/adopt"
)

// withNotes makes a vault of some files and five plain notes.
func withNotes(t *testing.T, files map[string]string) *testvault.Vault {
	folder := &testvault.Vault{T: t, Root: t.TempDir()}
	all := map[string]string{}
	for i := range 5 {
		all[fmt.Sprintf("Notes/n%d.md", i)] = "text\n"
	}
	maps.Copy(all, files)
	for file, text := range all {
		folder.Save(file, text)
	}
	return testvault.New(t, folder.Root, "UTC", "en")
}

func TestAPlainVaultHasNoFindings(t *testing.T) {
	t.Parallel()
	v := withNotes(t, map[string]string{
		".obsidian/plugins/templater-obsidian/data.json": "\uFEFF" + `{"templates_folder": "meta/Forms/"}`,
		".obsidian/templates.json":                       `{"folder": "Stock"}`,
		"Meta/Forms/a.md":                                "---\ndate: <% tp.date.now(\"a: b\") %>\n---\n[[<% x %>]]\n",
		"Stock/b.md":                                     "[[{{title}}]]\n",
		"Notes/Firing clay.md":                           "# Introduction\na\n# Method\nb\n",
		"Notes/Keeping bees.md":                          "# Introduction\nc\n# Results\nd\n",
	})
	expect.Equal(t, "findings", fmt.Sprint(testvault.Must(v.As("").Lint(t.Context(), check.Request{})).Findings), "[]")
	expect.Text(t, v.Read("index.md"), "|Firing clay]]", "!Introduction")
}

func TestASourceFieldNamesSourcesOnlyIfItHoldsThose(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]int{"raw/talk.md": 1, `"[[talk]]"`: 1, "A book that I read": 0} {
		v := withNotes(t, map[string]string{"raw/talk.md": "words", "Notes/a.md": "---\nsource: " + value + "\n---\n"})
		snap := v.Snapshot()
		expect.Equal(t, value, len(snap.Sources(snap.File("Notes/a.md"))), want)
	}
}

func TestTheOpenCheckboxesOfADailyNoteAreTheDaysObjectives(t *testing.T) {
	t.Parallel()
	const today = "Notes/Days/2026/2 марта.md"
	v := withNotes(t, map[string]string{
		".obsidian/daily-notes.json": `{"folder": "Notes/Days", "format": "YYYY/D MMMM"}`,
		"Notes/Days/2025/2 марта.md": "- [ ] Long ago\n",
		today:                        "- [ ] Order clay\n- [ ] Sweep\n- [x] Rest\n",
	})
	brief := func() string { return testvault.Must(v.As("").Brief(t.Context(), daynote.Request{})).Content }
	expect.Text(t, brief(), "Order clay", "!Long ago", "✓ Rest", "5 pages")
	testvault.Must(v.As("").Closeout(t.Context(), daynote.CloseoutRequest{}))
	expect.Text(t, v.Read("plans/2026-03-03.md"), "- [ ] Order clay (carried 1 day)")

	v.Save(today, "- [ ] Order clay\n- [x] Sweep\n")
	v.Save("Notes/Days/2026/3 марта.md", "- [ ] Glaze\n")
	v.Now = v.Now.AddDate(0, 0, 1)
	expect.Text(t, brief(), "Glaze", "Order clay (carried 1 day)", "!Sweep (carried")
}

func TestALinkToADayWaitsForItsDailyNote(t *testing.T) {
	t.Parallel()
	v := withNotes(t, map[string]string{
		".obsidian/daily-notes.json":  `{"folder": "Journal/Daily"}`,
		"Journal/Daily/2026-03-02.md": "- [ ] Order clay\n",
		"Notes/a.md":                  "We meet on [[2026-03-03]].\n",
	})
	testvault.Must(v.As("").Closeout(t.Context(), daynote.CloseoutRequest{}))
	early := testvault.Must(v.As("").Brief(t.Context(), daynote.Request{Date: "2026-03-03"}))
	expect.Equal(t, "the briefing", early.Path, "briefings/nexus-2026-03-03.md")
	v.Save("Journal/Daily/2026-03-03.md", "My day.\n")
	opened, _ := v.Snapshot().Resolve("Notes/a.md", "2026-03-03")
	expect.Equal(t, "what it opens", opened.Path, "Journal/Daily/2026-03-03.md")
	v.Now = v.Now.AddDate(0, 0, 1)
	expect.Text(t, testvault.Must(v.As("").Brief(t.Context(), daynote.Request{})).Content, "Order clay (carried 1 day)")
	expect.Equal(t, "the plans", v.Git("ls-files", "plans"), "plans/nexus-2026-03-03.md\n")
}

func TestInitTakesOverNoLinkAndChangesNoNote(t *testing.T) {
	t.Parallel()
	const linking = "[[index]] [[log]] [[agents]] [[schema]]\n"
	folder := &testvault.Vault{T: t, Root: t.TempDir()}
	for _, name := range []string{"index", "log", "agents", "schema"} {
		folder.Save("Notes/deep/"+name+".md", "text\n")
	}
	folder.Save("Notes/a.md", linking)
	result := testvault.Must(folder.As("").Init(t.Context(), adopt.Request{Timezone: "UTC"}))
	expect.Equal(t, "the note", folder.Read("Notes/a.md"), linking)
	snap := folder.Snapshot()
	for _, e := range snap.Out(snap.File("Notes/a.md")) {
		expect.Equal(t, e.Link.Target, e.To.Path, "Notes/deep/"+e.Link.Target+".md")
	}
	expect.Equal(t, "the names", []string{result.Found.Index, result.Found.Log},
		[]string{"nexus-index.md", "nexus-log.md"})
	expect.Text(t, fmt.Sprint(result.Warnings), "nexus-agents.md", "the rules are in this file")
	expect.Equal(t, "a second init", testvault.Must(folder.As("").Init(t.Context(), adopt.Request{})).ID, "")
}

func TestOnlyWhatCouldBeAPageIsWanted(t *testing.T) {
	t.Parallel()
	const links = "[h](/) [l](/auth/login?next=/) [[report.pdf]] [[Why: how]] [[Notes/deep/Clay]]\n"
	v := withNotes(t, map[string]string{"Notes/a.md": links, "Notes/b.md": links})
	nudges := testvault.Must(v.As("").Nudges(t.Context(), nudge.ListRequest{})).Nudges
	expect.Equal(t, "how many", len(nudges), 1)
	expect.Equal(t, "the command", nudges[0].Command, "nexus write Notes/deep/Clay.md")
}
