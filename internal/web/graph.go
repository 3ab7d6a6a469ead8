package web

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/barneshut"
	"gonum.org/v1/gonum/spatial/r2"

	"nexus/internal/catalog"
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
const coreSize = 2000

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
	random := rand.New(rand.NewPCG(1, 1))
	places, placed := forceLayout(queue, neighbours, random), make([]bool, n)
	for _, i := range queue {
		placed[i] = true
	}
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

type particle struct{ at r2.Vec }

func (p *particle) Coord2() r2.Vec { return p.at }
func (*particle) Mass() float64    { return 1 }

// repulsion falls with the distance, and not with its square, which keeps clusters apart.
func repulsion(_, _ barneshut.Particle2, _, mass float64, towards r2.Vec) r2.Vec {
	return r2.Scale(-mass/max(r2.Norm2(towards), 0.01), towards)
}

// forceLayout lets pages repel and links pull. gonum's own layout has no bound
// on a step, and flies apart on a real wiki's hubs.
func forceLayout(core []int, neighbours [][]int, random *rand.Rand) []r2.Vec {
	const rounds = 150
	size, pages := math.Sqrt(float64(len(core))), make([]*particle, len(neighbours))
	var all []barneshut.Particle2
	for _, i := range core {
		pages[i] = &particle{r2.Vec{X: size * random.NormFloat64(), Y: size * random.NormFloat64()}}
		all = append(all, pages[i])
	}
	steps := make([]r2.Vec, len(core))
	for round := range rounds {
		plane, err := barneshut.NewPlane(all)
		if err != nil { // two pages on one point
			break
		}
		catalog.Each(len(core), func(k int) {
			page := pages[core[k]]
			force := r2.Sub(plane.ForceOn(page, 0.9, repulsion), r2.Scale(0.6, page.at))
			for _, j := range neighbours[core[k]] {
				if pages[j] != nil {
					link := r2.Sub(pages[j].at, page.at)
					force = r2.Add(force, r2.Scale(r2.Norm(link)/float64(len(neighbours[j])+len(neighbours[core[k]])), link))
				}
			}
			steps[k] = r2.Scale(min(1, size/3*math.Pow(1-float64(round)/rounds, 2)/r2.Norm(force)), force)
		})
		for k, i := range core {
			pages[i].at = r2.Add(pages[i].at, steps[k])
		}
	}
	places, reach := make([]r2.Vec, len(neighbours)), 0.0
	for _, i := range core {
		reach = max(reach, r2.Norm(pages[i].at))
	}
	for _, i := range core {
		places[i] = r2.Scale(0.9/reach, pages[i].at)
	}
	return places
}
