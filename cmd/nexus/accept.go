package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/outside"
)

func init() { register(changing, 9, (*app).accept) }

func (a *app) accept() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept PATH…",
		Short: "Stand by an outside edit, as the owner",
		Long:  "Clears raw-modified, log-rewritten or zone-violation for a file whose change the owner meant.",
		Args:  cobra.MinimumNArgs(1),
	}
	var r outside.AcceptRequest
	changeFlags(cmd, &r.Options)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Paths = args
		return a.changed(s.Accept(ctx, r))
	})
	return cmd
}
