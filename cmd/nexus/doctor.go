package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/doctor"
	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Check that the vault, its schedule and its hosts work", Args: cobra.NoArgs}
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		report := doctor.Run(cmd.Context(), s)
		err := show(a, func(r doctor.Report) present.Text { return present.Text{Result: r.String()} })(report, nil)
		if err == nil && report.Failed() {
			return errFound
		}
		return err
	})
	return cmd
}
