package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/upkeep/adopt"
)

func init() { register(starting, 1, (*app).initCommand) }

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Make a vault, or adopt the notes that are there",
		Long: "Makes a vault in DIR, or in this folder. Where there are notes already it works out their layout\n" +
			"and fields, and only appends to existing files. In a clone it sets up git to merge the log.",
		Args: cobra.MaximumNArgs(1),
	}
	r := adopt.Request{Program: program()}
	changeFlags(cmd, &r.Options)
	cmd.Flags().StringVar(&r.Timezone, "timezone", "", "a `zone` such as Europe/Moscow (default: this machine's)")
	cmd.Flags().StringVar(&r.Language, "language", "", "of generated notes: en (default) or ru")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := a.at(cmp.Or(append(args, a.namedVault(), ".")...))
		if err != nil {
			return err
		}
		return show(a, present.Init)(s.Init(cmd.Context(), r))
	}
	return cmd
}
