package main

import (
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) ingest() *cobra.Command {
	cmd := &cobra.Command{Use: "ingest FILE|DIR|URL|-", Short: "Take sources into raw/", Args: cobra.MinimumNArgs(1),
		Long: "Stores sources with their origin, and names the wiki pages closest to them. HTML, PDF and other files\n" +
			"are stored byte for byte beside a note with their text. The same content is stored once. In a folder,\ndot files and symlinks are left out."}
	o, name := zonedFlags(cmd), cmd.Flags().String("name", "", "what to call a single source")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		return show(a, present.Ingested)(s.Ingest(cmd.Context(), service.Ingest{Targets: args, Input: os.Stdin, Name: *name}, *o))
	})
	return cmd
}
