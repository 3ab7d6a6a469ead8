package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team"
)

func (a *app) lesson() *cobra.Command {
	add := &cobra.Command{Use: "add TEXT", Short: "Record a correction, or what worked or failed",
		Long: "The same lesson again raises its count. With --wrong, lint and later writes warn wherever the phrase\nstands, in any case or inflection."}
	var l team.Lesson
	text, o := freeText(add), changeFlags(add)
	add.Flags().StringArrayVar(&l.Wrong, "wrong", nil, "a `phrase` that must not come back")
	add.Flags().StringVar(&l.For, "for", "", "show it only in this `agent`'s context")
	add.Flags().StringVar(&l.In, "in", "", "only for this `folder`")
	add.Flags().BoolVar(&l.Pinned, "pin", false, "never drop it from the context")
	add.RunE = a.acting(func(s *service.Service, args []string) (err error) {
		if l.Text, err = text(args); err != nil {
			return err
		}
		return show(a, present.Learned)(s.AddLesson(l, *o))
	})

	ls := &cobra.Command{Use: "ls", Short: "List the lessons", Args: cobra.NoArgs}
	agent, all := ls.Flags().String("for", "", "only those that concern this `agent`"), ls.Flags().Bool("all", false, "retired ones too")
	ls.RunE = a.reading(func(s *service.Service, _ []string) error { return show(a, present.Lessons)(s.Lessons(*agent, *all)) })

	retire := &cobra.Command{Use: "retire ID", Short: "End a lesson that no longer holds", Args: cobra.ExactArgs(1)}
	why := changeFlags(retire)
	retire.RunE = a.acting(func(s *service.Service, args []string) error {
		return show(a, present.Learned)(s.RetireLesson(args[0], *why))
	})
	return group("lesson", "Corrections that later work sees", "", add, ls, retire)
}
