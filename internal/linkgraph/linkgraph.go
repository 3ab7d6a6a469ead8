// Package linkgraph is the wiki as nodes and edges, and its export to other tools.
package linkgraph

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nexus/internal/fault"
	"nexus/internal/team"
	"nexus/vault"
)

// Graph has a node for each wiki page, and an edge for each pair that one link or more joins.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
	// Hubs are the most linked pages, best first. Orphans have no link to them.
	Hubs    []string `json:"hubs"`
	Orphans []string `json:"orphans"`
}

// Node is a page. In counts the notes of any kind that link to it, and Out the pages that it links to.
type Node struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Type  string `json:"type"`
	In    int    `json:"in"`
	Out   int    `json:"out"`
}

// Edge joins two paths.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
}

const hubCount = 10

// Of returns the graph of a snapshot.
func Of(snap *vault.Snapshot) Graph {
	g := Graph{Nodes: []Node{}, Edges: []Edge{}, Hubs: []string{}, Orphans: []string{}}
	at := map[*vault.File]int{}
	for page := range snap.Pages() {
		at[page] = len(g.Nodes)
		g.Nodes = append(g.Nodes, Node{Path: page.Path, Title: page.Title(), Type: page.Type(), In: snap.Backlinks(page)})
	}
	for page := range snap.Pages() {
		var last *vault.File
		for _, e := range snap.In(page) {
			if from, isPage := at[e.From]; isPage && e.From != last && e.Counts() {
				g.Edges, last = append(g.Edges, Edge{e.From.Path, page.Path}), e.From
				g.Nodes[from].Out++
			}
		}
		if g.Nodes[at[page]].In == 0 && !team.IsHandoffs(snap, page.Path) {
			g.Orphans = append(g.Orphans, page.Path)
		}
	}
	for _, hub := range snap.Hubs(hubCount) {
		g.Hubs = append(g.Hubs, hub.Path)
	}
	return g
}

// Node returns the node at a path.
func (g Graph) Node(path string) Node {
	i, _ := slices.BinarySearchFunc(g.Nodes, path, func(n Node, path string) int { return strings.Compare(n.Path, path) })
	return g.Nodes[i]
}

// Core returns the n most connected pages, with at most edges links among them.
func (g Graph) Core(n, edges int) Graph {
	nodes := slices.Clone(g.Nodes)
	slices.SortStableFunc(nodes, func(a, b Node) int { return 2*(b.In-a.In) + b.Out - a.Out })
	core, kept := Graph{Nodes: nodes[:min(n, len(nodes))]}, map[string]bool{}
	for _, node := range core.Nodes {
		kept[node.Path] = true
	}
	for _, e := range g.Edges {
		if kept[e.From] && kept[e.To] && len(core.Edges) < edges {
			core.Edges = append(core.Edges, e)
		}
	}
	return core
}

// DOT returns the graph for Graphviz.
func (g Graph) DOT() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	var out strings.Builder
	out.WriteString("digraph wiki {\n")
	for _, n := range g.Nodes {
		fmt.Fprintf(&out, "  \"%s\" [label=\"%s\"];\n", quote(n.Path), quote(n.Title))
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&out, "  \"%s\" -> \"%s\";\n", quote(e.From), quote(e.To))
	}
	return out.String() + "}\n"
}

// Mermaid returns the graph as a flowchart. Titles can hold no markup there.
func (g Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("graph LR\n")
	ids := map[string]int{}
	for i, n := range g.Nodes {
		ids[n.Path] = i
		fmt.Fprintf(&out, "  n%d[\"", i)
		for _, r := range fault.Clip(n.Title, 40) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune(" ,.-'…", r) {
				out.WriteRune(r)
			} else {
				fmt.Fprintf(&out, "#%d;", r)
			}
		}
		out.WriteString("\"]\n")
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&out, "  n%d --> n%d\n", ids[e.From], ids[e.To])
	}
	return out.String()
}
