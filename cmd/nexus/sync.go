package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) sync() *cobra.Command {
	cmd := &cobra.Command{Use: "sync", Short: "Record edits made outside Nexus; with --remote, pull and push", Args: cobra.NoArgs,
		Long: "Logs and commits what was changed outside Nexus, as external. It never reverts anything, and leaves a file\n" +
			"with a credential uncommitted. --remote then pulls, merges and pushes with the installed git."}
	o, remote := changeFlags(cmd), cmd.Flags().Bool("remote", false, "also pull, merge and push")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		if *remote {
			return show(a, present.Synced)(s.SyncRemote(cmd.Context(), *o))
		}
		return show(a, present.Synced)(s.Sync(*o))
	})
	return cmd
}

// mergeFile is the merge driver that init gives git.
func (a *app) mergeFile() *cobra.Command {
	return &cobra.Command{Use: "merge-file BASE OURS THEIRS PATH", Hidden: true, Args: cobra.ExactArgs(4),
		RunE: func(_ *cobra.Command, args []string) error {
			clean, err := service.MergeFile(args[0], args[1], args[2], args[3])
			if err == nil && !clean {
				return errFound
			}
			return err
		}}
}
