package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) links() *cobra.Command {
	return &cobra.Command{
		Use:   "links PAGE",
		Short: "Show a page's links out and in, and its sources",
		Long:  "Shows a page's links out and in, and its sources with their time and origin. For a source, shows who cites it.",
		Args:  cobra.ExactArgs(1),
		RunE:  a.reading(func(s *service.Service, args []string) error { return show(a, present.Links)(s.Links(args[0])) }),
	}
}
