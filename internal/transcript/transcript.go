// Package transcript reads conversations from the exports of chat services and from the stores of agent hosts.
//
// A [Reader] streams a file, a folder or a zip, and hands over each [Conversation] with what was said on the branch
// that was kept. It leaves out tool output, reasoning, system text and what Nexus's own hooks added.
// It redacts nothing.
//
// Each format has the file of its name.
package transcript

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Origin is the program that a conversation took place in. A host's is its name.
type Origin string

// The origins.
const (
	ChatGPT    Origin = "chatgpt"
	Claude     Origin = "claude"
	Telegram   Origin = "telegram"
	ClaudeCode Origin = "claude-code"
	Codex      Origin = "codex"
	Gemini     Origin = "gemini"
	OpenCode   Origin = "opencode"
	Hermes     Origin = "hermes"
)

var names = map[Origin]string{
	ChatGPT:    "ChatGPT",
	Claude:     "Claude",
	Telegram:   "Telegram",
	ClaudeCode: "Claude Code",
	Codex:      "Codex",
	Gemini:     "Gemini CLI",
	OpenCode:   "OpenCode",
	Hermes:     "Hermes",
}

// Name returns it as its makers write it.
func (o Origin) Name() string { return names[o] }

// IsHost tells an agent host from a chat service, whose conversations have no folder and no tokens.
func (o Origin) IsHost() bool { return o != ChatGPT && o != Claude && o != Telegram }

// Conversation is one, or a stretch of a Telegram chat, which comes in several with one ID.
type Conversation struct {
	Origin    Origin
	ID, Title string
	// Folder is where a host worked, and File what this was read from.
	Folder, File string
	// Began may be zero, and so may the time of any entry.
	Began time.Time
	// IsHelper marks a subagent's, whose words are the input and the output of a tool.
	IsHelper bool
	Entries  []Entry
	Spent    []Spending

	// helpers has the ids of those that it started, where nothing else leads to them.
	helpers []string
}

// Entry is a message, or one call of a tool.
type Entry struct {
	// ID is the same at each reading, and may be empty.
	ID   string
	Time time.Time
	// IsAgents tells a model's from a person's. Sender is the person's name, in a chat of several.
	IsAgents bool
	Sender   string
	Text     string
	Call     *Call
}

// Spending is what one reply cost, or a host's running total.
type Spending struct {
	// ID is the same in each copy of the reply, and at each reading of the total.
	ID      string
	Time    time.Time
	Model   string
	IsTotal bool
	Amount
}

// Amount is some tokens and their price. Input has no cached ones, and Output has the reasoning.
type Amount struct {
	Input, Output, Cached, CacheWrite int64
	// Cost is in US dollars, and zero where the host gives none.
	Cost float64
}

// LastTime returns that of the latest entry, or else the beginning.
func (c *Conversation) LastTime() time.Time {
	last := c.Began
	for _, e := range c.Entries {
		if e.Time.After(last) {
			last = e.Time
		}
	}
	return last
}

// add keeps an entry that says something. It copies the texts, which may be parts of a far longer line.
func (c *Conversation) add(e Entry) {
	e.ID = strings.Clone(e.ID)
	e.Sender = strings.Clone(e.Sender)
	e.Text = strings.Clone(strings.TrimSpace(e.Text))
	if e.Text != "" || e.Call != nil {
		c.Entries = append(c.Entries, e)
	}
}

func (c *Conversation) spend(s Spending) {
	s.ID = strings.Clone(s.ID)
	s.Model = strings.Clone(s.Model)
	if s.Amount != (Amount{}) {
		c.Spent = append(c.Spent, s)
	}
}

// timeOf reads RFC 3339, or the seconds or milliseconds since 1970. It is zero for anything else.
func timeOf(value gjson.Result) time.Time {
	if t, err := time.Parse(time.RFC3339, value.Str); err == nil {
		return plausible(t)
	}
	return sinceEpoch(value.Float())
}

func sinceEpoch(number float64) time.Time {
	const surelyMilliseconds = 1e11
	if number < surelyMilliseconds {
		number *= 1000
	}
	return plausible(time.UnixMilli(int64(number)))
}

func plausible(t time.Time) time.Time {
	if t.Year() <= 1970 || t.Year() >= 3000 {
		return time.Time{}
	}
	return t
}

// attached stands for a file or a picture that came with a message.
func attached(name string) string { return "📎 " + name }

// paragraphs joins the parts of one message.
func paragraphs(parts ...string) string {
	var said []string
	for _, part := range parts {
		if strings.TrimSpace(part) != "" {
			said = append(said, part)
		}
	}
	return strings.Join(said, "\n\n")
}
