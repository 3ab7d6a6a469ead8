package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/service"
)

func (a *app) lint() *cobra.Command {
	cmd := &cobra.Command{Use: "lint [PAGE…]", Short: "Check the vault",
		Long: "Checks the vault, or the named pages and folders. Exits 1 on an error, and with --strict on a warning.\n" +
			"--fix mends what has one right answer, within the caller's zones, as one entry."}
	o, limit := zonedFlags(cmd), limitFlag(cmd, 20, "findings of each rule")
	fix := cmd.Flags().Bool("fix", false, "mend what has one right answer")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too")
	cmd.RunE = a.reading(func(s *service.Service, args []string) (err error) {
		holdsWholeVault()
		var report service.Report
		if *fix {
			a.askName(s)
			report, err = s.Fix(args, *o)
		} else {
			report, err = s.Lint(args)
		}
		err = show(a, func(r service.Report) present.Text { return present.Report(r, limit()) })(report, err)
		if err == nil && (report.Count(fault.SeverityError) > 0 || *strict && len(report.Findings) > 0) {
			return errFound
		}
		return err
	})
	return cmd
}
