package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/rename"
)

func init() { register(changing, 5, (*app).rename) }

func (a *app) rename() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rename",
		Short: "Give a tag, a field or an agent another name",
		Long: "Changes a name wherever it stands, SCHEMA.md included, as one entry. Each file must be within\n" +
			"the zones. Sources stay as they are, and so does each page's updated field.",
	}
	return group(cmd,
		a.renaming(rename.Tag, "Rename a tag and those nested under it, or join it with another"),
		a.renaming(rename.Field, "Rename a field in notes, templates and bases"),
		a.renaming(rename.Agent, "Rename an agent in its policy, its tasks and the fields that name it"),
	)
}

func (a *app) renaming(kind rename.Kind, short string) *cobra.Command {
	cmd := &cobra.Command{Use: string(kind) + " OLD NEW", Short: short, Args: cobra.ExactArgs(2)}
	r := rename.Request{Kind: kind}
	zonedFlags(cmd, &r.ZonedOptions)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Old, r.New = args[0], args[1]
		return a.changed(s.Rename(ctx, r))
	})
	return cmd
}
