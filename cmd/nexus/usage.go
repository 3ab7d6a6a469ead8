package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/memory/usage"
	"nexus/internal/service"
)

func init() { register(theTeam, 9, (*app).usage) }

func (a *app) usage() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Show the tokens and money that the team spent",
		Long: "Lists tokens by day, agent, project and model, and money where the host reports it.\n" +
			"Hooks record them, and so does import. --project leaves out the other projects.",
		Args: cobra.NoArgs,
	}
	var r usage.Request
	cmd.Flags().StringVar(&r.Since, "since", "", "from this `date`, or age such as 7d")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		r.Project = strings.TrimSpace(a.project)
		return show(a, present.Usage)(s.Usage(ctx, r))
	})
	return cmd
}
