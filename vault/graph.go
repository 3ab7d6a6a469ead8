package vault

import (
	"slices"
	"strings"

	"nexus/internal/catalog"
	"nexus/internal/note"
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
}

type graph struct {
	nodes []node
	index map[*File]int32
}

// arrow is a link or a citation, by the index of the file that it leads to.
type arrow struct {
	to    int32
	cites bool
	edge  *Edge // nil for a plain entry of sources
}

func (s *Snapshot) links() graph {
	return s.graph.get(func() graph {
		g := graph{make([]node, len(s.files)), make(map[*File]int32, len(s.files))}
		for i, f := range s.files {
			g.index[f] = int32(i)
		}
		arrows := make([][]arrow, len(s.files))
		catalog.Each(len(s.files), func(i int) {
			n := &g.nodes[i]
			n.out, n.sources = s.Out(s.files[i]), s.Sources(s.files[i])
			arrows[i] = g.arrows(s.files[i], n)
		})
		// Counting first gives every file its share of one slice.
		counts, total := make([]int32, len(s.files)), 0
		for _, from := range arrows {
			for _, a := range from {
				counts[a.to]++
			}
			total += len(from)
		}
		in, next := make([]*Edge, total), make([]int32, len(s.files))
		for i := 1; i < len(next); i++ {
			next[i] = next[i-1] + counts[i-1]
		}
		starts := slices.Clone(next)
		for i, from := range arrows {
			for _, a := range from {
				if a.edge != nil {
					in[next[a.to]] = a.edge
					next[a.to]++
				}
				if to := &g.nodes[a.to]; a.cites && (len(to.citers) == 0 || to.citers[len(to.citers)-1] != s.files[i]) {
					to.citers = append(to.citers, s.files[i])
				}
			}
		}
		for i := range g.nodes {
			g.nodes[i].in = in[starts[i]:next[i]:next[i]]
		}
		return g
	})
}

func (g graph) arrows(f *File, n *node) []arrow {
	arrows := make([]arrow, 0, len(n.out)+len(n.sources))
	for j := range n.out {
		if e := &n.out[j]; e.To != nil && e.To != f {
			arrows = append(arrows, arrow{g.index[e.To], e.Cites() || e.To.Place == schema.Raw && f.Place == schema.Wiki && e.Counts(), e})
		}
	}
	for _, source := range n.sources {
		if source.File != nil && source.File != f && f.Place != schema.Raw {
			arrows = append(arrows, arrow{to: g.index[source.File], cites: true})
		}
	}
	return arrows
}

// of returns a file's node, and whether the graph has one.
func (g graph) of(f *File) (node, bool) {
	if i, known := g.index[f]; known {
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
	count := 0
	var last *File
	for _, e := range s.In(f) {
		if e.From != last && e.Counts() {
			count, last = count+1, e.From
		}
	}
	return count
}

// Hubs returns the n wiki pages with the most backlinks, and at least two.
func (s *Snapshot) Hubs(n int) []*File {
	backlinks := map[*File]int{}
	var hubs []*File
	for page := range s.Pages() {
		if count := s.Backlinks(page); count >= 2 {
			backlinks[page], hubs = count, append(hubs, page)
		}
	}
	slices.SortStableFunc(hubs, func(a, b *File) int { return backlinks[b] - backlinks[a] })
	return hubs[:min(n, len(hubs))]
}
