package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team"
)

func (a *app) task() *cobra.Command {
	return group("task", "Work handed between agents",
		"A task is ready once it has an assignee, its time has come and the tasks before it are done.\n"+
			"A claim is a lease: it lapses unless heartbeats renew it, and the task is then free again.",
		a.taskAdd(), a.taskList(), a.taskEdit(), a.taskClaim(), a.taskHeartbeat(), a.taskDone(), a.taskCancel())
}

func taskFlags(cmd *cobra.Command) func() team.TaskFields {
	cmd.Flags().String("for", "", "the `agent` that should do it")
	cmd.Flags().String("at", "", "not before this `time`, such as 2026-03-02T09:00")
	after := cmd.Flags().StringSlice("after", nil, "not before the task with this `id` is done")
	return func() team.TaskFields {
		fields := team.TaskFields{For: given(cmd, "for"), At: given(cmd, "at")}
		if cmd.Flag("after").Changed {
			fields.After = after
		}
		return fields
	}
}

func leaseFlag(cmd *cobra.Command) *time.Duration {
	return cmd.Flags().Duration("lease", team.DefaultLease, "how long the claim lasts from now")
}

func claimFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("claim", "", "the `token` that the claim gave")
}

func (a *app) tasked(t service.Tasked, err error) error { return show(a, present.Tasked)(t, err) }

func (a *app) taskAdd() *cobra.Command {
	cmd := &cobra.Command{Use: "add TITLE", Short: "Add a task"}
	text, o, fields := freeText(cmd), changeFlags(cmd), taskFlags(cmd)
	details := cmd.Flags().String("details", "", "`text` that its claimer receives")
	fromFile(cmd, "details")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		title, err := text(args)
		if err != nil {
			return err
		}
		return a.tasked(s.AddTask(title, *details, fields(), *o))
	})
	return cmd
}

func (a *app) taskList() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List tasks", Args: cobra.NoArgs,
		Long: "Lists the open tasks. With --all or --json it lists finished ones too."}
	agent, all := cmd.Flags().String("for", "", "only this `agent`'s"), cmd.Flags().Bool("all", false, "done and cancelled ones too")
	statuses := cmd.Flags().StringSlice("status", nil, "only those with this `status`")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		if len(*statuses) == 0 && !*all && !a.json {
			*statuses = team.OpenStatuses
		}
		return show(a, present.Tasks)(s.Tasks(*agent, *statuses))
	})
	return cmd
}

func (a *app) taskEdit() *cobra.Command {
	cmd := &cobra.Command{Use: "edit ID", Short: "Change who a task is for, when, or after what", Args: cobra.ExactArgs(1)}
	o, fields := changeFlags(cmd), taskFlags(cmd)
	cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.tasked(s.EditTask(args[0], fields(), *o)) })
	return cmd
}

func (a *app) taskClaim() *cobra.Command {
	cmd := &cobra.Command{Use: "claim [ID]", Short: "Take a task, or your oldest ready one", Args: cobra.MaximumNArgs(1)}
	o, lease := changeFlags(cmd), leaseFlag(cmd)
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		return a.tasked(s.ClaimTask(cmp.Or(args...), *lease, *o))
	})
	return cmd
}

func (a *app) taskHeartbeat() *cobra.Command {
	cmd := &cobra.Command{Use: "heartbeat ID", Short: "Renew a claim", Args: cobra.ExactArgs(1)}
	o, claim, lease := changeFlags(cmd), claimFlag(cmd), leaseFlag(cmd)
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		return a.tasked(s.Heartbeat(args[0], *claim, *lease, *o))
	})
	return cmd
}

func (a *app) taskDone() *cobra.Command {
	cmd := &cobra.Command{Use: "done ID", Short: "Record a task's result", Args: cobra.ExactArgs(1)}
	o, claim := changeFlags(cmd), claimFlag(cmd)
	summary := cmd.Flags().String("summary", "", "`text`: what came of it (default: the message)")
	pages := cmd.Flags().StringArray("page", nil, "a `page` that it produced")
	fromFile(cmd, "summary")
	cmd.RunE = a.acting(func(s *service.Service, args []string) error {
		return a.tasked(s.FinishTask(args[0], *claim, *summary, *pages, *o))
	})
	return cmd
}

func (a *app) taskCancel() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel ID", Short: "End a task that is no longer wanted", Args: cobra.ExactArgs(1)}
	o := changeFlags(cmd)
	cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.tasked(s.CancelTask(args[0], *o)) })
	return cmd
}
