package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/reading/history"
	"nexus/internal/service"
)

func init() { register(reading, 7, (*app).log) }

func (a *app) log() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [ID]",
		Short: "Show the last entries, or one with its diff",
		Args:  cobra.MaximumNArgs(1),
	}
	var r history.Request
	limit := limitFlag(cmd, 20, "entries")
	commaFlag(cmd, &r.By, "by", "only entries made or approved by this `agent` and its helpers")
	textsFlag(cmd, &r.In, "in", "only entries that touch this folder or `page`, under any of its names")
	cmd.Flags().StringVar(&r.Since, "since", "", "from this `date`, time, or age such as 3d")
	cmd.Flags().StringVar(&r.Until, "until", "", "up to and including this `date` or time")
	cmd.Flags().StringVar(&r.Grep, "grep", "", "only entries whose message holds this `text`")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		if len(args) == 1 {
			return show(a, present.Entry)(s.Entry(ctx, history.EntryRequest{ID: args[0]}))
		}
		r.Limit = limit()
		return show(a, present.History)(s.Log(ctx, r))
	})
	return cmd
}
