package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fixture/mockmodel"
)

type spent struct{ Input, Output, Cached int }

type usageRow struct {
	Agent, Project string
	Cost           *float64
	spent
}

func (v *vault) usage() (rows []usageRow, total spent) {
	report := decode[struct {
		Rows  []usageRow
		Total spent
	}](v, v.nexus("usage", "--json"))
	return report.Rows, report.Total
}

// conversations returns the text of all that were imported.
func (v *vault) conversations() (text string) {
	sources, _ := filepath.Glob(v.path("raw/chats/*/*.md")) // the pattern is sound
	for _, source := range sources {
		text += v.read(strings.TrimPrefix(source, v.dir))
	}
	return text
}

func (v *vault) agentsOf(action string) (agents []string) {
	for _, e := range v.log() {
		if e.Action == action {
			agents = append(agents, e.Agent)
		}
	}
	return agents
}

func TestHostsLeaveNothingUnrecorded(t *testing.T) {
	forEachHost(t, inCode, func(s *hostSession) {
		_, before := s.usage() // of the run that a host needs to be trusted
		page := s.zone + "herons.md"
		key := "ghp_" + strings.Repeat("aB3", 12)
		s.run(s.start, "Опиши цапель, "+key, s.writeFile(s.path(page), queryPage("Herons")), says("Herons are in."))

		has(s, s.nexus("context", "--agent", s.name, "--project", "shop"), "Last hand-off, by owner",
			"Automatic hand-off, from the transcript of "+s.name,
			"Опиши цапель", "Changed: "+page, "Herons are in.", "!"+key)
		equal(s, s.agentsOf("usage")[0], "nexus")
		equal(s, s.conversations(), "")
		s.spentOn(2, before)

		s.nexus(append([]string{"connect", s.name, "--dir", s.folder, "--capture"}, s.connect...)...)
		s.run(s.resume, "And the storks?", says("Storks are next."))
		has(s, s.conversations(), "## 1 · User", "Опиши цапель", "→ ", "Herons are in.",
			"## 3 · User", "And the storks?",
			"## 4 · ", "Storks are next.", "!## 5", "!"+key, "!"+contextWords)
		equal(s, s.agentsOf("capture"), []string{s.name})
		has(s, s.nexus("import", s.name, "--json"), `"skipped":{"lines":0,"turns":0}`, "!storks", "!цапель")
		s.spentOn(3, before)
		has(s, s.nexus("search", "цапля"), "raw/chats/"+s.name)

		s.nexus("handoff", "--project", "shop", "--did", "Herons and storks")
		has(s, s.nexus("context", "--agent", s.name, "--project", "shop"), "!Automatic")
	})
}

// spentOn checks that usage has grown by so many replies, all the host's own.
func (s *hostSession) spentOn(replies int, before spent) {
	s.Helper()
	rows, total := s.usage()
	equal(s, total, spent{
		Input:  before.Input + replies*mockmodel.InputTokens,
		Output: before.Output + replies*mockmodel.OutputTokens,
		Cached: before.Cached + replies*mockmodel.CachedTokens,
	})
	for _, row := range rows {
		equal(s, row.Agent+" on "+row.Project, s.name+" on shop")
	}
}

func TestHostClaudeCodeCountsAForkOnce(t *testing.T) {
	s := startHost(t, claudeCodeDriver, inCode)
	cost := func() float64 {
		rows, _ := s.usage()
		return *rows[0].Cost
	}
	s.run(s.start, "Run the tests", says("They pass."))
	ofOne := cost()
	s.run(append([]string{"--fork-session"}, s.resume...), "And now?", says("They still pass."))
	has(s, s.nexus("import", s.name), "(2 turns)", "(4 turns)")
	s.spentOn(2, spent{})
	if ofBoth := cost(); ofBoth < 1.9*ofOne || ofBoth > 2.1*ofOne {
		t.Errorf("two replies cost %v, and one %v", ofBoth, ofOne)
	}
}
