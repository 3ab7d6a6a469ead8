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

// Out returns the links in a file, in the order written.
func (s *Snapshot) Out(f *File) []Edge {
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

type graph struct {
	in     map[*File][]*Edge
	citers map[*File][]*File
}

func (s *Snapshot) links() *graph {
	return s.graph.get(func() *graph {
		out, sources := make([][]Edge, len(s.files)), make([][]Source, len(s.files))
		catalog.Each(len(s.files), func(i int) {
			if out[i] = s.Out(s.files[i]); s.files[i].Place != schema.Raw {
				sources[i] = s.Sources(s.files[i])
			}
		})
		g := &graph{in: make(map[*File][]*Edge, len(s.files)), citers: map[*File][]*File{}}
		cite := func(source, page *File) {
			if citers := g.citers[source]; source != nil && source != page && (len(citers) == 0 || citers[len(citers)-1] != page) {
				g.citers[source] = append(citers, page)
			}
		}
		for i, f := range s.files {
			for j := range out[i] {
				e := &out[i][j]
				if e.To == nil || e.To == f {
					continue
				}
				g.in[e.To] = append(g.in[e.To], e)
				if e.Cites() || e.To.Place == schema.Raw && f.Place == schema.Wiki && e.Counts() {
					cite(e.To, f)
				}
			}
			for _, source := range sources[i] {
				cite(source.File, f)
			}
		}
		return g
	})
}

// In returns the links to a file from other files, sorted by their paths. The
// caller must not change them.
func (s *Snapshot) In(f *File) []*Edge { return s.links().in[f] }

// Citers returns the notes that name a file in their sources or a citation. For
// a raw file, a wiki page that links to it is one too.
func (s *Snapshot) Citers(f *File) []*File { return s.links().citers[f] }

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
