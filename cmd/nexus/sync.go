package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/present"
	"nexus/internal/service"
)

func (a *app) sync() *cobra.Command {
	cmd := &cobra.Command{Use: "sync", Short: "Record edits made outside Nexus; with --remote, pull and push", Args: cobra.NoArgs,
		Long: "Logs and commits what was changed outside Nexus, as external. It never reverts anything, and leaves a file\n" +
			"with a credential uncommitted. --remote then pulls, merges and pushes with the installed git."}
	o := changeFlags(cmd)
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		return show(a, present.Synced)(s.Sync(*o))
	})
	return cmd
}
