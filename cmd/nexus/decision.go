package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) decision() *cobra.Command {
	object := &cobra.Command{Use: "object PAGE REASON", Short: "Object to a decision", Args: cobra.MinimumNArgs(1)}
	text, o := freeText(object), changeFlags(object)
	object.RunE = a.acting(func(s *service.Service, args []string) error {
		reason, err := text(args[1:])
		if err != nil {
			return err
		}
		return show(a, present.Objected)(s.Object(args[0], reason, *o))
	})

	resolve := &cobra.Command{Use: "resolve PAGE [ID]", Short: "End your objections, or as the owner anyone's", Args: cobra.RangeArgs(1, 2)}
	why := changeFlags(resolve)
	resolve.RunE = a.acting(func(s *service.Service, args []string) error {
		return a.changed(s.Resolve(args[0], cmp.Or(args[1:]...), *why))
	})

	accept := &cobra.Command{Use: "accept PAGE", Short: "Mark a decision as accepted", Args: cobra.ExactArgs(1)}
	how := changeFlags(accept)
	accept.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(s.AcceptDecision(args[0], *how)) })
	return group("decision", "Objections that cannot be papered over",
		"While an objection is open, no verb can accept or remove the decision's page.", object, resolve, accept)
}
