package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/undo"
)

func init() { register(changing, 6, (*app).undo) }

func (a *app) undo() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo ID",
		Short: "Reverse one entry, as a new entry",
		Long:  "Reverses one entry of the log as a new one. It refuses where later work would be lost.",
		Args:  cobra.ExactArgs(1),
	}
	var r undo.Request
	zonedFlags(cmd, &r.ZonedOptions)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return a.changed(s.Undo(ctx, r))
	})
	return cmd
}
