// Package linkgraph is the wiki as nodes and edges, and its export to other tools.
package linkgraph

import (
	"slices"
	"sort"
	"strings"

	"nexus/internal/model/notekind"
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
	g.Hubs = paths(snap.Hubs(hubCount))
	g.Orphans = paths(Orphans(snap))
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
	nodeOf := make(map[*vault.File]*Node, len(pages))
	for i, page := range pages {
		g.Nodes[i] = Node{Path: page.Path, Title: page.Title(), Type: page.Type(), In: snap.Backlinks(page)}
		nodeOf[page] = &g.Nodes[i]
	}
	for _, page := range slices.SortedFunc(slices.Values(pages), byPath) {
		var lastFrom *vault.File // the links from one file come together
		for _, e := range snap.In(page) {
			from := nodeOf[e.From]
			if from == nil || e.From == lastFrom || !e.Counts() {
				continue
			}
			g.Edges = append(g.Edges, Edge{From: from.Path, To: page.Path})
			from.Out++
			lastFrom = e.From
		}
	}
	return g
}

func byPath(a, b *vault.File) int { return strings.Compare(a.Path, b.Path) }

// Node returns the node of a page of the whole graph, whose nodes are sorted by path.
func (g Graph) Node(path string) Node {
	i := sort.Search(len(g.Nodes), func(i int) bool { return g.Nodes[i].Path >= path })
	return g.Nodes[i]
}

// Core returns the most connected pages, with some of the links among them. It does not build the whole graph.
func Core(snap *vault.Snapshot, maxPages, maxEdges int) Graph {
	core := among(snap, mostConnected(snap, maxPages))
	core.Edges = core.Edges[:min(maxEdges, len(core.Edges))]
	return core
}

// mostConnected returns n pages, best first. A link to a page weighs twice as much as one from it.
func mostConnected(snap *vault.Snapshot, n int) []*vault.File {
	type weighed struct {
		page   *vault.File
		weight int
	}
	var best []weighed
	for page := range snap.Pages() {
		weightIn := 2 * snap.Backlinks(page)
		atMost := weightIn + len(snap.Out(page))
		if len(best) == n && atMost <= best[n-1].weight {
			continue
		}
		weight := weightIn + pagesLinkedFrom(snap, page)
		place := sort.Search(len(best), func(i int) bool { return best[i].weight < weight })
		best = slices.Insert(best, place, weighed{page, weight})
		best = best[:min(n, len(best))]
	}
	pages := make([]*vault.File, len(best))
	for i, w := range best {
		pages[i] = w.page
	}
	return pages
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
