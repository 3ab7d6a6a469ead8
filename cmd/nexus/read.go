package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/reading/page"
	"nexus/internal/service"
)

func init() { register(reading, 3, (*app).read) }

func (a *app) read() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "read PAGE[#Heading]",
		Short: "Print a file byte for byte, one section, or some lines",
		Long:  "Prints a file, the section under a heading, or some lines. Its rev goes to stderr, for --base.",
		Args:  cobra.ExactArgs(1),
	}
	lines := cmd.Flags().String("lines", "", "a `range` such as 40-80, 40- or 40, as search counts them")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		r := page.ReadRequest{Page: args[0], Lines: page.Lines(*lines), AsText: a.json}
		return show(a, present.Page)(s.Read(ctx, r))
	})
	return cmd
}
