// Command nexus keeps a Markdown vault in git for one person and several AI agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	_ "time/tzdata" // Windows has no time zone database

	"github.com/spf13/cobra"

	"nexus/internal/fault"
)

// version is set by the release build.
var version string

func main() { os.Exit(run(os.Args[1:])) }

// errFound ends a command that has printed what it found wrong.
var errFound = errors.New("found an error")

func run(args []string) int {
	boundHeap()
	a := newApp()
	root := a.root(args)
	root.SetArgs(dashesAsText(root, args))
	cmd, err := root.ExecuteContextC(context.Background())
	if err != nil && !a.started {
		a.json = a.json || slices.Contains(args, "--json")
		err = fault.New(fault.Usage, "%v", err).WithHint("See %s --help.", cmd.CommandPath())
	}
	if flushErr := a.out.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("cannot print the answer: %w", flushErr)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	}
	a.fail(err)
	_ = a.out.Flush() // the exit code still tells
	return fault.From(err).Code.Exit()
}

const exitCodes = `Exit codes:
  0  done                          5  invalid: breaks the schema or a limit
  1  lint or doctor found a fault  6  conflict: stale --base, exists, claimed
  2  usage: bad flags, no agent    7  busy: no lock in 30 s, merge in progress
  3  not_found                     8  failed: disk, git or network
  4  denied: outside the zones`

func (a *app) root(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "nexus",
		Short: "Shared memory for AI agents: a Markdown vault in git",
		Long: "Nexus keeps a Markdown vault in git for one person and several AI agents.\n" +
			"Start with nexus demo, or nexus init DIR.\n\n" + exitCodes,
		Version:       currentVersion(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetOut(a.out)
	flags := root.PersistentFlags()
	flags.StringVar(&a.vault, "vault", "", "the vault's `folder` (NEXUS_VAULT; else the nearest one upward)")
	flags.StringVar(&a.agent, "agent", "", "who acts, by `name` (NEXUS_AGENT); a person is owner")
	flags.StringVar(&a.project, "project", "", "the project worked on, by `name` (NEXUS_PROJECT)")
	flags.BoolVar(&a.json, "json", false, "answer in JSON")
	a.addCommands(root, args)
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}
