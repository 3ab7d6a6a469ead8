package main

import (
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/change"
	"nexus/internal/service"
	"nexus/internal/text/note"
)

func (a *app) write() *cobra.Command {
	cmd := &cobra.Command{Use: "write PATH", Short: "Write a whole page from stdin or a file", Args: cobra.ExactArgs(1),
		Long: "Writes a whole page, and fills in the fields that a machine knows.\n" +
			"Replacing a page needs --base with the rev that read gave, or --force."}
	var w change.Write
	o, flags := zonedFlags(cmd), cmd.Flags()
	file := flags.String("file", "", "read the page from a `file` instead of stdin")
	flags.StringArrayVar(&w.Set, "set", nil, "set a field, as `KEY=VALUE`")
	flags.StringVar(&w.Base, "base", "", "the `rev` that the new text was made from")
	flags.BoolVar(&w.Force, "force", false, "replace the page unread")
	cmd.RunE = a.acting(func(s *service.Service, args []string) (err error) {
		if *file == "" && isTerminal(os.Stdin) {
			a.note("Type the page, then Ctrl-D (on Windows, Ctrl-Z and Enter).\n")
		}
		if w.Content, err = readText(*file, note.MaxBytes); err != nil {
			return err
		}
		w.Path = args[0]
		return a.changed(s.Write(w, *o))
	})
	return cmd
}
