package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) nudge() *cobra.Command {
	ls := &cobra.Command{Use: "ls", Short: "List the nudges, best first", Args: cobra.NoArgs,
		RunE: a.reading(func(s *service.Service, _ []string) error { return show(a, present.Nudges)(s.Nudges()) })}
	dismiss := &cobra.Command{Use: "dismiss ID", Short: "Keep a nudge away until its facts change", Args: cobra.ExactArgs(1)}
	o := changeFlags(dismiss)
	dismiss.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(s.Dismiss(args[0], *o)) })
	return group("nudge", "What deserves attention, with evidence", "", ls, dismiss)
}
