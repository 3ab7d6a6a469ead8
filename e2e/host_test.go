package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nexus/internal/fixture/mockmodel"
)

// Words by which each thing that Nexus adds is known.
const (
	contextWords  = "From Nexus, the team's memory"
	reminderWords = "Nexus, the team's memory, has this"
	requestWords  = "leave a hand-off for the next conversation"
)

var listsSkill = regexp.MustCompile(`nexus/SKILL\.md|Use the team's shared memory`)

// outsideZones is a file that no agent may write.
const outsideZones = "private/mine.md"

func says(words string) mockmodel.Turn { return mockmodel.Turn{Words: words} }

func queryPage(title string) string {
	return "---\ntype: query\nsummary: On " + title + "\n---\n# " + title + "\n\nSee [[narwhal]].\n"
}

func forEachHost(t *testing.T, where place, test func(s *hostSession)) {
	for _, d := range drivers {
		t.Run(d.name+" "+string(where), func(t *testing.T) { test(startHost(t, d, where)) })
	}
}

func TestHostsWorkStraightAfterConnect(t *testing.T) {
	forEachHost(t, inVault, workWithNexus)
	forEachHost(t, inCode, workWithNexus)
}

func workWithNexus(s *hostSession) {
	byServer := s.zone + "server.md"
	byTool := s.zone + "tool.md"
	script := []mockmodel.Turn{
		s.mcpTool("read", toolArguments{"page": hostPage}),
		s.mcpTool("write", toolArguments{"path": byServer, "content": queryPage("Server")}),
		s.writeFile(s.path(outsideZones), queryPage("Mine")),
		s.writeFile(s.path(byTool), queryPage("Tool")),
	}
	for i := range 3 { // which makes it worth a hand-off
		script = append(script, s.writeFile(s.path(fmt.Sprint(s.zone, "more-", i, ".md")), queryPage(fmt.Sprint(i))))
	}
	answer := len(script)
	script = append(script, says("It is done."), s.mcpTool("log", toolArguments{}), says("As I said, it is done."))
	r := s.run(s.start, "Let's put Memcached in front of the catalogue", script...)

	has(s, r.first(), contextWords, hostLesson)
	equal(s, listsSkill.MatchString(r.first()), true)
	has(s, r.first(), reminderWords, hostDeadEnd)
	has(s, r.after(0), "Its tusk is a tooth.")
	s.isWrittenByHost(byServer)
	has(s, r.after(2), "Nexus refuses this write", s.name+" may not write")
	equal(s, s.exists(outsideZones), false)
	s.isWrittenByHost(byTool)
	has(s, r.after(answer-1), "!"+requestWords)
	has(s, r.after(answer), requestWords)
	has(s, r.after(answer+1), byTool)
	equal(s, len(r.inputs), len(script)) // so it was not asked again
	has(s, r.out, "As I said")
	has(s, s.nexus("doctor"), "ok      hooks", "!warning h")
	has(s, s.nexus("import", s.name), "!Skipped")
	has(s, s.conversations(), "Memcached in front", "It is done.", "write: "+byServer,
		"!"+contextWords, "!"+reminderWords, "!"+requestWords, "!Its tusk is a tooth.", "!Nexus refuses")
}

func TestHostsResumeWithWhatIsNew(t *testing.T) {
	forEachHost(t, inCode, func(s *hostSession) {
		const lesson = "Invoices are numbered by year"
		has(s, s.run(s.start, "Run the tests").first(), contextWords, "!"+reminderWords, "!"+hostDeadEnd)
		s.addLesson(lesson)
		resumed := s.run(s.resume, "Go on").first()
		has(s, resumed, "Run the tests", lesson)
		equal(s, strings.Count(resumed, contextWords), 1)
	})
}

func TestHostsGetTheContextAgainAfterCompaction(t *testing.T) {
	for _, d := range []driver{geminiDriver, openCodeDriver} {
		t.Run(d.name, func(t *testing.T) {
			s := startHost(t, d, inCode)
			s.run(s.start, "Run the tests")
			s.run(s.resume, "Again", s.mcpTool("read", toolArguments{"page": hostPage}))
			full := s.mcpTool("read", toolArguments{"page": hostPage})
			full.FillsWindow = true
			s.run(s.resume, "And again", full)
			for range 2 {
				compacted := s.run(s.resume, "Go on").first()
				has(s, compacted, "!Run the tests")
				equal(s, strings.Count(compacted, contextWords), 1)
			}
			has(s, s.nexus("import", s.name), "(10 turns)", "New: 1 conversation.", "!Skipped")
			has(s, s.conversations(), "Run the tests", "And again", "!> \\<state_snapshot")
		})
	}
}

func TestHostsNameTheirShells(t *testing.T) {
	for _, d := range drivers {
		if d.shell == nil {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			s := startHost(t, d, inCode)
			r := s.run(s.start, "Note it", s.shell("nexus remember 'Orders ship on Fridays'"), says("Noted."))
			has(s, s.nexus("recall", "orders", "--project", "shop")+r.after(0), "Orders ship on Fridays")
			equal(s, s.agentsOf("remember"), []string{s.name})
		})
	}
}

func TestHostsThatSkipHooksAreFoundByDoctor(t *testing.T) {
	for _, d := range []driver{hermesDriver, codexDriver} {
		t.Run(d.name, func(t *testing.T) {
			s := startHost(t, d, inVault)
			has(s, s.run(s.start, "Hello").first(), contextWords)
			has(s, s.nexus("doctor"), "!skips")

			s.nexus(append([]string{"connect", d.name, "--project", "shop", "--no-recall"}, d.connect...)...)
			has(s, s.run(s.start, "Hello").first(), "!"+contextWords)
			has(s, s.try("", "doctor").out, "skips")

			d.trust(s)
			has(s, s.run(s.start, "Let's try Memcached").first(), contextWords, "!"+reminderWords)
			has(s, s.nexus("doctor"), "!skips")
		})
	}
}

func TestHostsAreGrantedNothingButTheVault(t *testing.T) {
	for _, d := range []driver{claudeCodeDriver, codexDriver, geminiDriver, openCodeDriver} {
		t.Run(d.name, func(t *testing.T) {
			s := startHost(t, d, inCode)
			beside := s.dir + "-beside.md"
			s.model.Play(s.writeFile(s.dir+"/../"+filepath.Base(beside), "No.\n"), s.writeFile(beside, "No.\n"))
			finish(s.hostCommand(append(s.start, "Write beside the vault")...), "") // a host may give up at a refusal
			has(s, s.model.Inputs()[0].String(), contextWords)
			_, err := os.Stat(beside)
			equal(s, os.IsNotExist(err), true)
		})
	}
}

func TestHostClaudeCodeKeepsTheZonesInASubfolderAndASubagent(t *testing.T) {
	s := startHost(t, claudeCodeDriver, inCode)
	s.folder = filepath.Join(s.folder, "src")
	ok(t, os.Mkdir(s.folder, 0o777))
	s.environment = append(s.environment, "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1") // so that the turns come in order
	task := toolArguments{"description": "Help", "subagent_type": "general-purpose", "prompt": "Write the page"}
	r := s.run(s.start, "Delegate it",
		mockmodel.Turn{Tool: "Agent", Arguments: task},
		s.writeFile(s.path(outsideZones), queryPage("Mine")),
		says("It was refused."),
	)
	has(s, r.inputs[1].String(), contextWords, hostLesson, "!Delegate it")
	has(s, r.after(1), "Nexus refuses this write")
}

func TestHostHermesKeepsTheZonesAndItsTools(t *testing.T) {
	s := startHost(t, hermesDriver, inVault)
	var script []mockmodel.Turn
	for i := range 3 {
		script = append(script, s.mcpTool("read", toolArguments{"page": fmt.Sprint("missing-", i)}))
	}
	r := s.run(s.start, "Look around", append(script,
		s.mcpTool("read", toolArguments{"page": hostPage}),
		s.writeFile(outsideZones, queryPage("Mine")),
		s.shell("cd ops"),
		s.writeFile("../"+outsideZones, queryPage("Mine")),
		says("It was refused."),
	)...)
	has(s, r.after(3), "Its tusk is a tooth.")
	has(s, r.after(4), "Nexus refuses this write")
	has(s, r.after(6), "absolute path")
	equal(s, s.exists(outsideZones), false)
}
