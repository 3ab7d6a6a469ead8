package main

import (
	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/reading/linkgraph"
	"nexus/internal/service"
)

func (a *app) graph() *cobra.Command {
	cmd := &cobra.Command{Use: "graph", Short: "Show hubs and orphans, or export the link graph", Args: cobra.NoArgs}
	format := cmd.Flags().String("format", "", "export the graph as dot or mermaid")
	cmd.RunE = a.reading(func(s *service.Service, _ []string) error {
		text, known := map[string]func(linkgraph.Graph) string{"": present.Graph, "dot": linkgraph.Graph.DOT, "mermaid": linkgraph.Graph.Mermaid}[*format]
		if !known {
			return fault.New(fault.Usage, "the format %q is neither dot nor mermaid", *format)
		}
		return show(a, func(g linkgraph.Graph) present.Text { return present.Text{Result: text(g)} })(s.Graph())
	})
	return cmd
}
