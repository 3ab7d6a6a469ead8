package main

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/door/demo"
	"nexus/internal/storage/disk"
)

func init() { register(starting, 2, (*app).demo) }

func (a *app) demo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Build a sample vault by running a team's week in it",
		Long: "Builds a sample vault in DIR, or in a new temporary folder, " +
			"with real calls as four agents over five days.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runDemo(cmd.Context(), cmp.Or(args...)) },
	}
}

func (a *app) runDemo(ctx context.Context, dir string) (err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "nexus-demo-"); err != nil {
			return err
		}
	}
	s, err := a.at(disk.FromTyped(dir))
	if err != nil {
		return err
	}
	if !a.json {
		_, err = demo.Run(ctx, s, program(), os.Stdout)
		return err
	}
	var made struct {
		Vault string `json:"vault"`
	}
	if made.Vault, err = demo.Run(ctx, s, program(), io.Discard); err != nil {
		return err
	}
	return a.encode(made)
}
