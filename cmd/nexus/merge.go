package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/refactor"
)

func init() { register(changing, 5, (*app).merge) }

func (a *app) merge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge FROM INTO",
		Short: "Make one page a section of another, and mend its links",
		Long: "Adds the text of FROM to INTO as a section, and removes FROM. Lists in their fields are joined,\n" +
			"and the names of FROM become aliases. Where a field differs, INTO keeps its own and the answer\n" +
			"gives the other. Every link, anchor and embed then leads to the text that it led to.",
		Args: cobra.ExactArgs(2),
	}
	var r refactor.MergeRequest
	zonedFlags(cmd, &r.ZonedOptions)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Page, r.Into = args[0], args[1]
		return a.changed(s.Merge(ctx, r))
	})
	return cmd
}
