package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/service"
)

func init() {
	register(theDay, 4, (*app).tick)
	register(theDay, 5, (*app).schedule)
}

func (a *app) tick() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tick",
		Short: "Run the briefing or the closeout, if one is due",
		Long: "Runs what is due by the schedule in SCHEMA.md, once however often it is called, " +
			"and catches up after a sleep.",
		Args: cobra.NoArgs,
	}
	var r daynote.TickRequest
	whole := cmd.Flags().Bool("print", false, "print the notes that were written")
	plainFlag(cmd, &r.Plain)
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "say what is due, and change nothing")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		words := present.Tick
		if *whole || r.Plain {
			words = present.TickNotes
		}
		return show(a, words)(s.Tick(ctx, r))
	})
	return cmd
}

func (a *app) schedule() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule",
		Short: "Have the system run tick",
		Long: "The scheduler calls nexus tick every ten minutes. The times themselves are in SCHEMA.md.\n" +
			"A systemd timer stops at logout unless lingering is on: loginctl enable-linger.",
	}
	install, remove := (*service.Service).InstallSchedule, (*service.Service).RemoveSchedule
	return group(cmd,
		a.scheduler("print", "Show what install would set up", install, nil),
		a.scheduler("install", "Set it up for this user", install, present.ScheduleInstalled),
		a.scheduler("remove", "Take it back", remove, present.ScheduleRemoved),
	)
}

// scheduler returns a command that says done afterwards. With no done, it is always a dry run.
func (a *app) scheduler(
	use, short string, run method[schedule.Request, schedule.Setup], done func(schedule.Setup) present.Text,
) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	r := schedule.Request{Program: program(), DryRun: done == nil}
	cmd.Flags().StringVar(&r.Scheduler, "scheduler", "",
		"`name`: systemd, cron, launchd or schtasks (default: this system's)")
	if done != nil {
		cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "print the setup and change nothing")
	}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		words := done
		if r.DryRun {
			words = present.Setup
		}
		return show(a, words)(run(s, ctx, r))
	})
	return cmd
}
