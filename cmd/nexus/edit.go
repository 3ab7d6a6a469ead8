package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/change"
	"nexus/internal/service"
)

func (a *app) edit() *cobra.Command {
	cmd := &cobra.Command{Use: "edit PAGE", Short: "Change part of a page, and no other byte", Args: cobra.ExactArgs(1),
		Example: `  nexus edit atlas --replace "in May" --with "in June"
  nexus edit atlas --section Risks --append "- The index may not fit"
  nexus edit atlas --set status=blocked --add tags=search`}
	var e change.Edit
	o, flags := zonedFlags(cmd), cmd.Flags()
	flags.String("replace", "", "the exact `text` to replace; it must occur once")
	flags.String("with", "", "the new `text`, for --replace or --section")
	flags.BoolVar(&e.All, "all", false, "replace every occurrence")
	flags.String("append", "", "add `text` at the end of the page, or of --section")
	flags.StringVar(&e.Section, "section", "", "the `heading` to append under or to replace under")
	flags.StringArrayVar(&e.Set, "set", nil, "set a field, as `KEY=VALUE`")
	flags.StringArrayVar(&e.Unset, "unset", nil, "remove the field with this `key`")
	flags.StringArrayVar(&e.Add, "add", nil, "add to a list, as `KEY=VALUE`")
	flags.StringArrayVar(&e.Remove, "remove", nil, "remove from a list, as `KEY=VALUE`")
	flags.StringVar(&e.Base, "base", "", "refuse if the page is no longer at this `rev`")
	fromFile(cmd, "replace", "with", "append")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		e.Page, e.Replace, e.With, e.Append = args[0], given(cmd, "replace"), given(cmd, "with"), given(cmd, "append")
		return a.changed(s.Edit(e, *o))
	})
	return cmd
}
