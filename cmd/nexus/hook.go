package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/hook"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/model/discover"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

func init() { register(doors, 2, (*app).hook) }

func (a *app) hook() *cobra.Command {
	hooked := host.NamesWhere((*host.Host).HasHooks)
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a host's hook event from stdin",
		Long: "Reads one event of " + oneOf(hooked) + ".\n" +
			"It gives the context at the start, adds what a prompt touches, refuses a file tool's write that Nexus\n" +
			"would refuse, records one that it allowed, and asks once for a hand-off. At the end it records the\n" +
			"tokens spent, and leaves an automatic hand-off for work that has none.",
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		ValidArgs: hooked,
	}
	var options hook.Options
	cmd.Flags().BoolVar(&options.NoRecall, "no-recall", false, "add nothing for what a prompt touches")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reply, err := a.answerHook(cmd.Context(), args[0], options)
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

func (a *app) answerHook(ctx context.Context, name string, options hook.Options) (host.Reply, error) {
	h, hostErr := host.Find(name)
	text, readErr := readText("-", note.MaxSourceBytes)
	if err := cmp.Or(hostErr, readErr); err != nil {
		return host.Reply{}, err
	}
	event, err := h.Hooks.Read([]byte(text))
	var reply host.Reply
	if err == nil {
		reply, err = a.answerInVault(ctx, h, event, options)
	}
	if err != nil && h.Hooks.MomentOf(event.Name) == host.Prompt { // which no fault of Nexus's may hold up
		a.note(present.Refusal(err, message.Voice{}))
		return host.Reply{}, nil
	}
	return reply, err
}

func (a *app) answerInVault(ctx context.Context, h *host.Host, event *host.Event, o hook.Options) (host.Reply, error) {
	for _, dir := range hook.Places(h, event) {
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
		return hook.Answer(ctx, s, h, event, o)
	}
	return host.Reply{}, nil
}
