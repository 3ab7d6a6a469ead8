// Package hook answers a host's hook events: it gives the context at the start, adds what a prompt touches,
// holds the host's own file tools to the vault's rules, asks once for a hand-off, and records what a conversation left.
package hook

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/host"
	"nexus/internal/service"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/connect"
)

// Places lists where the vault of an event may be found: from its files, then from its folder.
func Places(h *host.Host, e *host.Event) (dirs []string) {
	for _, edit := range h.Hooks.Done(e) {
		dirs = append(dirs, filepath.Dir(edit.Path))
	}
	return append(dirs, e.Absolute("."))
}

// call is one event.
type call struct {
	*service.Service
	*host.Event
	host    *host.Host
	options Options
}

// Options are a hook's flags.
type Options struct {
	// NoRecall leaves the user's prompts unread.
	NoRecall bool
}

// Answer handles one event of a host that has hooks.
func Answer(ctx context.Context, s *service.Service, h *host.Host, e *host.Event, o Options) (_ host.Reply, err error) {
	moment := h.Hooks.MomentOf(e.Name)
	if moment == host.Prompt {
		defer crashAsError(&err)
	}
	c := call{s, e, h, o}
	c.Service = s.As(change.Caller{Agent: c.agent(ctx), Project: s.Project})
	if moment != host.Unknown {
		connect.NoteFired(c.Root, h, c.Agent, e.Name, c.Now())
	}
	switch moment {
	case host.Compaction, host.End:
		return host.Reply{}, c.settle(ctx, moment == host.End)
	case host.SessionStart:
		return c.tell(c.start(ctx)), nil
	case host.HelperStart:
		text, _ := c.context(ctx)
		return c.tell(text), nil
	case host.Prompt:
		return c.tell(c.prompt(ctx)), nil
	case host.BeforeTool:
		return c.beforeTool(ctx)
	case host.AfterTool:
		return c.afterTool(ctx)
	case host.Stop:
		return c.stop(ctx)
	}
	return host.Reply{}, nil
}

// agent is the one named, or else the profile's if the team has it, or else the host's own name.
func (c call) agent(ctx context.Context) string {
	if c.Agent != "" || c.Profile == "" || c.host.Home == nil {
		return cmp.Or(c.Agent, c.host.Name)
	}
	name := strings.ToLower(c.Profile)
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
	if text == "" {
		return host.Reply{}
	}
	if runes := []rune(text); len(runes) > hostLimit {
		text = string(runes[:hostLimit]) + "\n… cut; nexus context has all."
	}
	return c.host.Hooks.Tell(c.Name, text)
}
