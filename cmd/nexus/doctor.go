package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/doctor"
	"nexus/internal/service"
)

func init() { register(starting, 5, (*app).doctor) }

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the vault, its schedule and its hosts work",
		Args:  cobra.NoArgs,
	}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		report := doctor.Run(ctx, s)
		err := show(a, doctor.Report.Text)(report, nil)
		if err == nil && report.Failed() {
			return errFound
		}
		return err
	})
	return cmd
}
