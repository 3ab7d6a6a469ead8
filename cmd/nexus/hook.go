package main

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"nexus/internal/door/hook"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/model/discover"
	"nexus/internal/text/note"
)

func init() { register(doors, 2, (*app).hook) }

func (a *app) hook() *cobra.Command {
	hooked := host.NamesWhere((*host.Host).HasHooks)
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a host's hook event from stdin",
		Long: "Reads one event of " + oneOf(hooked) + ". It gives the context at the start, refuses a file tool's\n" +
			"write that Nexus would refuse, records one that it allowed, and asks once for a hand-off.",
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		ValidArgs: hooked,
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reply, err := a.answerHook(cmd.Context(), args[0])
		if fault.Is(err, fault.Usage) { // to a host, exit code 2 means "block the tool"
			return fault.New(fault.Invalid, "%v", err)
		}
		if err != nil || reply == (host.Reply{}) {
			return err
		}
		return a.encode(reply)
	}
	return cmd
}

func (a *app) answerHook(ctx context.Context, name string) (host.Reply, error) {
	h, hostErr := host.Find(name)
	text, readErr := readText("-", note.MaxSourceBytes)
	if err := cmp.Or(hostErr, readErr); err != nil {
		return host.Reply{}, err
	}
	var event host.Event
	if err := json.Unmarshal([]byte(text), &event); err != nil {
		return host.Reply{}, fault.New(fault.Invalid, "stdin is not a hook event in JSON: %v", err)
	}
	for _, dir := range hook.Places(h, &event) {
		found, err := discover.Vault(a.namedVault(), dir)
		if fault.Is(err, fault.NotFound) && a.namedVault() == "" {
			continue
		}
		if err != nil {
			return host.Reply{}, err
		}
		s, err := a.at(found.Vault)
		if err != nil {
			return host.Reply{}, err
		}
		if here, err := discover.Vault("", cmp.Or(event.Cwd, dir)); err == nil && here.Vault == found.Vault {
			s.Project = cmp.Or(s.Project, here.Project)
		}
		return hook.Answer(ctx, s, h, &event)
	}
	return host.Reply{}, nil
}
