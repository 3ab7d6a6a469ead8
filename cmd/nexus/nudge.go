package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/service"
)

func init() { register(theDay, 3, (*app).nudge) }

func (a *app) nudge() *cobra.Command {
	cmd := &cobra.Command{Use: "nudge", Short: "What deserves attention, with evidence"}
	return group(cmd, a.nudgeList(), a.nudgeDismiss())
}

func (a *app) nudgeList() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List the nudges, best first", Args: cobra.NoArgs}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Nudges)(s.Nudges(ctx, nudge.ListRequest{}))
	})
	return cmd
}

func (a *app) nudgeDismiss() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dismiss ID",
		Short: "Keep a nudge away until its facts change",
		Args:  cobra.ExactArgs(1),
	}
	var r nudge.DismissRequest
	changeFlags(cmd, &r.Options)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return a.changed(s.Dismiss(ctx, r))
	})
	return cmd
}
