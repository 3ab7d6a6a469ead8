package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) proposal() *cobra.Command {
	ls := &cobra.Command{Use: "ls", Short: "List the proposals that wait", Args: cobra.NoArgs}
	all := ls.Flags().Bool("all", false, "approved and rejected ones too")
	ls.RunE = a.reading(func(s *service.Service, _ []string) error { return show(a, present.Proposals)(s.Proposals(*all)) })

	view := &cobra.Command{Use: "show ID", Short: "Show a proposal's diff", Args: cobra.ExactArgs(1),
		RunE: a.reading(func(s *service.Service, args []string) error { return show(a, present.Proposal)(s.Proposal(args[0])) })}

	settle := func(use, short string, verb func(*service.Service, string, service.Options) (service.Result, error)) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
		o := changeFlags(cmd)
		cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(verb(s, args[0], *o)) })
		return cmd
	}
	return group("proposal", "Changes that wait for approval",
		"--propose on a change makes a proposal. The owner approves it, or another agent that could make\nthe change itself. It is refused if its pages have changed since.",
		ls, view, settle("approve ID", "Make a proposed change, checked against the vault as it is now", (*service.Service).Approve),
		settle("reject ID", "Turn a proposal down; say why with -m", (*service.Service).Reject))
}
