package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func dateFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("date", "", "the `day`, such as 2026-03-02 or yesterday (default: today)")
}

func (a *app) brief() *cobra.Command {
	cmd := &cobra.Command{Use: "brief", Short: "Write and print the morning briefing", Args: cobra.NoArgs,
		Long: "Records outside edits, writes the day's briefing, and drafts its plan where there is none."}
	o, date := changeFlags(cmd), dateFlag(cmd)
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		holdsWholeVault()
		return show(a, present.DayNote)(s.Brief(*date, *o))
	})
	return cmd
}

func (a *app) closeout() *cobra.Command {
	cmd := &cobra.Command{Use: "closeout", Short: "Write and print the evening closeout", Args: cobra.NoArgs,
		Long: "Writes the day's journal note, and puts --next and what was not ticked into tomorrow's plan."}
	var c service.Closeout
	o, date := changeFlags(cmd), dateFlag(cmd)
	cmd.Flags().StringVar(&c.Journal, "journal", "", "`text` for the journal entry")
	cmd.Flags().StringArrayVar(&c.Next, "next", nil, "an `objective` for tomorrow")
	fromFile(cmd, "journal", "next")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		c.Date = *date
		return show(a, present.DayNote)(s.Closeout(c, *o))
	})
	return cmd
}
