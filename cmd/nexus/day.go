package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/service"
)

func init() {
	register(theDay, 1, (*app).brief)
	register(theDay, 2, (*app).closeout)
}

func dayFlags(cmd *cobra.Command, r *daynote.Request) {
	changeFlags(cmd, &r.Options)
	cmd.Flags().StringVar(&r.Date, "date", "", "the `day`, such as 2026-03-02 or yesterday (default: today)")
	plainFlag(cmd, &r.Plain)
}

func plainFlag(cmd *cobra.Command, plain *bool) {
	cmd.Flags().BoolVar(plain, "plain", false, "print plain text with no links, for Telegram or another messenger")
}

func (a *app) brief() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "brief",
		Short: "Write and print the morning briefing",
		Long:  "Records outside edits, writes the day's briefing, and carries open objectives into its plan.",
		Args:  cobra.NoArgs,
	}
	var r daynote.Request
	dayFlags(cmd, &r)
	week := cmd.Flags().Bool("week", false, "print the digest of the seven days up to that one, and write nothing")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		holdsWholeVault()
		if *week {
			return show(a, present.Digest)(s.Week(ctx, daynote.WeekRequest{Date: r.Date, Plain: r.Plain}))
		}
		return show(a, present.DayNote)(s.Brief(ctx, r))
	})
	return cmd
}

func (a *app) closeout() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "closeout",
		Short: "Write and print the evening closeout",
		Long:  "Writes the day's journal note, and puts --next and what was not ticked into tomorrow's plan.",
		Args:  cobra.NoArgs,
	}
	var r daynote.CloseoutRequest
	dayFlags(cmd, &r.Request)
	cmd.Flags().StringVar(&r.Journal, "journal", "", "`text` for the journal entry")
	cmd.Flags().StringArrayVar(&r.Next, "next", nil, "an `objective` for tomorrow")
	fromFile(cmd, "journal", "next")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.DayNote)(s.Closeout(ctx, r))
	})
	return cmd
}
