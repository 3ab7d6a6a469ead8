package vault

import (
	"slices"
	"sort"
	"strings"

	"nexus/internal/parallel"
	"nexus/internal/text/note"
	"nexus/schema"
)

// Link is a link as it is written in a note, a canvas or a base. Links to URLs are left out.
//
//	Link
//	  Target    string  the file's name as written; empty in [[#Heading]]
//	  Anchor    string  what follows the first "#", decoded
//	  Field     string  the frontmatter key that holds it, if one does
//	  Line      int     where it stands, from 1
//	  Form      Form    a number: 0 [[a]], 1 [text](a.md), 2 [text](<a.md>), 3 ^[raw/a.md], 4 a canvas's file node
//	  Embed     bool    it shows the file in place, as ![[a]] does
//	  Quiet     bool    it stands in a %% comment or raw HTML: followed, but never faulted
//	  Generated bool    it stands in the region that Nexus owns
//	  Labelled  bool    it has display text of its own
//	  InTable   bool    a "|" in it would have to be written "\|"
//
//	  Name() string  the file name that it asks for, decoded, as Snapshot.Resolve takes it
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
	switch e.From.Place {
	case schema.Index, schema.Log, schema.Dated:
		return false
	}
	leadsElsewhere := e.To != nil && e.To != e.From
	return leadsElsewhere && !e.Link.Generated && e.Link.Form != note.Citation
}

// Cites reports whether the edge is a citation, or a link in the sources field.
func (e Edge) Cites() bool {
	if e.Link.Form == note.Citation {
		return true
	}
	return e.Link.Field != "" && strings.EqualFold(e.Link.Field, e.From.vault.Schema.Key("sources"))
}

// Out returns the links in a file, in the order written. The caller must not change them.
func (s *Snapshot) Out(f *File) []Edge {
	if n, known := s.graph.ready().of(f); known {
		return n.out
	}
	links := f.Note().Links
	edges := make([]Edge, len(links))
	for i := range links {
		link := &links[i]
		to, tied := s.Resolve(f.Path, link.Name())
		if link.Form == note.CanvasFile && to != nil && baseKey(to.Path) != baseKey(link.Target) {
			to = nil // a canvas may not leave out the ".md"
		}
		edges[i] = Edge{From: f, To: to, Link: link, Ambiguous: tied != nil}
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
		g := graph{files: s.files, nodes: make([]node, len(s.files)), shifted: map[*File]int32{}}
		for i, f := range s.files {
			if f.index != int32(i) {
				g.shifted[f] = int32(i)
			}
		}
		arrows := make([][]arrow, len(s.files))
		parallel.Each(len(s.files), func(i int) {
			f, n := s.files[i], &g.nodes[i]
			n.out = s.Out(f)
			n.sources = s.Sources(f)
			arrows[i] = g.arrows(f, n)
		})
		g.reverse(arrows)
		return g
	})
}

// tally is what reverse knows of one file. Tallies are small and side by side, so they stay in the processor's cache.
type tally struct {
	next      int32 // where the next link to the file goes, in the slice of all links
	backlinks int32
	lastFrom  int32 // the last file that counted as a backlink
}

// reverse gives each node what leads to it.
func (g graph) reverse(arrows [][]arrow) {
	in, tallies := g.shareOut(arrows)
	for i, from := range arrows {
		for _, a := range from {
			t := &tallies[a.to]
			if a.edge != nil {
				in[t.next] = a.edge
				t.next++
			}
			if a.counts && t.lastFrom != int32(i) {
				t.backlinks++
				t.lastFrom = int32(i)
			}
			if a.cites {
				g.nodes[a.to].addCiter(g.files[i])
			}
		}
	}
	for i := range g.nodes {
		g.nodes[i].backlinks = int(tallies[i].backlinks)
	}
}

// shareOut counts the links to each file, and gives every node its share of one slice for them all.
func (g graph) shareOut(arrows [][]arrow) (in []*Edge, tallies []tally) {
	tallies = make([]tally, len(g.nodes))
	total := 0
	for _, from := range arrows {
		for _, a := range from {
			if a.edge != nil {
				tallies[a.to].next++
				total++
			}
		}
	}
	in = make([]*Edge, total)
	start := int32(0)
	for i := range tallies {
		end := start + tallies[i].next
		g.nodes[i].in = in[start:end:end]
		tallies[i] = tally{next: start, lastFrom: -1}
		start = end
	}
	return in, tallies
}

// addCiter adds a file once. All the arrows from one file come together, so only the last citer can be it.
func (n *node) addCiter(f *File) {
	if len(n.citers) == 0 || n.citers[len(n.citers)-1] != f {
		n.citers = append(n.citers, f)
	}
}

func (g graph) arrows(f *File, n *node) []arrow {
	arrows := make([]arrow, 0, len(n.out)+len(n.sources))
	for j := range n.out {
		e := &n.out[j]
		if e.To == nil || e.To == f {
			continue
		}
		to, _ := g.indexOf(e.To)
		counts := e.Counts()
		pageToSource := f.Place == schema.Wiki && e.To.Place == schema.Raw
		cites := e.Cites() || pageToSource && counts
		arrows = append(arrows, arrow{to: to, cites: cites, counts: counts, edge: e})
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
		if count < 2 || n == 0 {
			continue
		}
		if len(best) >= n && count <= best[n-1].backlinks {
			continue
		}
		place := sort.Search(len(best), func(i int) bool { return best[i].backlinks < count })
		best = slices.Insert(best, place, hub{page, count})
		best = best[:min(n, len(best))]
	}
	var hubs []*File
	for _, h := range best {
		hubs = append(hubs, h.page)
	}
	return hubs
}
