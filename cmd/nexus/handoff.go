package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/memory/handoff"
	"nexus/internal/service"
)

func init() { register(theTeam, 2, (*app).handoff) }

func (a *app) handoff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "handoff",
		Short: "Leave what the next conversation must know",
		Long: "Records a hand-off on the project's own notes, where nexus context finds it. " +
			"Each flag can be repeated.",
		Args: cobra.NoArgs,
	}
	var r handoff.Request
	changeFlags(cmd, &r.Options)
	textsFlag(cmd, &r.Did, "did", "`text`: what was done")
	textsFlag(cmd, &r.Decided, "decided", "`text`: what was decided, and why")
	textsFlag(cmd, &r.Rejected, "rejected", "`text`: what was tried or considered and dropped, and why")
	textsFlag(cmd, &r.Next, "next", "`text`: what comes next")
	fromFile(cmd, "did", "decided", "rejected", "next")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, _ []string) error {
		return a.changed(s.Handoff(ctx, r))
	})
	return cmd
}
