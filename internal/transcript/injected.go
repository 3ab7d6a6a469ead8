package transcript

import (
	"slices"
	"strings"
)

// Each text that Nexus's hooks give to a model starts with one of these.
const (
	ContextOpening  = "From Nexus, the team's memory, in "
	UpdateOpening   = "New in Nexus, the team's memory, "
	ReminderOpening = "Nexus, the team's memory, "
	RequestOpening  = "Before you finish, leave a hand-off for the next conversation "
)

// notTyped starts a message that a host or Nexus sends in the user's name.
var notTyped = []string{
	ContextOpening, UpdateOpening, ReminderOpening, RequestOpening,
	"Stop hook feedback:", "[Request interrupted by user", "# AGENTS.md instructions for ",
	"[System: ", "[IMPORTANT: MCP servers ", "[Your active task list was preserved",
}

// wrappers are the tags in which hosts add their own text to the user's.
var wrappers = []string{
	"system-reminder", "user-prompt-submit-hook", "task-notification", "ide_opened_file", "ide_selection",
	"local-command-caveat", "local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr",
	"command-message", "environment_context", "user_instructions", "turn_aborted",
	"session_context", "hook_context", "state_snapshot",
}

// commandTags stand around the parts of a command that the user typed.
var commandTags = strings.NewReplacer(
	"<command-name>", "", "</command-name>", "", "<command-args>", "", "</command-args>", "",
	"<bash-input>", "!", "</bash-input>", "",
)

// typed returns what the user wrote of one part of a message to a host.
func typed(text string) string {
	if strings.Contains(text, "</") {
		for _, tag := range wrappers {
			text = withoutElements(text, tag)
		}
	}
	text = strings.TrimSpace(text)
	switch {
	case slices.ContainsFunc(notTyped, func(opening string) bool { return strings.HasPrefix(text, opening) }):
		return ""
	case strings.HasPrefix(text, "<command-name>"), strings.HasPrefix(text, "<bash-input>"):
		return strings.Join(strings.Fields(commandTags.Replace(text)), " ")
	}
	return text
}

func withoutElements(text, tag string) string {
	var kept strings.Builder
	for {
		before, rest, isOpened := strings.Cut(text, "<"+tag+">")
		_, after, isClosed := strings.Cut(rest, "</"+tag+">")
		if !isOpened || !isClosed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
