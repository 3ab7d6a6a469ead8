package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/reading/page"
	"nexus/internal/service"
)

func init() { register(reading, 4, (*app).ls) }

func (a *app) ls() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List pages",
		Long: "Lists the wiki's pages. With --in or --all it lists other notes too. " +
			"JSON is not cut unless -n is given.",
		Args: cobra.NoArgs,
	}
	var r page.ListRequest
	filterFlags(cmd, &r.Filter)
	limit := limitFlag(cmd, 200, "pages")
	cmd.Flags().BoolVar(&r.All, "all", false, "list every note, not only wiki pages")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		if !a.json || cmd.Flag("limit").Changed {
			r.Limit = limit()
		}
		return show(a, present.Listing)(s.List(ctx, r))
	})
	return cmd
}
