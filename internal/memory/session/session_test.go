package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/record"
	"nexus/internal/memory/session"
	"nexus/internal/memory/usage"
	"nexus/internal/reading/check"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/upkeep/connect"
)

// chat is a session of Claude Code on the project atlas, whose transcript the test writes.
type chat struct {
	*testvault.Vault
	t    *testing.T
	seen session.Sighting
	// lines counts those of the transcript.
	lines int
}

func newChat(t *testing.T) *chat {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/projects/atlas.md", "# Atlas\n")
	return startIn(t, v, t.TempDir(), "1")
}

func startIn(t *testing.T, v *testvault.Vault, folder, id string) *chat {
	c := &chat{Vault: v, t: t}
	c.seen.Session = session.Session{Host: "claude-code", ID: id, Agent: "claude-code", Project: "atlas"}
	c.seen.Folder = folder
	c.seen.Transcript = filepath.Join(t.TempDir(), id+".jsonl")
	c.follow()
	return c
}

func (c *chat) follow() { testvault.Must(c.As("").Follow(c.t.Context(), c.seen)) }

func (c *chat) wait(d time.Duration) { c.Now = c.Now.Add(d) }

func (c *chat) write(kind, content string) {
	c.lines++
	c.wait(2 * time.Second)
	const line = `{"type":%q,"sessionId":%q,"uuid":"%d","timestamp":%q,` +
		`"message":{"id":"%[3]d","model":"opus","content":%[5]s,"usage":{"output_tokens":1}}}` + "\n"
	earlier, _ := os.ReadFile(c.seen.Transcript) // there is none at first
	text := fmt.Appendf(earlier, line, kind, c.seen.ID, c.lines, c.Now.Format(time.RFC3339), content)
	c.Check(os.WriteFile(c.seen.Transcript, text, 0o666))
}

func (c *chat) ask(text string)    { c.write("user", fmt.Sprintf("%q", text)) }
func (c *chat) answer(text string) { c.write("assistant", fmt.Sprintf("%q", text)) }

func (c *chat) call(tool, key, value, output string, hasFailed bool) {
	c.write("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"t","name":%q,"input":{%q:%q}}]`, tool, key, value))
	const result = `[{"type":"tool_result","tool_use_id":"t","content":%q,"is_error":%v}]`
	c.write("user", fmt.Sprintf(result, output, hasFailed))
}

func (c *chat) edit(file string) {
	c.call("Edit", "file_path", filepath.Join(c.seen.Folder, file), "", false)
}

// work is a whole turn that changes one file.
func (c *chat) work(request, file string) {
	c.ask(request)
	c.edit(file)
	c.answer("Done with " + file)
}

func (c *chat) logHandoff(did string) {
	r := handoff.Request{Lines: handoff.Lines{Did: []string{did}}}
	testvault.Must(c.As("claude-code@atlas").Handoff(c.t.Context(), r))
}

func (c *chat) handOff(did string) {
	c.call("mcp__nexus__handoff", "did", did, "", false)
	c.logHandoff(did)
}

func (c *chat) compact() { c.Check(c.As("").Settle(c.t.Context(), c.seen)) }

func (c *chat) end() {
	ended := c.seen
	ended.HasEnded = true
	c.Check(c.As("").Settle(c.t.Context(), ended))
}

func (c *chat) sweepAfter(d time.Duration) {
	c.wait(d)
	c.Check(c.As("").Sweep(c.t.Context(), session.Sweep{}))
}

func (c *chat) context() string {
	return testvault.Must(c.As("codex@atlas").Context(c.t.Context(), agentcontext.Request{})).Content
}

func (c *chat) logged(action string) int { return strings.Count(c.Read("log.md"), "] "+action+" | ") }

func (c *chat) tokens() int64 {
	return testvault.Must(c.As("").Usage(c.t.Context(), usage.Request{})).Total.Output
}

func TestAnAutomaticHandoffStandsBesideTheRealOneUntilTheNext(t *testing.T) {
	earlier := newChat(t)
	earlier.handOff("Chose raster tiles")
	earlier.end()
	c := startIn(t, earlier.Vault, t.TempDir(), "2")
	key := "ghp_" + strings.Repeat("aB3", 12)
	c.ask(strings.Repeat("a ", 140) + key + " and so on, and on, and on")
	c.edit("tiles.go")
	c.call("Edit", "file_path", "refused.go", "", true)
	memory := filepath.Join(filepath.Dir(c.seen.Transcript), "memory")
	c.Check(os.Mkdir(memory, 0o777))
	c.call("Write", "file_path", filepath.Join(memory, "own.md"), "", false)
	c.call("Bash", "command", "git commit -am x", "[main 1a2b3c4] Draw tiles", false)
	c.answer("## Done\n- **Decided:** see [[nowhere]] ^12345678")
	c.end()

	expect.Text(t, c.context(), "Last hand-off, by claude-code", "Chose raster tiles", "Automatic hand-off",
		"‹redacted› and so o…\n", "!ghp_", "Changed: tiles.go\n", "Committed: 1a2b3c4 Draw tiles", "Answered: ## Done")
	expect.Equal(t, "records", len(testvault.Must(record.Read(c.Snapshot(), c.Now)).Records), 0)
	for _, f := range testvault.Must(c.As("").Lint(t.Context(), check.Request{})).Findings {
		expect.Text(t, f.String(), "!nowhere")
	}
	c.wait(24 * time.Hour)
	briefing := testvault.Must(c.As("").Brief(t.Context(), daynote.Request{}))
	expect.Text(t, briefing.Content, "an automatic one", "Tokens: 6")

	c.logHandoff("Drew the tiles")
	expect.Text(t, c.context(), "Drew the tiles", "!Automatic")
	expect.Equal(t, "automatic hand-offs", c.logged("auto-handoff"), 1)
}

func TestWhatIsRealWork(t *testing.T) {
	for name, want := range map[string]struct {
		do   func(*chat)
		left string
	}{
		"only talk":  {func(c *chat) { c.answer("Hello") }, ""},
		"a refusal":  {func(c *chat) { c.call("Write", "file_path", "a.go", "", true) }, ""},
		"one change": {func(c *chat) { c.edit("a.go") }, "Changed: a.go"},
		"a page":     {func(c *chat) { c.Append("claude-code@atlas", "atlas", "More") }, "Changed: wiki/projects/"},
		"a long inquiry": {func(c *chat) {
			for range 15 {
				c.call("Read", "file_path", "a.go", "", false)
			}
		}, "Asked: Look"},
		"with no transcript": {func(c *chat) {
			c.Check(os.Remove(c.seen.Transcript))
			c.seen.Files = []string{filepath.Join(c.seen.Folder, "a.go")}
		}, "Changed: a.go"},
		"handed off, and committed": {func(c *chat) {
			c.edit("a.go")
			c.handOff("All")
			c.call("Bash", "command", "git commit", "[main 1a2b3c4] All", false)
		}, ""},
		"handed off by a script": {func(c *chat) {
			c.edit("a.go")
			c.logHandoff("All")
		}, ""},
		"a hand-off that failed": {func(c *chat) {
			c.edit("a.go")
			c.call("Bash", "command", "nexus handoff --did ''", "", true)
		}, "Changed: a.go"},
		"a hand-off that was only a dry run": {func(c *chat) {
			c.edit("a.go")
			c.call("Bash", "command", "nexus handoff --dry-run --did All", "", false)
		}, "Changed: a.go"},
		"a hand-off on another project": {func(c *chat) {
			c.edit("a.go")
			r := handoff.Request{Lines: handoff.Lines{Did: []string{"Other work"}}}
			testvault.Must(c.As("claude-code@shop").Handoff(c.t.Context(), r))
		}, "Changed: a.go"},
		"cut off after an earlier answer": {func(c *chat) {
			c.answer("Looked")
			c.ask("/model opus")
			c.ask("Now mend it")
			c.edit("a.go")
		}, "- Asked: Look\n- Asked: Now mend it\n- Changed: a.go\n- Answered: (none yet"},
		"thanked afterwards": {func(c *chat) {
			c.edit("a.go")
			c.answer("Mended. " + strings.Repeat("So. ", 200) + "Eviction is left.")
			c.ask("Thanks")
			c.answer("Welcome")
		}, "So. Eviction is left.\n- Asked: Thanks\n- Answered: Welcome"},
		"work after a hand-off": {func(c *chat) {
			c.edit("a.go")
			c.handOff("All")
			c.work("One more thing", "b.go")
		}, "- Asked: One more thing\n- Changed: b.go\n"},
		"another session handed off": {func(c *chat) {
			c.edit("a.go")
			startIn(c.t, c.Vault, c.seen.Folder, "2").handOff("Something else")
		}, "Changed: a.go"},
		"another session wrote a page": {func(c *chat) {
			startIn(c.t, c.Vault, c.seen.Folder, "2").Append("claude-code@atlas", "atlas", "More")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := newChat(t)
			c.ask("Look")
			want.do(c)
			c.end()
			expect.Equal(t, "is left", c.logged("auto-handoff") == 1, want.left != "")
			expect.Text(t, c.context(), want.left)
		})
	}
}

func TestEachStateOfTheWorkIsToldOnce(t *testing.T) {
	c := newChat(t)
	c.work("Draw tiles", "a.go")
	c.compact()
	c.compact()
	c.ask("Thanks")
	c.answer("Welcome")
	c.sweepAfter(time.Hour)
	expect.Equal(t, "after a compaction and more talk", c.logged("auto-handoff"), 1)

	c.work("And labels", "b.go")
	c.end()
	c.sweepAfter(time.Hour)
	expect.Equal(t, "after more work", c.logged("auto-handoff"), 2)
	expect.Equal(t, "shown", strings.Count(c.context(), "Automatic hand-off"), 1)
	expect.Text(t, c.context(), "Asked: Draw tiles", "Asked: And labels", "Changed: a.go, b.go", "Done with b.go")
	expect.Equal(t, "tokens", c.tokens(), 5)
}

func TestASessionThatWasKilledIsSettledOnceItIsSilent(t *testing.T) {
	c := newChat(t)
	c.wait(time.Hour)
	c.work("Draw tiles", "a.go")
	c.sweepAfter(10 * time.Minute)
	expect.Equal(t, "entries while it may go on", c.logged("auto-handoff")+c.logged("usage"), 0)
	expect.Equal(t, "tokens while it may go on", c.tokens(), 2)

	c.wait(time.Hour)
	testvault.Must(c.As("").Tick(t.Context(), daynote.TickRequest{}))
	expect.Text(t, c.context(), "transcript of claude-code, 2026-03-02 10:00", "Changed: a.go")
	c.Check(os.Remove(c.seen.Transcript))
	expect.Equal(t, "tokens once the host has dropped it", c.tokens(), 2)
}

func TestATranscriptThatCannotBeReadIsTriedAgain(t *testing.T) {
	c := newChat(t)
	c.work("Draw tiles", "a.go")
	whole := testvault.Must(os.ReadFile(c.seen.Transcript))
	c.Check(os.WriteFile(c.seen.Transcript, []byte("SQLite format 3\x00, and damaged"), 0o666))
	c.sweepAfter(time.Hour)
	c.Check(os.WriteFile(c.seen.Transcript, whole, 0o666))
	c.sweepAfter(time.Hour)
	expect.Text(t, c.context(), "Changed: a.go")
}

func TestOldWorkDoesNotComeBack(t *testing.T) {
	c := newChat(t)
	c.work("Draw tiles", "a.go")
	c.compact()
	r := handoff.Request{Lines: handoff.Lines{Did: []string{"Took the tiles over"}}}
	testvault.Must(c.As("codex@atlas").Handoff(t.Context(), r))
	c.ask("Thanks")
	c.answer("Welcome")
	c.end()

	fork := startIn(t, c.Vault, c.seen.Folder, "2")
	c.Check(os.WriteFile(fork.seen.Transcript, testvault.Must(os.ReadFile(c.seen.Transcript)), 0o666))
	fork.lines = c.lines
	fork.ask("What time is it?")
	fork.end()
	expect.Equal(t, "automatic hand-offs", c.logged("auto-handoff"), 1)

	again := startIn(t, c.Vault, c.seen.Folder, "3")
	again.work("Draw tiles", "a.go")
	again.end()
	expect.Equal(t, "after the same work was done again", c.logged("auto-handoff"), 2)
}

func TestTheRepositoryTellsWhatTheShellDid(t *testing.T) {
	t.Parallel()
	code := &testvault.Vault{T: t, Root: t.TempDir()}
	code.Git("init")
	commit := func(subject, file string) {
		code.Save(file, subject)
		code.Git("add", file)
		code.Git("commit", "-qm", subject)
	}
	commit("Sooner", "tiles.go")
	c := startIn(t, testvault.English(t), code.Root, "1")
	save := func(file string) {
		code.Save(file, "Changed")
		c.Check(os.Chtimes(filepath.Join(code.Root, file), c.Now, c.Now))
	}
	save("mine.go")
	c.ask("Go")
	c.call("Bash", "command", "sed -i s/a/b/ labels.go", "", false)
	save("labels.go")
	c.edit("tiles.go")
	c.call("Bash", "command", "git commit -qm Quiet", "", false)
	commit("Quiet", "other.go")
	commit("Of its change", "tiles.go")
	commit("Unrelated", "billing.go")
	c.end()
	commit("Later", "tiles.go")
	c.sweepAfter(time.Hour)
	expect.Text(t, c.context(), "Changed: tiles.go, labels.go\n", "Quiet, ", "Of its change",
		"!Sooner", "!Unrelated", "!Later")
}

func TestOnlyAConnectionThatAsksForItIsCaptured(t *testing.T) {
	c := newChat(t)
	connectWith := func(captures bool) {
		all := []host.Connection{{Host: "claude-code", Agent: "claude-code", Dir: c.seen.Folder, Captures: captures}}
		c.Check(connect.Connections.Update(c.Root, func(known *[]host.Connection) error {
			*known = all
			return nil
		}))
	}
	connectWith(false)
	c.work("Draw tiles", "a.go")
	c.compact()
	expect.Equal(t, "sources", len(c.Snapshot().Under("raw/chats")), 0)

	connectWith(true)
	c.compact()
	c.work("And labels", "b.go")
	c.end()
	c.sweepAfter(time.Hour)
	expect.Equal(t, "sources", len(c.Snapshot().Under("raw/chats")), 2)
}
