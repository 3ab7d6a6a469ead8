package main

import (
	"context"

	"github.com/spf13/cobra"

	policy "nexus/agents-policy"
	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team/roster"
)

func init() { register(theTeam, 7, (*app).agents) }

func (a *app) agents() *cobra.Command {
	return group(&cobra.Command{Use: "agent", Short: "The team", Long: "Only the owner changes the team."},
		a.agentList(),
		a.agentAdd(),
		a.agentStatus("pause NAME", "Refuse an agent's writes, and its helpers'", policy.Paused),
		a.agentStatus("resume NAME", "Let an agent write again", policy.Active),
		a.agentStatus("retire NAME", "Retire an agent; lint then flags what still routes to it", policy.Retired),
	)
}

func (a *app) agentList() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List the agents and their zones", Args: cobra.NoArgs}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Agents)(s.Agents(ctx, roster.ListRequest{}))
	})
	return cmd
}

func (a *app) agentAdd() *cobra.Command {
	cmd := &cobra.Command{Use: "add NAME", Short: "Add an agent", Args: cobra.ExactArgs(1)}
	var r roster.AddRequest
	zonedFlags(cmd, &r.ZonedOptions)
	cmd.Flags().StringVar(&r.Role, "role", "", "`text`: what it is for")
	cmd.Flags().StringArrayVar(&r.Write, "write", nil, "a `glob` where it may create, change, move and delete")
	cmd.Flags().StringArrayVar(&r.Add, "add", nil, "a `glob` where it may create and append")
	cmd.Flags().StringArrayVar(&r.Deny, "deny", nil, "a `glob` that wins over both")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Name = args[0]
		return a.changed(s.AddAgent(ctx, r))
	})
	return cmd
}

func (a *app) agentStatus(use, short, status string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	r := roster.StatusRequest{Status: status}
	changeFlags(cmd, &r.Options)
	if status == policy.Retired {
		cmd.Flags().StringVar(&r.Successor, "successor", "", "the `agent` that takes over its work and its open tasks")
	}
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Name = args[0]
		return a.changed(s.SetAgentStatus(ctx, r))
	})
	return cmd
}
