package hook_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/storage/disk"
	"nexus/internal/upkeep/connect"
)

func TestEachEventGetsItsReply(t *testing.T) {
	c := newChat(t, host.ClaudeCode)
	const page = "---\ntype: concept\nsummary: Tiles\n---\n# Tiles\n"
	inVault := func(file string) string { return writing(filepath.Join(c.Root, file), page) }
	for _, row := range []struct {
		name, event, fields string
		want                []string
	}{
		{"a start gets the context", "SessionStart", "", []string{"additionalContext", "claude-code"}},
		{"so does a subagent", "SubagentStart", `, "agent_id": "a"`, []string{"SubagentStart", "You are claude-code"}},
		{"a write in the zones", "PreToolUse", inVault("wiki/projects/atlas/tiles.md"), []string{silence}},
		{"a write outside them", "PreToolUse", inVault("wiki/concepts/tiles.md"), []string{"deny", "propose", "! --"}},
		{"a write elsewhere", "PreToolUse", writing(filepath.Join(t.TempDir(), "a.go"), ""), []string{silence}},
		{"a stop after no work", "Stop", "", []string{silence}},
		{"an event of a later version", "Novel", "", []string{silence}},
	} {
		t.Run(row.name, func(t *testing.T) { expect.Text(t, c.fire(row.event, row.fields), row.want...) })
	}
	silent := testvault.Must(connect.NeverFired(c.Root, host.ClaudeCode, "claude-code"))
	expect.Equal(t, "the hooks that never fired", silent, []string{"PostToolUse"})
}

func TestAHandoffIsAskedForOnceAfterRealWork(t *testing.T) {
	const request = "leave a hand-off"
	for _, row := range []struct {
		name   string
		happen func(c *chat)
		want   string
	}{
		{"little work", func(c *chat) { c.editCode(4) }, silence},
		{"real work", func(c *chat) { c.editCode(5) }, "repeating your last answer"},
		{"real work that was handed off", func(c *chat) { c.editCode(5); c.handOff() }, silence},
		{
			"the host's own notes are no work",
			func(c *chat) {
				c.editCode(4)
				note := filepath.Join(filepath.Dir(c.transcript), "memory", "a.md")
				c.Check(disk.Write(note, nil, 0o666))
				c.fire("PostToolUse", writing(note, ""))
			},
			silence,
		},
		{
			"the hand-off of the last conversation came in the same second",
			func(c *chat) { c.handOff(); c.start(""); c.editCode(5) },
			request,
		},
		{
			"more work after a hand-off and a resume",
			func(c *chat) { c.start(""); c.editCode(5); c.handOff(); c.start(host.Resumed); c.editCode(5) },
			request,
		},
		{
			"work on both sides of a resume",
			func(c *chat) { c.start(""); c.editCode(3); c.start(host.Resumed); c.editCode(2) },
			request,
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			c := newChat(t, host.ClaudeCode)
			row.happen(c)
			expect.Text(t, c.fire("Stop", ""), row.want)
			expect.Equal(t, "the second stop", c.fire("Stop", ""), silence)
		})
	}
}

func TestHermesIsAskedForAbsolutePathsOnceItsTerminalHasMoved(t *testing.T) {
	c := newChat(t, host.Hermes)
	write := func(path string) string {
		return c.fire("pre_tool_call", fmt.Sprintf(`, "tool_name": "write_file", "tool_input": {"path": %q}`, path))
	}
	expect.Equal(t, "a relative path", write("ops/a.md"), silence)
	const cd = `, "tool_name": "terminal", "tool_input": {"command": "cd"}`
	expect.Equal(t, "cd", c.fire("pre_tool_call", cd), silence)
	expect.Text(t, write("ops/a.md"), "block", "absolute path")
	expect.Equal(t, "an absolute path", write(filepath.Join(c.Root, "ops/a.md")), silence)
}
