package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/upkeep/outside"
	"nexus/internal/upkeep/replica"
)

func init() {
	register(changing, 8, (*app).sync)
	register(unlisted, 0, (*app).mergeFile)
}

func (a *app) sync() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Record edits made outside Nexus; with --remote, pull and push",
		Long: "Logs and commits what was changed outside Nexus, as external. It never reverts anything, " +
			"and leaves a file\n" +
			"with a credential uncommitted. --remote then pulls, merges and pushes with the installed git.",
		Args: cobra.NoArgs,
	}
	var r outside.SyncRequest
	changeFlags(cmd, &r.Options)
	cmd.Flags().BoolVar(&r.Remote, "remote", false, "also pull, merge and push")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Sync)(s.Sync(ctx, r))
	})
	return cmd
}

// mergeFile is the merge driver that init gives git, which runs it at the vault's root.
func (a *app) mergeFile() *cobra.Command {
	cmd := &cobra.Command{Use: "merge-file BASE OURS THEIRS PATH", Hidden: true, Args: cobra.ExactArgs(4)}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s := service.Service{Root: "."}
		r := replica.DriverRequest{Base: args[0], Ours: args[1], Theirs: args[2], Path: args[3]}
		merged, err := s.MergeFile(cmd.Context(), r)
		if err == nil && !merged.Clean {
			return errFound
		}
		return err
	}
	return cmd
}
