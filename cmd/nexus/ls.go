package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) ls() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List pages", Args: cobra.NoArgs,
		Long: "Lists the wiki's pages. With --in or --all it lists other notes too. JSON is not cut unless -n is given."}
	filter, limit := filterFlags(cmd), limitFlag(cmd, 200, "pages")
	all := cmd.Flags().Bool("all", false, "list every note, not only wiki pages")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		n := limit()
		if a.json && !cmd.Flag("limit").Changed {
			n = 0
		}
		return show(a, present.Listing)(s.List(*filter, *all, n))
	})
	return cmd
}
