// Package hook answers a host's hook events: it gives the context at the start, holds
// the host's own file tools to the vault's rules, and asks once for a hand-off.
package hook

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
	"nexus/internal/storage/action"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/tooledit"
)

// Places lists where the vault of an event may be found: from its files, then from its folder.
func Places(h *host.Host, e *host.Event) (dirs []string) {
	for _, edit := range h.Hooks.Edits(e) {
		dirs = append(dirs, filepath.Dir(edit.Path))
	}
	return append(dirs, e.Absolute("."))
}

// call is one event.
type call struct {
	*service.Service
	*host.Event
	host *host.Host
}

// Answer handles one event of a host that has hooks.
func Answer(ctx context.Context, s *service.Service, h *host.Host, e *host.Event) (host.Reply, error) {
	c := call{s, e, h}
	c.Service = s.As(change.Caller{Agent: c.agent(ctx), Project: s.Project})
	moment := h.Hooks.MomentOf(e.Name)
	if moment != host.Unknown {
		c.noteFired()
	}
	switch moment {
	case host.SessionStart:
		_, _ = c.session(func(*session) {}) // the context matters more
		return c.tell(c.context(ctx)), nil
	case host.BeforeTurn:
		return c.beforeTurn(ctx)
	case host.BeforeTool:
		return c.beforeTool(ctx)
	case host.AfterTool:
		return c.afterTool(ctx)
	case host.Stop:
		if ask, err := c.wantsHandoff(ctx); err != nil || !ask {
			return host.Reply{}, err
		}
		return host.Block(askForHandoff), nil
	}
	return host.Reply{}, nil
}

// agent is the one named, or else the profile's if the team has it, or else the host's own name.
func (c call) agent(ctx context.Context) string {
	if c.Agent != "" || c.Profile == "" || c.host.Home == nil {
		return cmp.Or(c.Agent, c.host.Name)
	}
	name := c.host.Home.Agent(c.Profile)
	if v, err := c.Open(ctx); err == nil && slices.Contains(v.Team.Names(), name) {
		return name
	}
	return c.host.Name
}

// fileTool is the door of an agent that used its host's own tool, which takes none of Nexus's flags.
type fileTool struct{ message.NoFlags }

// Switch implements message.Door.
func (fileTool) Switch(s message.Switch) (string, bool) {
	return "Use Nexus's own write or edit, with " + string(s) + ",", true
}

var voice = message.Voice{Door: fileTool{}}

// hostLimit is how many characters of a hook's text the hosts take.
const hostLimit = 9500

func (c call) tell(text string) host.Reply {
	if runes := []rune(text); len(runes) > hostLimit {
		text = string(runes[:hostLimit]) + "\n… cut; nexus context has all."
	}
	return c.host.Hooks.Tell(c.Name, text)
}

func (c call) context(ctx context.Context) string {
	answer, err := c.Context(ctx, agentcontext.Request{})
	if err != nil {
		return "Nexus, the team's memory, cannot give you your context. " + present.Refusal(err, voice)
	}
	return "From Nexus, the team's memory, in " + c.Root + "\n\n" + answer.Content
}

// beforeTurn stands in for both the start of a session and its end.
func (c call) beforeTurn(ctx context.Context) (host.Reply, error) {
	if was, err := c.session(func(s *session) { s.Briefed = true }); !was.Briefed || err != nil {
		return c.tell(c.context(ctx)), nil
	}
	if ask, err := c.wantsHandoff(ctx); err != nil || !ask {
		return host.Reply{}, err
	}
	return c.tell(askForHandoff), nil
}

// edits returns what the tool changes in the vault, and counts what it changes elsewhere.
func (c call) edits() (inVault []host.Edit, elsewhere int) {
	for _, edit := range c.host.Hooks.Edits(c.Event) {
		if host.IsWithin(c.Root, edit.Path) {
			inVault = append(inVault, edit)
		} else {
			elsewhere++
		}
	}
	return inVault, elsewhere
}

func (c call) beforeTool(ctx context.Context) (host.Reply, error) {
	edits, _ := c.edits()
	if len(edits) == 0 {
		return host.Reply{}, nil
	}
	_, err := c.BeforeTool(ctx, tooledit.BeforeRequest{Edits: edits})
	if err == nil || fault.Is(err, fault.Failed) { // a disk that fails Nexus is no reason to stop the agent
		return host.Reply{}, err
	}
	return c.host.Hooks.Deny(c.Name, "Nexus refuses this write. "+present.Refusal(err, voice)), nil
}

func (c call) afterTool(ctx context.Context) (host.Reply, error) {
	edits, elsewhere := c.edits()
	if len(edits)+elsewhere > 0 {
		// If this fails, at worst no hand-off is asked for.
		_, _ = c.session(func(s *session) { s.Edits = min(s.Edits+elsewhere, substantial) })
	}
	if len(edits) == 0 {
		return host.Reply{}, nil
	}
	r := tooledit.AfterRequest{Action: action.Edit}
	if strings.HasPrefix(strings.ToLower(c.Tool), "write") {
		r.Action = action.Write
	}
	for _, edit := range edits {
		r.Paths = append(r.Paths, edit.Path)
	}
	switch result, err := c.AfterTool(ctx, r); {
	case c.host.Hooks.DeafAfterTool:
		return host.Reply{}, err
	case err != nil:
		return c.tell("Nexus could not record this write under your name. " + present.Refusal(err, voice)), nil
	case len(result.Warnings) > 0:
		return c.tell("Nexus logged this write, with warnings:\n" + present.Findings(result.Warnings).In(voice)), nil
	}
	return host.Reply{}, nil
}
