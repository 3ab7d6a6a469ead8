package host

import "strings"

// Moment is the point in a conversation at which a hook runs.
type Moment uint8

// The moments. A host that has no hook for a session's start or its end has one BeforeTurn.
const (
	Unknown Moment = iota
	SessionStart
	BeforeTurn
	BeforeTool
	AfterTool
	Stop
)

// Hook is a moment, under a host's name for it.
type Hook struct {
	Name   string
	Moment Moment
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
}

// MomentOf returns the moment that an event's name stands for.
func (h *Hooks) MomentOf(event string) Moment {
	for _, hook := range h.Events {
		if hook.Name == event {
			return hook.Moment
		}
	}
	return Unknown
}

// matcher returns the pattern of the tools that a hook is for, or "" for one that has to do with none.
func (h *Hooks) matcher(hook Hook) string {
	if hook.Moment != BeforeTool && hook.Moment != AfterTool {
		return ""
	}
	return strings.Join(h.FileTools, "|")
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

// hookTimeout, in seconds, outlasts a wait for the vault's lock.
const hookTimeout = 60

// hookCommand is the line that a host runs for each of its hooks.
type hookCommand struct{ host, line string }

// wasOurs reports whether a line in a host's file was written by a connect, this one or an earlier.
func (c hookCommand) wasOurs(line string) bool {
	return strings.Contains(line, " hook "+c.host+" --agent ")
}
