package main

import (
	"github.com/spf13/cobra"

	policy "nexus/agents-policy"
	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) agents() *cobra.Command {
	ls := &cobra.Command{Use: "ls", Short: "List the agents and their zones", Args: cobra.NoArgs,
		RunE: a.reading(func(s *service.Service, _ []string) error { return show(a, present.Agents)(s.Agents()) })}

	add := &cobra.Command{Use: "add NAME", Short: "Add an agent", Args: cobra.ExactArgs(1)}
	var agent policy.Policy
	o := zonedFlags(add)
	add.Flags().StringVar(&agent.Role, "role", "", "`text`: what it is for")
	add.Flags().StringArrayVar(&agent.Write, "write", nil, "a `glob` where it may create, change, move and delete")
	add.Flags().StringArrayVar(&agent.Add, "add", nil, "a `glob` where it may create and append")
	add.Flags().StringArrayVar(&agent.Deny, "deny", nil, "a `glob` that wins over both")
	add.RunE = a.acting(func(s *service.Service, args []string) error {
		agent.Name = args[0]
		return a.changed(s.AddAgent(agent, *o))
	})

	set := func(use, short, status string) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
		o, successor := changeFlags(cmd), new("")
		if status == policy.Retired {
			successor = cmd.Flags().String("successor", "", "the `agent` that takes over its work")
		}
		cmd.RunE = a.acting(func(s *service.Service, args []string) error {
			return a.changed(s.SetAgentStatus(args[0], status, *successor, *o))
		})
		return cmd
	}
	return group("agent", "The team", "Only the owner changes the team.", ls, add,
		set("pause NAME", "Refuse an agent's writes, and its helpers'", policy.Paused),
		set("resume NAME", "Let an agent write again", policy.Active),
		set("retire NAME", "Retire an agent; lint then flags what still routes to it", policy.Retired))
}
