package hook_test

import (
	"fmt"
	"testing"
	"time"

	"nexus/internal/door/hook"
	"nexus/internal/fixture/expect"
	"nexus/internal/host"
)

const (
	deadEnd  = "Memcached lost its keys at each restart"
	proposal = "Let's put Memcached in front"
)

func TestAPromptGetsOnlyWhatTheConversationLacks(t *testing.T) {
	for _, row := range []struct {
		name   string
		happen func(c *chat, id string)
		want   string
	}{
		{"what came after its context", func(*chat, string) {}, deadEnd},
		{"not twice", func(c *chat, _ string) { c.say(proposal) }, silence},
		{"nor what a later context had", func(c *chat, _ string) { c.start(host.Resumed) }, silence},
		{"nor what the agent has read", func(c *chat, id string) { c.transcribe(id + " " + deadEnd) }, silence},
		{"nor when that is turned off", func(c *chat, _ string) { c.options.NoRecall = true }, silence},
		{"nor from a broken vault", func(c *chat, _ string) { c.Save("SCHEMA.md", "") }, silence},
	} {
		t.Run(row.name, func(t *testing.T) {
			c := newChat(t, host.ClaudeCode)
			c.start("")
			row.happen(c, c.remember("rejected", deadEnd))
			expect.Equal(t, "an ordinary prompt", c.say("Run the tests"), silence)
			expect.Text(t, c.say(proposal), row.want)
		})
	}
}

func TestASubagentsPromptIsNotTheUsers(t *testing.T) {
	c := newChat(t, host.Codex)
	c.remember("rejected", deadEnd)
	expect.Equal(t, "its reply", c.fire("UserPromptSubmit", `, "agent_id": "a", "prompt": "`+proposal+`"`), silence)
	expect.Text(t, c.say(proposal), deadEnd)
}

func TestACrashAtAPromptIsOnlyAnError(t *testing.T) {
	c := newChat(t, host.ClaudeCode)
	s := c.As("claude-code")
	s.Now = func() time.Time { panic("no clock") }
	_, err := hook.Answer(t.Context(), s, c.host, &host.Event{Name: "UserPromptSubmit"}, hook.Options{})
	expect.Text(t, fmt.Sprint(err), "crashed: no clock")
}
