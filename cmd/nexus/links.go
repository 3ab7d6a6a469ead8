package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/service"
)

func init() { register(reading, 5, (*app).links) }

func (a *app) links() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "links PAGE",
		Short: "Show a page's links out and in, and its sources",
		Long: "Shows a page's links out and in, and its sources with their time and origin. " +
			"For a source, shows who cites it.",
		Args: cobra.ExactArgs(1),
	}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		return show(a, present.Links)(s.Links(ctx, linkgraph.LinksRequest{Page: args[0]}))
	})
	return cmd
}
