package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
)

func (a *app) context() *cobra.Command {
	cmd := &cobra.Command{Use: "context [TOPIC]", Short: "Print what this agent must know before it starts",
		Long: "Prints the agent's zones, rules, lessons, last hand-off, messages and objectives, and for a TOPIC the best\n" +
			"passages. It drops the least important lines first, and never a pinned lesson."}
	text, budget := freeText(cmd), cmd.Flags().Int("max-tokens", agentcontext.DefaultTokens, "the budget")
	cmd.RunE = a.reading(func(s *service.Service, args []string) error {
		topic, err := text(args)
		if err != nil {
			return err
		}
		return show(a, present.Context)(s.Context(topic, *budget))
	})
	return cmd
}
