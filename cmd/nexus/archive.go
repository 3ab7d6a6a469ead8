package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/archive"
)

func init() { register(changing, 5, (*app).archive) }

func (a *app) archive() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "archive PAGE",
		Short: "End a page, or a project with its folder, tasks and nudges",
		Long: "Gives a page the status archived. Nothing moves, so its links stay.\n" +
			"For a project's page that goes for each page in its folder too, and its open tasks are cancelled.",
		Args: cobra.ExactArgs(1),
	}
	var r archive.Request
	zonedFlags(cmd, &r.ZonedOptions)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Page = args[0]
		return a.changed(s.Archive(ctx, r))
	})
	return cmd
}
