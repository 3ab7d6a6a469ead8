package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/service"
)

func (a *app) tick() *cobra.Command {
	cmd := &cobra.Command{Use: "tick", Short: "Run the briefing or the closeout, if one is due", Args: cobra.NoArgs,
		Long: "Runs what is due by the schedule in SCHEMA.md, once however often it is called, and catches up after a sleep."}
	whole := cmd.Flags().Bool("print", false, "print the notes that were written")
	dryRun := cmd.Flags().Bool("dry-run", false, "say what is due, and change nothing")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		return show(a, func(t service.Ticked) present.Text { return present.Ticked(t, *whole) })(s.Tick(*dryRun))
	})
	return cmd
}

func (a *app) schedule() *cobra.Command {
	action := func(name, short, done string) *cobra.Command {
		cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
		scheduler := cmd.Flags().String("scheduler", "", "`name`: systemd, cron, launchd or schtasks (default: this system's)")
		dryRun := new(true)
		if done != "" {
			dryRun = cmd.Flags().Bool("dry-run", false, "print the setup and change nothing")
		}
		cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
			if *dryRun {
				return show(a, present.Setup)(s.Schedule("print", *scheduler, program()))
			}
			return show(a, func(setup schedule.Setup) present.Text {
				return present.Text{Result: setup.Scheduler + done, Remarks: present.Findings(setup.Warnings)}
			})(s.Schedule(name, *scheduler, program()))
		})
		return cmd
	}
	return group("schedule", "Have the system run tick", "The scheduler calls nexus tick every ten minutes. The times themselves are in SCHEMA.md.\n"+
		"A systemd timer stops at logout unless lingering is on: loginctl enable-linger.",
		action("print", "Show what install would set up", ""),
		action("install", "Set it up for this user", " now runs nexus tick every ten minutes.\n"),
		action("remove", "Take it back", " no longer runs nexus tick for this vault.\n"))
}
