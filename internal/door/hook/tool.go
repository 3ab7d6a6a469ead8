package hook

import (
	"context"
	"slices"
	"strings"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/storage/action"
	"nexus/internal/upkeep/tooledit"
)

// edits returns what the tool changes in the vault, and counts the work that it does elsewhere.
func (c call) edits(all []host.Edit) (inVault []host.Edit, elsewhere int) {
	for _, edit := range all {
		if host.IsWithin(c.Root, edit.Path) {
			inVault = append(inVault, edit)
		} else if !c.IsOwnMemory(edit.Path) {
			elsewhere++
		}
	}
	return inVault, elsewhere
}

// noteMove may fail. A write that then lands outside the zones is left for sync, under no agent's name.
func (c call) noteMove() {
	_, _ = c.update(func(known *conversation) { known.HasMoved = true })
}

const askForAbsolutePath = "Nexus cannot tell whether this write is in the vault, " +
	"since the terminal may have changed its folder. Call it again with an absolute path."

func (c call) beforeTool(ctx context.Context) (host.Reply, error) {
	hooks := c.host.Hooks
	if hooks.LeavesFolder(c.Event) {
		c.noteMove()
	}
	all := hooks.Edits(c.Event)
	if slices.ContainsFunc(all, func(e host.Edit) bool { return e.IsRelative }) && c.conversation().HasMoved {
		return hooks.Deny(c.Name, askForAbsolutePath), nil
	}
	edits, _ := c.edits(all)
	if len(edits) == 0 {
		return host.Reply{}, nil
	}
	_, err := c.BeforeTool(ctx, tooledit.BeforeRequest{Edits: edits})
	if err == nil || fault.Is(err, fault.Failed) { // a disk that fails Nexus is no reason to stop the agent
		return host.Reply{}, err
	}
	return hooks.Deny(c.Name, "Nexus refuses this write. "+present.Refusal(err, voice)), nil
}

func (c call) afterTool(ctx context.Context) (host.Reply, error) {
	done := c.host.Hooks.Done(c.Event)
	edits, elsewhere := c.edits(done)
	if len(edits)+elsewhere > 0 && !c.HasFailed {
		c.follow(ctx, done...)
		// If this fails, at worst no hand-off is asked for.
		_, _ = c.update(func(known *conversation) { known.Edits = min(known.Edits+elsewhere, substantial) })
	}
	if len(edits) == 0 {
		return host.Reply{}, nil
	}
	r := tooledit.AfterRequest{Edits: edits, Action: action.Edit, HasFailed: c.HasFailed}
	if strings.HasPrefix(strings.ToLower(c.Tool), "write") {
		r.Action = action.Write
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
