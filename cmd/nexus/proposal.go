package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team/proposal"
)

func init() { register(theTeam, 5, (*app).proposal) }

func (a *app) proposal() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "proposal",
		Short: "Changes that wait for approval",
		Long: "--propose on a change makes a proposal. The owner approves it, or another agent that could make\n" +
			"the change itself. It is refused if its pages have changed since.",
	}
	return group(cmd,
		a.proposalList(),
		a.proposalShow(),
		a.settle((*service.Service).Approve, "approve ID",
			"Make a proposed change, checked against the vault as it is now"),
		a.settle((*service.Service).Reject, "reject ID", "Turn a proposal down; say why with -m"),
	)
}

func (a *app) proposalList() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List the proposals that wait", Args: cobra.NoArgs}
	var r proposal.ListRequest
	cmd.Flags().BoolVar(&r.All, "all", false, "approved and rejected ones too")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Proposals)(s.Proposals(ctx, r))
	})
	return cmd
}

func (a *app) proposalShow() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Show a proposal's diff", Args: cobra.ExactArgs(1)}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		return show(a, present.Proposal)(s.ShowProposal(ctx, proposal.ShowRequest{ID: args[0]}))
	})
	return cmd
}

func (a *app) settle(run method[proposal.SettleRequest, service.Result], use, short string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	var r proposal.SettleRequest
	changeFlags(cmd, &r.Options)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return a.changed(run(s, ctx, r))
	})
	return cmd
}
