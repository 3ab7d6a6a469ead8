package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/upkeep/ingest"
)

func init() { register(changing, 7, (*app).ingest) }

func (a *app) ingest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest FILE|DIR|URL|-",
		Short: "Take sources into raw/",
		Long: "Stores sources with their origin, and names the wiki pages closest to them. Any file that is not\n" +
			"plain text is stored byte for byte beside a note, which has the text of HTML, PDF, Word, PowerPoint,\n" +
			"Excel, OpenDocument and EPUB. The same content is stored once. In a folder, dot files and symlinks\n" +
			"are left out.",
		Args: cobra.MinimumNArgs(1),
	}
	r := ingest.Request{Stdin: os.Stdin}
	zonedFlags(cmd, &r.ZonedOptions)
	cmd.Flags().StringVar(&r.Name, "name", "", "what to call a single source")
	cmd.Flags().BoolVar(&r.Force, "force", false, "store an export of conversations as it is; import reads it")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Sources = args
		return show(a, present.Ingest)(s.Ingest(ctx, r))
	})
	return cmd
}
