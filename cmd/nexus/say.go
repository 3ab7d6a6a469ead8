package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/team/say"
)

func init() { register(theTeam, 1, (*app).say) }

func (a *app) say() *cobra.Command {
	cmd := &cobra.Command{Use: "say TEXT", Short: "Tell the team, or one agent, something through the log"}
	var r say.Request
	sentence(cmd, 0, &r.Text)
	changeFlags(cmd, &r.Options)
	cmd.Flags().StringVar(&r.For, "for", "", "the `agent` that should hear it")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, _ []string) error {
		return a.changed(s.Say(ctx, r))
	})
	return cmd
}
