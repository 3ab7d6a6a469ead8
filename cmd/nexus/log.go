package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) log() *cobra.Command {
	cmd := &cobra.Command{Use: "log [ID]", Short: "Show the last entries, or one with its diff", Args: cobra.MaximumNArgs(1)}
	var q service.LogQuery
	limit, flags := limitFlag(cmd, 20, "entries"), cmd.Flags()
	flags.StringSliceVar(&q.By, "by", nil, "only entries by this `agent` and its helpers")
	flags.StringArrayVar(&q.In, "in", nil, "only entries that touch this folder or `path`")
	flags.StringVar(&q.Since, "since", "", "from this `date`, time, or age such as 3d")
	flags.StringVar(&q.Until, "until", "", "up to and including this `date` or time")
	flags.StringVar(&q.Grep, "grep", "", "only entries whose message holds this `text`")
	cmd.RunE = a.reading(func(s *service.Service, args []string) error {
		if q.Limit = limit(); len(args) == 1 {
			return show(a, present.Entry)(s.Entry(args[0]))
		}
		return show(a, present.History)(s.Log(q))
	})
	return cmd
}
