package main

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"nexus/internal/door/mcp"
	"nexus/internal/fault"
	"nexus/internal/service"
)

func (a *app) mcp() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve MCP on stdin and stdout, as one agent", Args: cobra.NoArgs}
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		if s.Agent == "" {
			return fault.New(fault.Usage, "the server needs its agent's name").WithHint("Pass --agent NAME.")
		}
		// With a broken SCHEMA.md it still starts, so that each call can say what is wrong.
		if err := s.Known(s.Agent); err != nil && !fault.Is(err, fault.Invalid) {
			return err
		}
		s.Door, s.Progress = service.LocalMCP, nil
		if err := mcp.New(s, currentVersion()).Run(cmd.Context(), &sdk.StdioTransport{}); err != nil && !strings.HasSuffix(err.Error(), "EOF") {
			return err
		}
		return nil
	})
	return cmd
}
