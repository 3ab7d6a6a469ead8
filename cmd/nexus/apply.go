package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/batch"
)

func init() { register(changing, 3, (*app).apply) }

func (a *app) apply() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply",
		Short: "Make several changes as one transaction",
		Long: "Reads a JSON array of write, edit, mv and rm operations, whose keys are those commands' flags.\n" +
			"Either all of them happen or none does.",
		Example: `  [{"op": "write", "path": "wiki/concepts/bm25.md", "content": "…", "set": {"summary": "…"}},
   {"op": "edit", "page": "atlas", "append": "See [[bm25]]."},
   {"op": "mv", "page": "old", "path": "wiki/concepts/new.md"}, {"op": "rm", "page": "stub"}]`,
		Args: cobra.NoArgs,
	}
	var r batch.Request
	zonedFlags(cmd, &r.ZonedOptions)
	file := cmd.Flags().String("file", "", "read the array from a `file` instead of stdin")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, _ []string) error {
		text, err := readText(*file, note.MaxSourceBytes)
		if err != nil {
			return err
		}
		r.JSON = []byte(text)
		return a.changed(s.Apply(ctx, r))
	})
	return cmd
}
