package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/team"
)

func (a *app) handoff() *cobra.Command {
	cmd := &cobra.Command{Use: "handoff", Short: "Leave what the next conversation must know", Args: cobra.NoArgs,
		Long: "Records a hand-off on the project's own notes, where nexus context finds it. Each flag can be repeated."}
	var h team.Handoff
	o, flags := changeFlags(cmd), cmd.Flags()
	flags.StringArrayVar(&h.Did, "did", nil, "`text`: what was done")
	flags.StringArrayVar(&h.Decided, "decided", nil, "`text`: what was decided, and why")
	flags.StringArrayVar(&h.Rejected, "rejected", nil, "`text`: what was tried or considered and dropped, and why")
	flags.StringArrayVar(&h.Next, "next", nil, "`text`: what comes next")
	fromFile(cmd, "did", "decided", "rejected", "next")
	cmd.RunE = a.acting(func(s *service.Service, _ []string) error { return a.changed(s.Handoff(h, *o)) })
	return cmd
}
