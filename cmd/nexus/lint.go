package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/reading/check"
	"nexus/internal/service"
)

func init() { register(reading, 8, (*app).lint) }

func (a *app) lint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [PAGE…]",
		Short: "Check the vault",
		Long: "Checks the vault, or the named pages and folders. Exits 1 on an error, " +
			"and with --strict on a warning.\n" +
			"--fix mends what has one right answer, within the caller's zones, as one entry.\n" +
			"--new leaves out what the vault had at its adoption, or when the owner last ran --accept.",
	}
	var r check.FixRequest
	zonedFlags(cmd, &r.ZonedOptions)
	limit := limitFlag(cmd, 20, "findings of each rule")
	fix := cmd.Flags().Bool("fix", false, "mend what has one right answer")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&r.New, "new", false, "only the findings that have not been accepted")
	accept := cmd.Flags().Bool("accept", false, "accept the findings of today, as the owner")
	cmd.MarkFlagsMutuallyExclusive("accept", "fix")
	cmd.MarkFlagsMutuallyExclusive("accept", "propose")
	verdict := func(report check.Report) error {
		if report.Count(fault.SeverityError) > 0 || *strict && len(report.Findings) > 0 {
			return errFound
		}
		return nil
	}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, args []string) error {
		holdsWholeVault()
		r.Pages = args
		words := present.Limit(limit())
		if *accept {
			a.askName(s)
			return a.changed(s.AcceptFindings(ctx, check.AcceptRequest{Request: r.Request, Options: r.Options}))
		}
		if !*fix {
			report, err := s.Lint(ctx, r.Request)
			return cmp.Or(show(a, words.Report)(report, err), verdict(report))
		}
		a.askName(s)
		fixed, err := s.Fix(ctx, r)
		return cmp.Or(show(a, words.Fix)(fixed, err), verdict(fixed.Report))
	})
	return cmd
}
