package main

import (
	"cmp"
	"io"
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/door/demo"
	"nexus/internal/storage/disk"
)

func (a *app) demo() *cobra.Command {
	return &cobra.Command{Use: "demo [DIR]", Short: "Build a sample vault by running a team's week in it", Args: cobra.MaximumNArgs(1),
		Long: "Builds a sample vault in DIR, or in a new temporary folder, with real calls as four agents over five days.",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			dir := cmp.Or(args...)
			if dir == "" {
				if dir, err = os.MkdirTemp("", "nexus-demo-"); err != nil {
					return err
				}
			}
			s, err := a.at(disk.Native(dir))
			if err != nil {
				return err
			}
			var made struct {
				Vault string `json:"vault"`
			}
			if !a.json {
				_, err = demo.Run(s, program(), os.Stdout)
				return err
			} else if made.Vault, err = demo.Run(s, program(), io.Discard); err != nil {
				return err
			}
			return a.encode(made)
		}}
}
