package host

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Moment is the point in a conversation at which a hook runs.
type Moment uint8

// The moments.
const (
	Unknown Moment = iota
	SessionStart
	HelperStart
	Prompt
	BeforeTool
	AfterTool
	Stop
	Compaction
	End
)

// Hook is a moment, under a host's name for it.
type Hook struct {
	Name   string
	Moment Moment
	// IsOptional is set where doctor should not wait to see it fire.
	IsOptional bool

	// longest is set where the host allows less time than Nexus would ask for.
	longest time.Duration
}

// timeout outlasts a wait for the vault's lock, which a prompt never waits for.
func (h Hook) timeout() time.Duration {
	if h.Moment == Prompt {
		return 10 * time.Second
	}
	return cmp.Or(h.longest, time.Minute)
}

// Hooks is how a host calls Nexus, and how it wants to be answered.
type Hooks struct {
	Events []Hook
	// FileTools are its own tools that write files.
	FileTools []string
	// Tell adds text to what the agent knows, and Deny stops a tool.
	Tell, Deny func(event, text string) Reply
	// DeafAfterTool is set for a host that reads no answer there.
	DeafAfterTool bool
	// Terminal is the tool whose folder the file tools follow, unknown to the hooks.
	Terminal string

	// SummaryMark is in the transcript once it is compacted, for a host that has no other sign of that.
	SummaryMark string

	// notSetUp are answered too, though connect leaves them out.
	notSetUp []Hook
	// complete fills in what the host's events have in a place of their own.
	complete func(e *Event, sent gjson.Result)
	// database returns the one that has its conversations, for a host that names no transcript.
	database func() string
	// file has the hooks, from the folder that the host is connected in.
	file string
	// distrust says why the host would skip the hooks of a connection, as far as its own files tell.
	distrust func(c Connection, hooks []byte) string
}

// Has reports whether the host has a hook for a moment.
func (h *Hooks) Has(m Moment) bool {
	return slices.ContainsFunc(h.Events, func(hook Hook) bool { return hook.Moment == m })
}

// MomentOf returns the moment that an event's name stands for.
func (h *Hooks) MomentOf(event string) Moment {
	for _, hook := range slices.Concat(h.Events, h.notSetUp) {
		if hook.Name == event {
			return hook.Moment
		}
	}
	return Unknown
}

// TranscriptOf returns the file that has an event's conversation, or "".
func (h *Hooks) TranscriptOf(e *Event) string {
	if e.Transcript != "" || h.database == nil {
		return e.Transcript
	}
	return h.database()
}

// matcher returns the pattern of the tools that a hook is for, or "" for one that has to do with none.
func (h *Hooks) matcher(hook Hook) string {
	switch {
	case hook.Moment == BeforeTool && h.Terminal != "":
		return strings.Join(h.FileTools, "|") + "|" + h.Terminal
	case hook.Moment == BeforeTool, hook.Moment == AfterTool:
		return strings.Join(h.FileTools, "|")
	}
	return ""
}

// widened returns a matcher with the tools of another too. An empty one takes all tools.
func widened(matcher, other string) string {
	for tool := range strings.SplitSeq(other, "|") {
		if matcher != "" && tool != "" && !slices.Contains(strings.Split(matcher, "|"), tool) {
			matcher += "|" + tool
		}
	}
	return matcher
}

// Reply is a hook's answer. Hosts reject keys that they do not know, and an empty one is not printed.
type Reply struct {
	Specific *SpecificOutput `json:"hookSpecificOutput,omitempty"`
	Decision string          `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Context  string          `json:"context,omitempty"`
}

// SpecificOutput is the part of a Reply that depends on the event.
type SpecificOutput struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// Block holds back what the agent was about to do, and tells it why.
func Block(reason string) Reply { return Reply{Decision: "block", Reason: reason} }
