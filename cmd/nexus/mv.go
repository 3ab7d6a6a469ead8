package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/service"
)

func (a *app) mv() *cobra.Command {
	cmd := &cobra.Command{Use: "mv PAGE PATH", Short: "Move a page, attachment or folder, and mend its links", Args: cobra.ExactArgs(2),
		Long: "Moves a page, an attachment or a folder, and mends every link to it in the form in which it was written.\n" +
			"A folder moves whole, and what git ignored in it stays out of git.\n" +
			"It needs zones for both ends. Raw files, the log and owner-only files are not mended, and the answer says so."}
	o, base := zonedFlags(cmd), cmd.Flags().String("base", "", "refuse if the page is no longer at this `rev`")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(s.Move(args[0], args[1], *base, *o)) })
	return cmd
}
