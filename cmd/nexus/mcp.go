package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"nexus/internal/door/mcp"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/service"
)

func init() { register(doors, 1, (*app).mcp) }

func (a *app) mcp() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve MCP on stdin and stdout, as one agent", Args: cobra.NoArgs}
	name := cmd.Flags().String("client", "", "answer as this `host` needs; connect passes it where that matters")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		if s.Agent == "" {
			return fault.New(fault.Usage, "the server needs its agent's name").WithHint("Pass --agent NAME.")
		}
		// With a broken SCHEMA.md it still starts, so that each call can say what is wrong.
		if err := s.Admit(ctx); err != nil && !fault.Is(err, fault.Invalid) {
			return err
		}
		client, err := host.ClientOf(*name)
		if err != nil {
			return err
		}
		s.Door = service.LocalMCP
		s.Progress = nil
		return mcp.Serve(ctx, mcp.New(ctx, s, currentVersion(), client), os.Stdin, os.Stdout)
	})
	return cmd
}
