package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/refactor"
)

func init() { register(changing, 4, (*app).mv) }

func (a *app) mv() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mv PAGE PATH",
		Short: "Move a page, attachment or folder, or rename a heading, and mend its links",
		Long: "Moves a page, an attachment or a folder, " +
			"and mends every link to it in the form in which it was written.\n" +
			"A folder moves whole, and what git ignored in it stays out of git.\n" +
			"When the owner moves one, the layout in SCHEMA.md and the agents' zones follow it.\n" +
			"With 'PAGE#Old' 'PAGE#New' it renames a heading, or a ^block.\n" +
			"It needs zones for both ends. Links in raw files, the log and owner-only files are not mended, " +
			"and the answer says so.",
		Args: cobra.ExactArgs(2),
	}
	var r refactor.MoveRequest
	zonedFlags(cmd, &r.ZonedOptions)
	baseFlag(cmd, &r.Base)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Page, r.To = args[0], args[1]
		return a.changed(s.Move(ctx, r))
	})
	return cmd
}
