package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/edit"
)

func init() { register(changing, 1, (*app).write) }

func (a *app) write() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "write PATH",
		Short: "Write a whole page from stdin or a file",
		Long: "Writes a whole page, and fills in the fields that a machine knows.\n" +
			"Replacing a page needs --base with the rev that read gave, or --force.",
		Args: cobra.ExactArgs(1),
	}
	var r edit.WriteRequest
	zonedFlags(cmd, &r.ZonedOptions)
	file := cmd.Flags().String("file", "", "read the page from a `file` instead of stdin")
	pairsFlag(cmd, &r.Set, "set", "set a field, as `KEY=VALUE`")
	cmd.Flags().StringVar(&r.Base, "base", "", "the `rev` that the new text was made from")
	cmd.Flags().BoolVar(&r.Force, "force", false, "replace the page unread")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) (err error) {
		if *file == "" && isTerminal(os.Stdin) {
			a.note("Type the page, then Ctrl-D (on Windows, Ctrl-Z and Enter).\n")
		}
		if r.Content, err = readText(*file, note.MaxBytes); err != nil {
			return err
		}
		r.Path = args[0]
		return a.changed(s.Write(ctx, r))
	})
	return cmd
}
