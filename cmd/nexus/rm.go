package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/service"
)

func (a *app) rm() *cobra.Command {
	cmd := &cobra.Command{Use: "rm PAGE", Short: "Remove a page that nothing links to", Args: cobra.ExactArgs(1)}
	o, base := zonedFlags(cmd), cmd.Flags().String("base", "", "refuse if the page is no longer at this `rev`")
	force := cmd.Flags().Bool("force", false, "remove it although pages link to it")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(s.Remove(args[0], *base, *force, *o)) })
	return cmd
}
