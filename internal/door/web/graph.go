package web

import (
	"fmt"
	"net/http"
	"sync"

	"nexus/internal/reading/linkgraph"
	"nexus/internal/text/shortid"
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
	places []vector
}

func (l *layouts) of(d drawing) []vector {
	l.Lock()
	defer l.Unlock()
	if key := shortid.Of(fmt.Sprint(len(d.Nodes), d.Edges)); key != l.key {
		l.key = key
		l.places = arrange(len(d.Nodes), d.Edges)
	}
	return l.places
}

type graphView struct {
	Pages, Links int
	Hubs         []linkgraph.Node
	Orphans      listed[linkgraph.Node]
}

func (srv *Server) graph(r *request) error {
	g, err := srv.owner.Graph(r.Context(), linkgraph.Request{})
	if err != nil {
		return err
	}
	v := graphView{Pages: len(g.Nodes), Links: len(g.Edges)}
	for _, hub := range g.Hubs {
		v.Hubs = append(v.Hubs, g.Node(hub))
	}
	v.Orphans = viewsOf(cut(r, "orphans", g.Orphans, 30), g.Node)
	return show(r, http.StatusOK, "graph", r.lang.Say("Graph", "Граф"), v)
}

func (srv *Server) graphJSON(r *request) error {
	g, err := srv.owner.Graph(r.Context(), linkgraph.Request{})
	if err != nil {
		return err
	}
	d := drawingOf(g)
	for i, place := range srv.layout.of(d) {
		d.Nodes[i].X, d.Nodes[i].Y = float32(place.x), float32(place.y)
	}
	return sendJSON(r, d)
}

// drawingOf gives no page a place yet.
func drawingOf(g linkgraph.Graph) drawing {
	d := drawing{Nodes: make([]point, len(g.Nodes)), Edges: make([][2]int, len(g.Edges))}
	indexOf := map[string]int{}
	for i, node := range g.Nodes {
		d.Nodes[i].Node = node
		indexOf[node.Path] = i
	}
	for i, edge := range g.Edges {
		d.Edges[i] = [2]int{indexOf[edge.From], indexOf[edge.To]}
	}
	for _, hub := range g.Hubs[:min(len(g.Hubs), 2+len(g.Nodes)/8)] {
		d.Nodes[indexOf[hub]].Hub = true
	}
	for _, orphan := range g.Orphans {
		d.Nodes[indexOf[orphan]].Orphan = true
	}
	return d
}
