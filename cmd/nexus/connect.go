package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/hosts"
	"nexus/internal/service"
)

func (a *app) connect() *cobra.Command {
	return a.connection(true, &cobra.Command{Use: "connect HOST", Short: "Plug in claude-code, codex, hermes or antigravity",
		Long: "Writes the host's MCP entry, hooks, instructions and skill into the vault, or with --dir into a code\n" +
			"repository. --agent names who the host acts as (default: the host's name), and --project on what."})
}

func (a *app) disconnect() *cobra.Command {
	return a.connection(false, &cobra.Command{Use: "disconnect HOST", Short: "Take back what connect wrote"})
}

func (a *app) connection(on bool, cmd *cobra.Command) *cobra.Command {
	r := hosts.Request{Program: program()}
	cmd.Args, cmd.ValidArgs = cobra.ExactArgs(1), hosts.Names
	cmd.Flags().StringVar(&r.Dir, "dir", "", "the code repository's `folder` (default: the vault)")
	cmd.Flags().BoolVar(&r.Home, "home", false, "also edit Hermes's config.yaml in the home folder")
	cmd.Flags().StringVar(&r.Profile, "profile", "", "edit this Hermes `profile`'s config.yaml; it is the agent unless one is named")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "print the diff and change nothing")
	cmd.RunE = a.reading(func(s *service.Service, args []string) error {
		// NEXUS_AGENT says who is at this terminal, which is not who the host should be.
		r.Host, s.Agent = args[0], strings.ToLower(a.agent)
		return show(a, func(o hosts.Outcome) present.Text {
			text := o.Diff
			if !r.DryRun && len(o.Files) > 0 {
				text = "changed " + strings.Join(o.Files, "\nchanged ") + "\n"
			}
			return present.Text{Result: cmp.Or(text, "Nothing changed.\n") + strings.Join(append(o.Notes, ""), "\n")}
		})(hosts.Connect(s, r, on))
	})
	return cmd
}
