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
	if n := s.graph.ready()[f]; n != nil {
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

type graph map[*File]*node

func (s *Snapshot) links() graph {
	return s.graph.get(func() graph {
		nodes, g := make([]node, len(s.files)), make(graph, len(s.files))
		for i, f := range s.files {
			g[f] = &nodes[i]
		}
		targets := make([][]*node, len(s.files))
		catalog.Each(len(s.files), func(i int) {
			n := &nodes[i]
			n.out, n.sources = s.Out(s.files[i]), s.Sources(s.files[i])
			targets[i] = make([]*node, len(n.out))
			for j := range n.out {
				targets[i][j] = g[n.out[j].To]
			}
		})
		cite := func(source *node, i int) {
			if source != nil && source != &nodes[i] && (len(source.citers) == 0 || source.citers[len(source.citers)-1] != s.files[i]) {
				source.citers = append(source.citers, s.files[i])
			}
		}
		for i, f := range s.files {
			for j, to := range targets[i] {
				if e := &nodes[i].out[j]; to != nil && e.To != f {
					if to.in = append(to.in, e); e.Cites() || e.To.Place == schema.Raw && f.Place == schema.Wiki && e.Counts() {
						cite(to, i)
					}
				}
			}
			for _, source := range nodes[i].sources {
				if f.Place != schema.Raw {
					cite(g[source.File], i)
				}
			}
		}
		return g
	})
}

func (g graph) of(f *File) *node {
	if n := g[f]; n != nil {
		return n
	}
	return &node{}
}

// In returns the links to a file from other files, sorted by their paths. The
// caller must not change them.
func (s *Snapshot) In(f *File) []*Edge { return s.links().of(f).in }

// Citers returns the notes that name a file in their sources or a citation. For
// a raw file, a wiki page that links to it is one too.
func (s *Snapshot) Citers(f *File) []*File { return s.links().of(f).citers }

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
