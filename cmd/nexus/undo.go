package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/service"
)

func (a *app) undo() *cobra.Command {
	cmd := &cobra.Command{Use: "undo ID", Short: "Reverse one entry, as a new entry", Args: cobra.ExactArgs(1),
		Long: "Reverses one entry of the log as a new one. It refuses where later work would be lost."}
	o := zonedFlags(cmd)
	cmd.RunE = a.acting(func(s *service.Service, args []string) error { return a.changed(s.Undo(args[0], *o)) })
	return cmd
}
