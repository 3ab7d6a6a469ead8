// Package linkgraph is the wiki as nodes and edges, and its export to other tools.
package linkgraph

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"

	"nexus/internal/model/notekind"
	"nexus/internal/text/note"
	"nexus/schema"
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

// Request asks for the graph.
type Request struct{}

// Graph returns that of a snapshot.
func (Request) Graph(snap *vault.Snapshot) (Graph, error) {
	g := among(snap, slices.Collect(snap.Pages()))
	g.Hubs, g.Orphans = paths(snap.Hubs(hubCount)), paths(Orphans(snap))
	return g, nil
}

func paths(files []*vault.File) []string {
	all := make([]string, len(files))
	for i, f := range files {
		all[i] = f.Path
	}
	return all
}

// Orphans returns the pages that nothing links to.
func Orphans(snap *vault.Snapshot) (orphans []*vault.File) {
	for page := range snap.Pages() {
		if snap.Backlinks(page) == 0 && !notekind.IsHandoffs(snap, page.Path) {
			orphans = append(orphans, page)
		}
	}
	return orphans
}

// among returns some pages with the edges between them, which come in the order of their targets' paths.
func among(snap *vault.Snapshot, pages []*vault.File) Graph {
	g := Graph{Nodes: make([]Node, len(pages)), Edges: []Edge{}}
	at := make(map[*vault.File]int, len(pages))
	for i, page := range pages {
		at[page] = i
		g.Nodes[i] = Node{Path: page.Path, Title: page.Title(), Type: page.Type(), In: snap.Backlinks(page)}
	}
	for _, page := range slices.SortedFunc(slices.Values(pages), func(a, b *vault.File) int { return strings.Compare(a.Path, b.Path) }) {
		var last *vault.File
		for _, e := range snap.In(page) {
			if from, isPage := at[e.From]; isPage && e.From != last && e.Counts() {
				g.Edges, last = append(g.Edges, Edge{e.From.Path, page.Path}), e.From
				g.Nodes[from].Out++
			}
		}
	}
	return g
}

// Node returns the node at a path.
func (g Graph) Node(path string) Node {
	i, _ := slices.BinarySearchFunc(g.Nodes, path, func(n Node, path string) int { return strings.Compare(n.Path, path) })
	return g.Nodes[i]
}

// Core returns the n most connected pages, with at most edges links among them. It does not build the whole graph.
func Core(snap *vault.Snapshot, n, edges int) Graph {
	type connected struct {
		page   *vault.File
		weight int
	}
	var best []connected
	for page := range snap.Pages() {
		weight := 2 * snap.Backlinks(page)
		if len(best) == n && weight+len(snap.Out(page)) <= best[n-1].weight {
			continue
		}
		weight += pagesLinkedFrom(snap, page)
		place := sort.Search(len(best), func(i int) bool { return best[i].weight < weight })
		best = slices.Insert(best, place, connected{page, weight})[:min(n, len(best)+1)]
	}
	pages := make([]*vault.File, len(best))
	for i, c := range best {
		pages[i] = c.page
	}
	core := among(snap, pages)
	core.Edges = core.Edges[:min(edges, len(core.Edges))]
	return core
}

func pagesLinkedFrom(snap *vault.Snapshot, page *vault.File) int {
	linked := map[*vault.File]bool{}
	for _, e := range snap.Out(page) {
		if e.Counts() && e.To.Place == schema.Wiki && !e.To.Ignored {
			linked[e.To] = true
		}
	}
	return len(linked)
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
		for _, r := range note.Clip(n.Title, 40) {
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
