package lintfix_test

import (
	"context"
	"fmt"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/service"
	"nexus/internal/upkeep/refactor"
)

func fix(v *testvault.Vault, agent string) service.FixResult {
	return testvault.Must(v.As(agent).Fix(context.Background(), check.FixRequest{}))
}

func TestOnlyWhatIsBeyondDoubtIsMended(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("hermes", "wiki/concepts/green-tea.md", "# Green tea\n", "aliases=Sencha")
	v.Save("raw/notes.md", "notes\n")
	v.Sync()
	testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "raw/notes.md", To: "harvest"}))
	cases := []struct{ name, text, want string }{
		{"other separators", "[[green_tea]]", "[[green-tea]]"},
		{"a path stays a path", "[[wiki/concepts/green_tea]]", "[[wiki/concepts/green-tea]]"},
		{"a Markdown link keeps its extension", "[t](green_tea.md)", "[t](green-tea.md)"},
		{"an alias stays as the label", "[[Sencha]]", "[[green-tea|Sencha]]"},
		{"a citation follows the log", "---\nsources: [raw/notes.md]\n---\n", "sources: [raw/harvest.md]"},
		{"a link does not follow it", "[[notes]]", "[[notes]]"},
		{"a typo is only a guess", "[[gren-tea]]", "[[gren-tea]]"},
		{"a link in a comment", "%% [[green_tea]] %%", "[[green_tea]]"},
	}
	fileOf := func(row int) string { return fmt.Sprintf("wiki/concepts/row%d.md", row) }
	for i, c := range cases {
		v.Save(fileOf(i), c.text+"\n")
	}
	v.Sync()
	fix(v, "hermes")
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) { expect.Text(t, v.Read(fileOf(i)), c.want) })
	}
	expect.Equal(t, "the entry of a second fix", fix(v, "hermes").ID, "")
}

func TestMissingFieldsComeFromTheLog(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const page = "wiki/concepts/tea.md"
	for _, text := range []string{"# Tea\n", "# Black tea\n"} {
		v.Save(page, text)
		v.Sync()
		v.Now = v.Now.AddDate(0, 0, 1)
	}

	expect.Text(t, fmt.Sprint(fix(v, "codex").Warnings), "1 file could be fixed, but not by codex: "+page)
	expect.Equal(t, "the page outside the agent's zones", v.Read(page), "# Black tea\n")

	fix(v, "hermes")
	expect.Text(t, v.Read(page),
		"title: Black tea\n", "type: concept\n", "created: 2026-03-02\n", "updated: 2026-03-03\n", "agent: external\n",
		"!due:")
}

func TestADriftedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	empty := v.Read("index.md")
	v.Page("hermes", "wiki/concepts/tea.md", "# Tea\n")
	v.Save("index.md", empty)
	fix(v, "hermes")
	expect.Text(t, v.Read("index.md"), "[[wiki/concepts/tea|Tea]]")
}
