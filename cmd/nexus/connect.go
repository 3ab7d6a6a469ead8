package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/host"
	"nexus/internal/service"
	"nexus/internal/upkeep/connect"
)

func init() {
	register(starting, 3, (*app).connect)
	register(starting, 4, (*app).disconnect)
}

func (a *app) connect() *cobra.Command {
	return a.connection((*service.Service).Connect, &cobra.Command{
		Use:   "connect HOST",
		Short: "Plug in " + oneOf(host.Names()),
		Long: "Writes the host's MCP entry, hooks, instructions and skill into the vault, or with --dir into a code\n" +
			"repository. --agent names who the host acts as (default: the host's name), and --project on what.",
	})
}

func (a *app) disconnect() *cobra.Command {
	cmd := &cobra.Command{Use: "disconnect HOST", Short: "Take back what connect wrote"}
	return a.connection((*service.Service).Disconnect, cmd)
}

func (a *app) connection(run method[connect.Request, connect.Outcome], cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.ValidArgs = cobra.ExactArgs(1), host.Names()
	r := connect.Request{Program: program()}
	cmd.Flags().StringVar(&r.Dir, "dir", "", "the code repository's `folder` (default: the vault)")
	cmd.Flags().BoolVar(&r.Home, "home", false, "also edit Hermes's config.yaml in the home folder")
	cmd.Flags().StringVar(&r.Profile, "profile", "",
		"edit this Hermes `profile`'s config.yaml; it is the agent unless one is named")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "print the diff and change nothing")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		r.Host = args[0]
		r.Agent = a.agent // NEXUS_AGENT says who is at this terminal, which is not who the host should be
		return show(a, present.Connection)(run(s, ctx, r))
	})
	return cmd
}

// oneOf writes "a, b or c".
func oneOf(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
