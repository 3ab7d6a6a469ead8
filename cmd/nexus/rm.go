package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/remove"
)

func init() { register(changing, 5, (*app).rm) }

func (a *app) rm() *cobra.Command {
	cmd := &cobra.Command{Use: "rm PAGE", Short: "Remove a page that nothing links to", Args: cobra.ExactArgs(1)}
	var r remove.Request
	zonedFlags(cmd, &r.ZonedOptions)
	baseFlag(cmd, &r.Base)
	cmd.Flags().BoolVar(&r.Force, "force", false, "remove it although pages link to it")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Page = args[0]
		return a.changed(s.Remove(ctx, r))
	})
	return cmd
}
