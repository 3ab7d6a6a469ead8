package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/service"
)

func init() { register(reading, 1, (*app).context) }

func (a *app) context() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "context [TOPIC]",
		Short: "Print what this agent must know before it starts",
		Long: "Prints the agent's zones, rules, lessons, last hand-off, messages and objectives, " +
			"and for a TOPIC the best\n" +
			"passages. It drops the least important lines first, and never a pinned lesson.",
	}
	var r agentcontext.Request
	sentence(cmd, 0, &r.Topic)
	cmd.Flags().IntVar(&r.MaxTokens, "max-tokens", agentcontext.DefaultTokens, "the budget")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Context)(s.Context(ctx, r))
	})
	return cmd
}
