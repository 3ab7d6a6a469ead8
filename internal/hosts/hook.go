package hosts

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/storage/local"
)

// Reply is a hook's answer. Hosts reject keys that they do not know, and an empty one is not printed.
type Reply struct {
	Specific *specificOutput `json:"hookSpecificOutput,omitempty"`
	Decision string          `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Context  string          `json:"context,omitempty"`
}

type specificOutput struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// session is what is known of one conversation.
type session struct {
	Began time.Time `json:"began"`
	// Edits counts its file edits outside the vault, which the log does not show.
	Edits   int  `json:"edits"`
	Briefed bool `json:"briefed"`
	Asked   bool `json:"asked"`
}

const sessions = local.File[map[string]session]("sessions")

// Fired holds the day on which each hook last ran, by FiredKey.
const Fired = local.File[map[string]string]("hooks")

// FiredKey names one hook of one agent.
func FiredKey(host, agent, event string) string { return host + " " + agent + " " + event }

// Events returns the hooks that a host is given.
func Events(host string) []string {
	return map[string][]string{ClaudeCode: {"SessionStart", "PreToolUse", "PostToolUse", "Stop"}, Codex: {"SessionStart", "PreToolUse", "PostToolUse", "Stop"},
		Hermes: {"pre_llm_call", "pre_tool_call", "post_tool_call"}}[host]
}

// substantial is how many edits and entries make a conversation worth a hand-off.
const substantial = 5

const askForHandoff = "Before you finish, leave a hand-off for the next conversation with Nexus's handoff tool, or nexus handoff: " +
	"what you did, what you decided and why, what you rejected and why, and what comes next. You are asked only once."

// Places lists where the vault of an event may be found: from its files, then from its folder.
func (e *Event) Places(host string) (dirs []string) {
	for _, edit := range e.edits(host) {
		dirs = append(dirs, filepath.Dir(edit.Path))
	}
	return append(dirs, e.absolute("."))
}

type hook struct {
	*service.Service
	*Event
	host string
}

// Answer handles one event. With no agent named, the host's own name or Hermes's profile is the agent.
func Answer(s *service.Service, host string, e *Event) (Reply, error) {
	if s.Agent == "" && e.Profile != "" && e.Profile != "default" {
		if v, err := s.Open(); err == nil && slices.Contains(v.Team.Names(), strings.ToLower(e.Profile)) {
			s.Agent = strings.ToLower(e.Profile)
		}
	}
	s.Agent = cmp.Or(s.Agent, host)
	h := hook{s, e, host}
	key, today := FiredKey(host, s.Agent, e.Name), s.Now().Format(time.DateOnly)
	if fired, _ := Fired.Read(s.Root); fired[key] != today && slices.Contains(Events(host), e.Name) {
		_ = Fired.Update(s.Root, func(fired *map[string]string) error { local.Put(fired, key, today); return nil }) // only doctor asks
	}
	switch e.Name {
	case "SessionStart":
		_, _ = h.session(func(*session) {}) // the context matters more
		text, err := h.context()
		return h.tell(text), err
	case "pre_llm_call":
		return h.turn()
	case "PreToolUse", "pre_tool_call":
		return h.before()
	case "PostToolUse", "post_tool_call":
		return h.after()
	case "Stop":
		if ask, err := h.wantsHandoff(); err != nil || !ask {
			return Reply{}, err
		}
		return Reply{Decision: "block", Reason: askForHandoff}, nil
	}
	return Reply{}, nil
}

// session changes the conversation's record, and returns it as it was.
func (h hook) session(edit func(*session)) (before session, err error) {
	key := h.host + " " + h.Agent + " " + h.Session
	err = sessions.Update(h.Root, func(all *map[string]session) error {
		keep := 14 * 24 * time.Hour
		if h.Session == "" { // nothing else tells one conversation from the next
			keep = 8 * time.Hour
		}
		maps.DeleteFunc(*all, func(k string, s session) bool { return (k == key || h.Session != "") && h.Now().Sub(s.Began) > keep })
		if before = (*all)[key]; before.Began.IsZero() {
			before.Began = h.Now()
		}
		after := before
		edit(&after)
		local.Put(all, key, after)
		return nil
	})
	return before, err
}

func (h hook) tell(text string) Reply {
	const hostLimit = 9500 // characters
	switch runes := []rune(text); {
	case text == "":
		return Reply{}
	case len(runes) > hostLimit:
		text = string(runes[:hostLimit]) + "\n… cut; nexus context has all."
	}
	if h.host == Hermes {
		return Reply{Context: text}
	}
	return Reply{Specific: &specificOutput{Event: h.Name, Context: text}}
}

func (h hook) context() (string, error) {
	c, err := h.Context("", 0)
	if err != nil {
		return "Nexus, the team's memory, cannot give you your context. " + present.Refusal(err), nil
	}
	return "From Nexus, the team's memory, in " + h.Root + "\n\n" + c.Content, nil
}

// turn serves Hermes, whose one hook for adding context runs before every turn.
func (h hook) turn() (Reply, error) {
	if was, err := h.session(func(s *session) { s.Briefed = true }); !was.Briefed || err != nil {
		text, err := h.context()
		return h.tell(text), err
	}
	if ask, err := h.wantsHandoff(); err != nil || !ask {
		return Reply{}, err
	}
	return h.tell(askForHandoff), nil
}

func (h hook) wantsHandoff() (bool, error) {
	was, err := h.session(func(*session) {})
	if err != nil || h.Stopping || was.Asked {
		return false, err
	}
	entries, handedOff, err := h.WorkSince(was.Began)
	if err != nil || handedOff || entries+was.Edits < substantial {
		return false, err
	}
	was, err = h.session(func(s *session) { s.Asked = true })
	return !was.Asked && err == nil, err
}

func (h hook) inVault() (inside []service.ToolEdit, outside int) {
	all := h.edits(h.host)
	inside = slices.DeleteFunc(slices.Clone(all), func(e service.ToolEdit) bool { return !within(h.Root, e.Path) })
	return inside, len(all) - len(inside)
}

func (h hook) before() (Reply, error) {
	edits, _ := h.inVault()
	if len(edits) == 0 {
		return Reply{}, nil
	}
	err := h.BeforeTool(edits)
	if err == nil || fault.From(err).Code == fault.Failed { // a disk that fails Nexus is no reason to stop the agent
		return Reply{}, err
	}
	reason := "Nexus refuses this write. " + strings.Replace(present.Refusal(err), "Add --propose", "Use Nexus's own write or edit, with propose,", 1)
	if h.host == Hermes {
		return Reply{Decision: "block", Reason: reason}, nil
	}
	return Reply{Specific: &specificOutput{Event: h.Name, Decision: "deny", Reason: reason}}, nil
}

func (h hook) after() (Reply, error) {
	edits, outside := h.inVault()
	if len(edits)+outside > 0 {
		_, _ = h.session(func(s *session) { s.Edits = min(s.Edits+outside, substantial) }) // at worst no hand-off is asked for
	}
	if len(edits) == 0 {
		return Reply{}, nil
	}
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.Path)
	}
	action := "edit"
	if strings.HasPrefix(strings.ToLower(h.Tool), "write") {
		action = "write"
	}
	result, err := h.AfterTool(paths, action)
	switch {
	case h.host == Hermes: // which reads no answer here
		return Reply{}, err
	case err != nil:
		return h.tell("Nexus could not record this write under your name. " + present.Refusal(err)), nil
	case len(result.Warnings) > 0:
		return h.tell("Nexus logged this write, with warnings:\n" + present.Findings(result.Warnings)), nil
	}
	return Reply{}, nil
}
