package hook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"nexus/internal/door/hook"
	"nexus/internal/fixture/testvault"
	"nexus/internal/host"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/lesson"
	"nexus/internal/memory/record"
)

// chat is one conversation in a host, with a vault of its own.
type chat struct {
	*testvault.Vault
	t       *testing.T
	host    *host.Host
	options hook.Options
	// transcript is the host's file, which has what the hooks have said.
	transcript string
}

func newChat(t *testing.T, h *host.Host) *chat {
	t.Parallel()
	v := testvault.English(t)
	v.Save(".agents/gemini.md", v.Read(".agents/claude-code.md"))
	return &chat{Vault: v, t: t, host: h, transcript: filepath.Join(t.TempDir(), "1.jsonl")}
}

// silence is the reply of a hook that has nothing to say.
const silence = "{}"

// fire sends an event, and returns the reply as the host gets it. Each further field starts with a comma.
func (c *chat) fire(name, fields string) string {
	const event = `{"hook_event_name": %q, "session_id": "1", "cwd": %q, "transcript_path": %q%s}`
	e := testvault.Must(c.host.Hooks.Read(fmt.Appendf(nil, event, name, c.Root, c.transcript, fields)))
	reply := testvault.Must(hook.Answer(c.t.Context(), c.As(c.host.Name+"@atlas"), c.host, e, c.options))
	text := string(testvault.Must(json.Marshal(reply)))
	c.transcribe(text)
	return text
}

func (c *chat) transcribe(text string) {
	earlier, _ := os.ReadFile(c.transcript) // there is none at first
	c.Check(os.WriteFile(c.transcript, append(earlier, text+"\n"...), 0o666))
}

func (c *chat) start(source host.Source) string {
	return c.fire("SessionStart", fmt.Sprintf(`, "source": %q`, source))
}

func (c *chat) say(prompt string) string {
	return c.fire("UserPromptSubmit", fmt.Sprintf(`, "prompt": %q`, prompt))
}

func writing(file, content string) string {
	return fmt.Sprintf(`, "tool_name": "Write", "tool_input": {"file_path": %q, "content": %q}`, file, content)
}

func (c *chat) editCode(times int) {
	for range times {
		c.fire("PostToolUse", writing(filepath.Join(filepath.Dir(c.transcript), "a.go"), ""))
	}
}

func (c *chat) handOff() {
	r := handoff.Request{Lines: handoff.Lines{Did: []string{"Work"}}}
	testvault.Must(c.As(c.host.Name+"@atlas").Handoff(c.t.Context(), r))
}

func (c *chat) remember(as, text string, replaces ...string) (id string) {
	r := record.RememberRequest{As: as, Text: text, Replaces: replaces}
	return testvault.Must(c.As("owner@atlas").Remember(c.t.Context(), r)).Record.ID
}

func (c *chat) addLesson(text string) {
	testvault.Must(c.As("owner").AddLesson(c.t.Context(), lesson.AddRequest{Text: text}))
}
