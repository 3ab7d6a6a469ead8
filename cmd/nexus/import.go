package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/memory/conversation"
	"nexus/internal/service"
)

func init() { register(changing, 7, (*app).importing) }

func (a *app) importing() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE|DIR|HOST",
		Short: "Take conversations into raw/",
		Long: "Reads a ChatGPT, Claude or Telegram export, a transcript, a folder of them, or the own store of\n" +
			oneOf(conversation.Hosts()) + ". Each conversation becomes a source, with its credentials\n" +
			"redacted. Run again, it adds only what is new. --project chooses among a host's conversations, and\n" +
			"names the project of an export's.",
		Args: cobra.ExactArgs(1),
	}
	var r conversation.Request
	changeFlags(cmd, &r.Options)
	cmd.Flag("dry-run").Usage = "list what would come in, and change nothing"
	cmd.Flags().StringVar(&r.Since, "since", "", "only those that went on after this `date`, time, or age such as 3d")
	cmd.Flags().BoolVar(&r.Memory, "memory", false, "also take the host's own memory, as records")
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		streams()
		r.Source = args[0]
		r.Project = strings.TrimSpace(a.project) // that of the folder or the environment chooses nothing
		return show(a, present.Import)(s.Import(ctx, r))
	})
	return cmd
}
