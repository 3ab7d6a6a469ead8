package linkgraph

import (
	"fmt"
	"strings"
	"unicode"

	"nexus/internal/text/note"
)

// DOT returns the graph for Graphviz.
func (g Graph) DOT() string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	var out strings.Builder
	out.WriteString("digraph wiki {\n")
	for _, n := range g.Nodes {
		fmt.Fprintf(&out, "  \"%s\" [label=\"%s\"];\n", escape(n.Path), escape(n.Title))
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&out, "  \"%s\" -> \"%s\";\n", escape(e.From), escape(e.To))
	}
	out.WriteString("}\n")
	return out.String()
}

// Mermaid returns the graph as a flowchart.
func (g Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("graph LR\n")
	ids := map[string]int{}
	for i, n := range g.Nodes {
		ids[n.Path] = i
		fmt.Fprintf(&out, "  n%d[\"%s\"]\n", i, mermaidLabel(n.Title))
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&out, "  n%d --> n%d\n", ids[e.From], ids[e.To])
	}
	return out.String()
}

// mermaidLabel writes whatever could be markup as an entity.
func mermaidLabel(title string) string {
	var label strings.Builder
	for _, r := range note.Clip(title, 40) {
		isPlain := unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune(" ,.-'…", r)
		if isPlain {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
