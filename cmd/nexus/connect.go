package main

import (
	"cmp"
	"context"
	"os"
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
	cmd := &cobra.Command{
		Use:   "connect HOST",
		Short: "Plug in " + oneOf(host.Names()),
		Long: "Writes the host's MCP entry, hooks, instructions and skill into the vault, or with --dir into a code\n" +
			"repository, and says what it granted. --agent names who the host acts as (default: the host's name),\n" +
			"and --project on what. Run it again to upgrade a connection; a flag that is left out stays as it was.",
	}
	r := a.connection((*service.Service).Connect, cmd)
	optionalSwitch(cmd, &r.NoRecall, "no-recall", "add nothing to prompts; this lasts until --no-recall=false")
	optionalSwitch(cmd, &r.KeepSandbox, "keep-sandbox",
		"do not open the vault to Codex's shell; this lasts until --keep-sandbox=false")
	optionalSwitch(cmd, &r.Capture, "capture", "import each conversation as it ends; this lasts until --capture=false")
	prints := cmd.Flags().Bool("print", false, "only print an MCP entry, for any client; HOST may be left out")
	needsHost, connects := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *prints && len(args) == 0 {
			return nil
		}
		return needsHost(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *prints {
			return a.inVault(a.printEntry)(cmd, args)
		}
		return connects(cmd, args)
	}
	return cmd
}

func (a *app) printEntry(ctx context.Context, s *service.Service, args []string) error {
	r := connect.EntryRequest{Client: cmp.Or(args...), Agent: a.agent, Program: program()}
	return show(a, present.ServerEntry)(s.ServerEntry(ctx, r))
}

func (a *app) disconnect() *cobra.Command {
	cmd := &cobra.Command{Use: "disconnect HOST", Short: "Take back what connect wrote"}
	a.connection((*service.Service).Disconnect, cmd)
	return cmd
}

// connection has a command run a verb, and returns the request that its flags fill.
func (a *app) connection(run method[connect.Request, connect.Outcome], cmd *cobra.Command) *connect.Request {
	cmd.Args, cmd.ValidArgs = cobra.ExactArgs(1), host.Names()
	r := connect.Request{Program: program()}
	cmd.Flags().StringVar(&r.Dir, "dir", "", "the code repository's `folder` (default: the vault)")
	cmd.Flags().BoolVar(&r.Home, "home", false, "also edit the Hermes profile that is in use, in the home folder")
	cmd.Flags().StringVar(&r.Profile, "profile", "",
		"edit this Hermes `profile`; it is the agent unless one is named")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "print the diff and change nothing")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		r.Host = args[0]
		r.Agent = a.agent // NEXUS_AGENT says who is at this terminal, which is not who the host should be
		r.By = service.CallerNamed(os.Getenv("NEXUS_AGENT"), "").Agent
		return show(a, present.Connection)(run(s, ctx, r))
	})
	return &r
}

// oneOf writes "a, b or c".
func oneOf(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
