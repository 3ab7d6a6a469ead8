package vault

import (
	"slices"
	"sort"
	"strings"

	"nexus/internal/parallel"
	"nexus/internal/text/note"
	"nexus/schema"
)

// Link is a link as it is written in a note or a canvas.
type Link = note.Link

// Edge is a link and the file that it leads to.
type Edge struct {
	From *File
	// To is nil for a broken link.
	To   *File
	Link *Link
	// Ambiguous is set when other files fit as well as To.
	Ambiguous bool
}

// Counts reports whether the edge is part of the knowledge graph: a link that
// someone wrote to another file, outside the index, the log and dated notes.
func (e Edge) Counts() bool {
	place := e.From.Place
	return e.To != nil && e.To != e.From && !e.Link.Generated && e.Link.Form != note.Citation &&
		place != schema.Index && place != schema.Log && place != schema.Dated
}

// Cites reports whether the edge is a citation, or a link in the sources field.
func (e Edge) Cites() bool {
	return e.Link.Form == note.Citation || e.Link.Field != "" && strings.EqualFold(e.Link.Field, e.From.vault.Schema.Key("sources"))
}

// Out returns the links in a file, in the order written. The caller must not change them.
func (s *Snapshot) Out(f *File) []Edge {
	if n, known := s.graph.ready().of(f); known {
		return n.out
	}
	links := f.Note().Links
	edges := make([]Edge, len(links))
	for i := range links {
		to, tied := s.Resolve(f.Path, links[i].Name())
		if links[i].Form == note.CanvasFile && to != nil && baseKey(to.Path) != baseKey(links[i].Target) {
			to = nil
		}
		edges[i] = Edge{From: f, To: to, Link: &links[i], Ambiguous: tied != nil}
	}
	return edges
}

// node is one file's place in the graph.
type node struct {
	out     []Edge
	sources []Source
	in      []*Edge
	citers  []*File
	// backlinks counts the files whose links to it are part of the knowledge graph.
	backlinks int
}

type graph struct {
	files []*File
	nodes []node
	// shifted holds the index of each file that is not where its own snapshot had it.
	shifted map[*File]int32
}

// indexOf spares a large vault a map of its files, each look into which would wait for memory.
func (g graph) indexOf(f *File) (int32, bool) {
	if f != nil && int(f.index) < len(g.files) && g.files[f.index] == f {
		return f.index, true
	}
	i, known := g.shifted[f]
	return i, known
}

// arrow is a link or a citation, by the index of the file that it leads to.
type arrow struct {
	to            int32
	cites, counts bool
	edge          *Edge // nil for a plain entry of sources
}

func (s *Snapshot) links() graph {
	return s.graph.get(func() graph {
		g := graph{s.files, make([]node, len(s.files)), map[*File]int32{}}
		for i, f := range s.files {
			if f.index != int32(i) {
				g.shifted[f] = int32(i)
			}
		}
		arrows := make([][]arrow, len(s.files))
		parallel.Each(len(s.files), func(i int) {
			n := &g.nodes[i]
			n.out, n.sources = s.Out(s.files[i]), s.Sources(s.files[i])
			arrows[i] = g.arrows(s.files[i], n)
		})
		g.reverse(arrows)
		return g
	})
}

// reverse gives each node what leads to it.
func (g graph) reverse(arrows [][]arrow) {
	// The tallies are small and side by side, so they stay in the processor's cache.
	type tally struct{ next, backlinks, lastFrom int32 }
	tallies, total := make([]tally, len(g.nodes)), 0
	for _, from := range arrows {
		for _, a := range from {
			if a.edge != nil {
				tallies[a.to].next++
				total++
			}
		}
	}
	// Counting first gives every file its share of one slice.
	in, start := make([]*Edge, total), int32(0)
	for i := range tallies {
		end := start + tallies[i].next
		g.nodes[i].in = in[start:end:end]
		tallies[i] = tally{next: start, lastFrom: -1}
		start = end
	}
	for i, from := range arrows {
		for _, a := range from {
			t := &tallies[a.to]
			if a.edge != nil {
				in[t.next] = a.edge
				t.next++
			}
			if a.counts && t.lastFrom != int32(i) {
				t.backlinks, t.lastFrom = t.backlinks+1, int32(i)
			}
			if to := &g.nodes[a.to]; a.cites && (len(to.citers) == 0 || to.citers[len(to.citers)-1] != g.files[i]) {
				to.citers = append(to.citers, g.files[i])
			}
		}
	}
	for i := range g.nodes {
		g.nodes[i].backlinks = int(tallies[i].backlinks)
	}
}

func (g graph) arrows(f *File, n *node) []arrow {
	arrows := make([]arrow, 0, len(n.out)+len(n.sources))
	for j := range n.out {
		if e := &n.out[j]; e.To != nil && e.To != f {
			to, _ := g.indexOf(e.To)
			cites := e.Cites() || e.To.Place == schema.Raw && f.Place == schema.Wiki && e.Counts()
			arrows = append(arrows, arrow{to: to, cites: cites, counts: e.Counts(), edge: e})
		}
	}
	for _, source := range n.sources {
		if source.File != nil && source.File != f && f.Place != schema.Raw {
			to, _ := g.indexOf(source.File)
			arrows = append(arrows, arrow{to: to, cites: true})
		}
	}
	return arrows
}

// of returns a file's node, and whether the graph has one.
func (g graph) of(f *File) (node, bool) {
	if i, known := g.indexOf(f); known {
		return g.nodes[i], true
	}
	return node{}, false
}

// In returns the links to a file from other files, sorted by their paths. The
// caller must not change them.
func (s *Snapshot) In(f *File) []*Edge {
	n, _ := s.links().of(f)
	return n.in
}

// Citers returns the notes that name a file in their sources or a citation. For
// a raw file, a wiki page that links to it is one too.
func (s *Snapshot) Citers(f *File) []*File {
	n, _ := s.links().of(f)
	return n.citers
}

// Backlinks counts the files whose links to f are part of the knowledge graph.
func (s *Snapshot) Backlinks(f *File) int {
	n, _ := s.links().of(f)
	return n.backlinks
}

// Hubs returns the n wiki pages with the most backlinks, and at least two.
func (s *Snapshot) Hubs(n int) []*File {
	type hub struct {
		page      *File
		backlinks int
	}
	var best []hub
	for page := range s.Pages() {
		count := s.Backlinks(page)
		if count < 2 || len(best) >= n && (n == 0 || count <= best[n-1].backlinks) {
			continue
		}
		place := sort.Search(len(best), func(i int) bool { return best[i].backlinks < count })
		best = slices.Insert(best, place, hub{page, count})[:min(n, len(best)+1)]
	}
	var hubs []*File
	for _, h := range best {
		hubs = append(hubs, h.page)
	}
	return hubs
}
