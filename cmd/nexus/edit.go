package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/service"
	"nexus/internal/upkeep/edit"
)

func init() { register(changing, 2, (*app).edit) }

func (a *app) edit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit PAGE",
		Short: "Change part of a page, and no other byte",
		Example: `  nexus edit atlas --replace "in May" --with "in June"
  nexus edit atlas --section Risks --append "- The index may not fit"
  nexus edit atlas --set status=blocked --add tags=search`,
		Args: cobra.ExactArgs(1),
	}
	var r edit.Request
	zonedFlags(cmd, &r.ZonedOptions)
	baseFlag(cmd, &r.Base)
	optionalFlag(cmd, &r.Replace, "replace", "the exact `text` to replace; it must occur once")
	optionalFlag(cmd, &r.With, "with", "the new `text`, for --replace or --section")
	cmd.Flags().BoolVar(&r.All, "all", false, "replace every occurrence")
	optionalFlag(cmd, &r.Append, "append", "add `text` at the end of the page, or of --section")
	cmd.Flags().StringVar(&r.Section, "section", "", "the `heading` to append under or to replace under")
	pairsFlag(cmd, &r.Set, "set", "set a field, as `KEY=VALUE`")
	pairsFlag(cmd, &r.Unset, "unset", "remove the field with this `key`")
	pairsFlag(cmd, &r.Add, "add", "add to a list, as `KEY=VALUE`")
	pairsFlag(cmd, &r.Remove, "remove", "remove from a list, as `KEY=VALUE`")
	fromFile(cmd, "replace", "with", "append")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.Page = args[0]
		return a.changed(s.Edit(ctx, r))
	})
	return cmd
}
