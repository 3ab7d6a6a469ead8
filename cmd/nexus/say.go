package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/service"
)

func (a *app) say() *cobra.Command {
	cmd := &cobra.Command{Use: "say TEXT", Short: "Tell the team, or one agent, something through the log"}
	text, o, to := freeText(cmd), changeFlags(cmd), cmd.Flags().String("for", "", "the `agent` that should hear it")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		said, err := text(args)
		if err != nil {
			return err
		}
		return a.changed(s.Say(said, *to, *o))
	})
	return cmd
}
