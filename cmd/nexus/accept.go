package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/service"
)

func (a *app) accept() *cobra.Command {
	cmd := &cobra.Command{Use: "accept PATH…", Short: "Stand by an outside edit, as the owner", Args: cobra.MinimumNArgs(1),
		Long: "Clears raw-modified, log-rewritten or zone-violation for a file whose change the owner meant."}
	o := changeFlags(cmd)
	cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(s.Accept(args, *o)) })
	return cmd
}
