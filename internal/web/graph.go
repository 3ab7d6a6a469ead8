package web

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/layout"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/spatial/r2"

	"nexus/internal/linkgraph"
	"nexus/internal/team"
)

type point struct {
	linkgraph.Node
	X      float32 `json:"x"`
	Y      float32 `json:"y"`
	Hub    bool    `json:"hub,omitempty"`
	Orphan bool    `json:"orphan,omitempty"`
}

// drawing is the graph with a place in the unit circle for each page. Edges are pairs of indexes.
type drawing struct {
	Nodes []point  `json:"nodes"`
	Edges [][2]int `json:"edges"`
}

// layouts keeps the last layout, which holds until the links change.
type layouts struct {
	sync.Mutex
	key    string
	places []r2.Vec
}

type graphView struct {
	Pages, Links, Lonely int
	Hubs, Orphans        []linkgraph.Node
}

func (srv *Server) graph(r *request) error {
	g := linkgraph.Of(r.snap)
	v := graphView{Pages: len(g.Nodes), Links: len(g.Edges), Lonely: len(g.Orphans)}
	for _, hub := range g.Hubs {
		v.Hubs = append(v.Hubs, g.Node(hub))
	}
	for _, orphan := range g.Orphans[:min(len(g.Orphans), 30)] {
		v.Orphans = append(v.Orphans, g.Node(orphan))
	}
	return show(r, http.StatusOK, "graph", r.lang.Say("Graph", "Граф"), v)
}

func (srv *Server) graphJSON(r *request) error {
	g := linkgraph.Of(r.snap)
	d, at := drawing{Nodes: make([]point, len(g.Nodes)), Edges: make([][2]int, len(g.Edges))}, map[string]int{}
	for i, node := range g.Nodes {
		d.Nodes[i].Node, at[node.Path] = node, i
	}
	for i, edge := range g.Edges {
		d.Edges[i] = [2]int{at[edge.From], at[edge.To]}
	}
	for _, hub := range g.Hubs[:min(len(g.Hubs), 2+len(g.Nodes)/8)] {
		d.Nodes[at[hub]].Hub = true
	}
	for _, orphan := range g.Orphans {
		d.Nodes[at[orphan]].Orphan = true
	}
	srv.layout.Lock()
	if key := team.Digest(fmt.Sprint(len(d.Nodes), d.Edges)); key != srv.layout.key {
		srv.layout.key, srv.layout.places = key, arrange(len(d.Nodes), d.Edges)
	}
	for i, place := range srv.layout.places {
		d.Nodes[i].X, d.Nodes[i].Y = float32(place.X), float32(place.Y)
	}
	srv.layout.Unlock()
	return sendJSON(r, d)
}

// coreSize bounds the pages that the force layout moves, whose cost grows faster than their number.
const coreSize = 800

// arrange lays out the best connected pages by force. Each other page goes near
// a neighbour, and pages with none go on the rim.
func arrange(n int, edges [][2]int) []r2.Vec {
	neighbours, order := make([][]int, n), make([]int, n)
	for _, e := range edges {
		if e[0] != e[1] {
			neighbours[e[0]], neighbours[e[1]] = append(neighbours[e[0]], e[1]), append(neighbours[e[1]], e[0])
		}
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(neighbours[b]) - len(neighbours[a]) })
	queue := slices.DeleteFunc(slices.Clone(order[:min(n, coreSize)]), func(i int) bool { return len(neighbours[i]) == 0 })
	places, placed := forceLayout(queue, neighbours), make([]bool, n)
	for _, i := range queue {
		placed[i] = true
	}
	random := rand.New(rand.NewPCG(1, 1))
	around := func(radius, turns float64) r2.Vec {
		sin, cos := math.Sincos(2 * math.Pi * turns)
		return r2.Vec{X: radius * cos, Y: radius * sin}
	}
	for next := 0; ; {
		for ; len(queue) > 0; queue = queue[1:] {
			for _, i := range neighbours[queue[0]] {
				if !placed[i] {
					anchor := leastConnected(neighbours, placed, i)
					places[i], placed[i], queue = r2.Add(places[anchor], around(0.015+0.05*random.Float64(), random.Float64())), true, append(queue, i)
				}
			}
		}
		for next < n && placed[order[next]] {
			next++
		}
		if next == n {
			return places
		}
		const goldenTurn = 0.381966
		i := order[next]
		places[i], placed[i], queue = around(0.94+0.06*random.Float64(), goldenTurn*float64(next)), true, []int{i}
	}
}

// leastConnected picks the placed neighbour that says most about where a page belongs, which is no hub.
func leastConnected(neighbours [][]int, placed []bool, i int) int {
	return slices.MinFunc(slices.DeleteFunc(slices.Clone(neighbours[i]), func(j int) bool { return !placed[j] }),
		func(a, b int) int { return len(neighbours[a]) - len(neighbours[b]) })
}

func forceLayout(core []int, neighbours [][]int) []r2.Vec {
	g, places := simple.NewWeightedUndirectedGraph(0, 0), make([]r2.Vec, len(neighbours))
	for _, i := range core {
		g.AddNode(simple.Node(i))
	}
	for _, i := range core {
		for _, j := range neighbours[i] {
			if g.Node(int64(j)) != nil { // a hub's many links would tear it to and fro at full strength
				g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(i), simple.Node(j), 2/float64(max(len(neighbours[i]), len(neighbours[j])))))
			}
		}
	}
	if len(core) == 0 {
		return places
	}
	var optimizer layout.OptimizerR2
	// The pages start in one small square, from which full steps would throw them out for good.
	eades := layout.EadesR2{Updates: 250, Repulsion: 1, Rate: 1e-8, Theta: 0.9, Src: rand.NewPCG(1, 1)}
	for optimizer = layout.NewOptimizerR2(inOrder{g, core}, eades.Update); optimizer.Update(); {
		eades.Rate = min(eades.Rate*1.25, 0.02+float64(eades.Updates)/400)
	}
	var centre r2.Vec
	for _, i := range core {
		places[i] = optimizer.Coord2(int64(i))
		centre = r2.Add(centre, r2.Scale(1/float64(len(core)), places[i]))
	}
	// Each page keeps its direction from the centre and its rank by distance, so that the disc fills evenly.
	ranked := slices.Clone(core)
	slices.SortStableFunc(ranked, func(a, b int) int {
		return cmp.Compare(r2.Norm(r2.Sub(places[a], centre)), r2.Norm(r2.Sub(places[b], centre)))
	})
	for rank, i := range ranked {
		away := r2.Sub(places[i], centre)
		if places[i] = r2.Scale(0.86*math.Sqrt((float64(rank)+0.3)/float64(len(core)))/r2.Norm(away), away); math.IsNaN(places[i].X + places[i].Y) {
			places[i] = r2.Vec{}
		}
	}
	return places
}

// inOrder lists nodes in a fixed order, so that one graph always gets one picture.
type inOrder struct {
	*simple.WeightedUndirectedGraph
	ids []int
}

func (g inOrder) Nodes() graph.Nodes {
	nodes := make([]graph.Node, len(g.ids))
	for i, id := range g.ids {
		nodes[i] = simple.Node(id)
	}
	return iterator.NewOrderedNodes(nodes)
}
