package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/memory/record"
	"nexus/internal/service"
)

func init() {
	register(theMemory, 1, (*app).remember)
	register(theMemory, 2, (*app).recall)
	register(theMemory, 3, (*app).forget)
}

func (a *app) remember() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Record one decision, dead end, fact or next step",
		Long: "Records one thing at the moment it is settled. The answer names up to three standing records that\n" +
			"look like the same subject, and the command that would end each.",
	}
	var r record.RememberRequest
	sentence(cmd, 0, &r.Text)
	changeFlags(cmd, &r.Options)
	cmd.Flags().StringVar(&r.As, "as", "", "its `kind`: decided, rejected, fact or next (default: fact)")
	textsFlag(cmd, &r.Replaces, "replaces", "the `id` of a record that it ends")
	cmd.Flags().BoolVar(&r.Pin, "pin", false, "keep it ahead of all others in the context")
	cmd.Flags().StringVar(&r.Until, "until", "", "the last `day` on which it holds, such as 2026-03-02 or 2w")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Remembered)(s.Remember(ctx, r))
	})
	return cmd
}

func (a *app) recall() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recall [QUESTION]",
		Short: "Print the few standing records that answer a question",
		Long: "Answers in about 400 tokens, from your project's records and those outside any.\n" +
			"Records on one subject stand together, newest first. With no question it lists the pinned\n" +
			"and the newest; with an id, that record's history.",
	}
	var r record.RecallRequest
	sentence(cmd, 0, &r.Question)
	cmd.Flags().BoolVar(&r.All, "all", false, "ended records too: what replaced what, and why")
	cmd.Flags().StringVar(&r.AsOf, "as-of", "", "what stood at the end of a `day`, such as 2026-03-02 or 2w")
	cmd.Flags().BoolVar(&r.Words, "words", false, "go by the words alone, though a model is installed")
	limit := limitFlag(cmd, 0, "records, whatever they cost")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		if cmd.Flag("limit").Changed {
			r.Limit = new(limit())
		}
		return show(a, present.Recalled)(s.Recall(ctx, r))
	})
	return cmd
}

func (a *app) forget() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget ID",
		Short: "End a record that no longer holds, or a step that is done",
		Long:  "Nothing is deleted: recall --all still shows the record, with the message as the reason for its end.",
		Args:  cobra.ExactArgs(1),
	}
	var r record.ForgetRequest
	changeFlags(cmd, &r.Options)
	cmd.Flags().StringVar(&r.ReplacedBy, "replaced-by", "", "the `id` of the record that takes its place")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		r.ID = args[0]
		return show(a, present.Plain[service.Forgotten])(s.Forget(ctx, r))
	})
	return cmd
}
