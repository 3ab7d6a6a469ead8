package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team/task"
)

func init() { register(theTeam, 4, (*app).task) }

func (a *app) task() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "task",
		Short: "Work handed between agents",
		Long: "A task is ready once it has an assignee, its time has come and the tasks before it are done.\n" +
			"A claim is a lease: it lapses unless heartbeats renew it, and the task is then free again.",
	}
	return group(cmd,
		a.taskAdd(), a.taskList(), a.taskEdit(), a.taskClaim(), a.taskHeartbeat(), a.taskDone(), a.taskCancel())
}

func termsFlags(cmd *cobra.Command, terms *task.Terms) {
	optionalFlag(cmd, &terms.For, "for", "the `agent` that should do it")
	optionalFlag(cmd, &terms.At, "at", "not before this `time`, such as 2026-03-02T09:00, tomorrow or 3d from now")
	after := cmd.Flags().StringSlice("after", nil, "not before the task with this `id` is done")
	beforeRun(cmd, func([]string) error {
		if cmd.Flag("after").Changed {
			terms.After = after
		}
		return nil
	})
}

func leaseFlag(cmd *cobra.Command, lease *time.Duration) {
	cmd.Flags().DurationVar(lease, "lease", task.DefaultLease, "how long the claim lasts from now")
}

func claimFlag(cmd *cobra.Command, token *string) {
	cmd.Flags().StringVar(token, "claim", "", "the `token` that the claim gave")
}

func (a *app) taskAdd() *cobra.Command {
	cmd := &cobra.Command{Use: "add TITLE", Short: "Add a task"}
	var r task.AddRequest
	sentence(cmd, 0, &r.Title)
	changeFlags(cmd, &r.Options)
	termsFlags(cmd, &r.Terms)
	cmd.Flags().StringVar(&r.Details, "details", "", "`text` that its claimer receives")
	fromFile(cmd, "details")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Task)(s.AddTask(ctx, r))
	})
	return cmd
}

func (a *app) taskList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List tasks",
		Long:  "Lists the open tasks. With --all or --json it lists finished ones too.",
		Args:  cobra.NoArgs,
	}
	var r task.ListRequest
	cmd.Flags().StringVar(&r.For, "for", "", "only this `agent`'s")
	cmd.Flags().BoolVar(&r.All, "all", false, "done and cancelled ones too")
	commaFlag(cmd, &r.Statuses, "status", "only those with this `status`")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		r.All = r.All || a.json
		return show(a, present.Tasks)(s.Tasks(ctx, r))
	})
	return cmd
}

func (a *app) taskEdit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit ID",
		Short: "Change who a task is for, when, or after what",
		Args:  cobra.ExactArgs(1),
	}
	var r task.EditRequest
	changeFlags(cmd, &r.Options)
	termsFlags(cmd, &r.Terms)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return show(a, present.Task)(s.EditTask(ctx, r))
	})
	return cmd
}

func (a *app) taskClaim() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "claim [ID]",
		Short: "Take a task, or your oldest ready one",
		Args:  cobra.MaximumNArgs(1),
	}
	var r task.ClaimRequest
	changeFlags(cmd, &r.Options)
	leaseFlag(cmd, &r.Lease)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = cmp.Or(args...)
		return show(a, present.Task)(s.ClaimTask(ctx, r))
	})
	return cmd
}

func (a *app) taskHeartbeat() *cobra.Command {
	cmd := &cobra.Command{Use: "heartbeat ID", Short: "Renew a claim", Args: cobra.ExactArgs(1)}
	var r task.HeartbeatRequest
	changeFlags(cmd, &r.Options)
	claimFlag(cmd, &r.Claim)
	leaseFlag(cmd, &r.Lease)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return show(a, present.Task)(s.Heartbeat(ctx, r))
	})
	return cmd
}

func (a *app) taskDone() *cobra.Command {
	cmd := &cobra.Command{Use: "done ID", Short: "Record a task's result", Args: cobra.ExactArgs(1)}
	var r task.FinishRequest
	changeFlags(cmd, &r.Options)
	claimFlag(cmd, &r.Claim)
	cmd.Flags().StringVar(&r.Summary, "summary", "", "`text`: what came of it (default: the message)")
	cmd.Flags().StringArrayVar(&r.Pages, "page", nil, "a `page` that it produced")
	fromFile(cmd, "summary")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return show(a, present.Task)(s.FinishTask(ctx, r))
	})
	return cmd
}

func (a *app) taskCancel() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel ID", Short: "End a task that is no longer wanted", Args: cobra.ExactArgs(1)}
	var r task.CancelRequest
	changeFlags(cmd, &r.Options)
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return show(a, present.Task)(s.CancelTask(ctx, r))
	})
	return cmd
}
