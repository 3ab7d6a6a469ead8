package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/service"
)

func init() { register(reading, 6, (*app).graph) }

var graphFormats = map[string]func(linkgraph.Graph) present.Text{
	"":        present.Graph,
	"dot":     func(g linkgraph.Graph) present.Text { return present.Verbatim(g.DOT()) },
	"mermaid": func(g linkgraph.Graph) present.Text { return present.Verbatim(g.Mermaid()) },
}

func (a *app) graph() *cobra.Command {
	cmd := &cobra.Command{Use: "graph", Short: "Show hubs and orphans, or export the link graph", Args: cobra.NoArgs}
	format := cmd.Flags().String("format", "", "export the graph as dot or mermaid")
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		words, known := graphFormats[*format]
		if !known {
			return fault.New(fault.Usage, "the format %q is neither dot nor mermaid", *format)
		}
		return show(a, words)(s.Graph(ctx, linkgraph.Request{}))
	})
	return cmd
}
