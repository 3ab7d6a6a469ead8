package hook_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"nexus/internal/door/hook"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/memory/handoff"
)

var claude = testvault.Must(host.Find("claude-code"))

// fire sends an event of one conversation, and returns the reply as the host gets it.
func fire(t *testing.T, v *testvault.Vault, name, rest string) string {
	t.Helper()
	var event host.Event
	v.Check(json.Unmarshal(fmt.Appendf(nil, `{"hook_event_name": %q, "session_id": "1"%s}`, name, rest), &event))
	reply := testvault.Must(hook.Answer(t.Context(), v.As("claude-code@atlas"), claude, &event))
	return string(testvault.Must(json.Marshal(reply)))
}

func writing(file, content string) string {
	return fmt.Sprintf(`, "tool_name": "Write", "tool_input": {"file_path": %q, "content": %q}`, file, content)
}

func TestEachEventGetsItsReply(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const page = "---\ntype: concept\nsummary: Tiles\n---\n# Tiles\n"
	inVault := func(file string) string { return writing(filepath.Join(v.Root, file), page) }
	for _, c := range []struct {
		name, event, rest string
		want              []string
	}{
		{"a start gets the context", "SessionStart", "", []string{"additionalContext", "claude-code"}},
		{"a write in the zones", "PreToolUse", inVault("wiki/projects/atlas/tiles.md"), []string{"{}"}},
		{"a write outside them", "PreToolUse", inVault("wiki/concepts/tiles.md"), []string{"deny", "propose", "! --"}},
		{"a write elsewhere", "PreToolUse", writing(filepath.Join(t.TempDir(), "a.go"), ""), []string{"{}"}},
		{"a stop after no work", "Stop", "", []string{"{}"}},
		{"an event of a later version", "Novel", "", []string{"{}"}},
	} {
		t.Run(c.name, func(t *testing.T) { expect.Text(t, fire(t, v, c.event, c.rest), c.want...) })
	}
	silent := testvault.Must(hook.NeverFired(v.Root, claude, "claude-code"))
	expect.Equal(t, "the hooks that never fired", silent, []string{"PostToolUse"})
}

func TestAHandoffIsAskedForOnceAfterRealWork(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name      string
		edits     int
		handedOff bool
		want      string
	}{
		{name: "little work", edits: 4, want: "{}"},
		{name: "real work", edits: 5, want: "leave a hand-off"},
		{name: "real work that was handed off", edits: 5, handedOff: true, want: "{}"},
	} {
		v := testvault.English(t)
		for range c.edits {
			fire(t, v, "PostToolUse", writing(filepath.Join(t.TempDir(), "a.go"), ""))
		}
		if c.handedOff {
			r := handoff.Request{Lines: handoff.Lines{Did: []string{"Work"}}}
			testvault.Must(v.As("claude-code@atlas").Handoff(t.Context(), r))
		}
		t.Run(c.name, func(t *testing.T) {
			expect.Text(t, fire(t, v, "Stop", ""), c.want)
			expect.Equal(t, "the second stop", fire(t, v, "Stop", ""), "{}")
		})
	}
}
