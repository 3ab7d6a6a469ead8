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
		Short: "Print a file byte for byte, or one section",
		Long:  "Prints a file, or the section under a heading. Its rev goes to stderr, for --base.",
		Args:  cobra.ExactArgs(1),
	}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		return show(a, present.Page)(s.Read(ctx, page.ReadRequest{Page: args[0], AsText: a.json}))
	})
	return cmd
}
