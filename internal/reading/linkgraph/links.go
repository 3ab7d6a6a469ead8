package linkgraph

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

// LinksRequest asks for a file's links out and in, and its sources.
type LinksRequest struct {
	Page string `json:"page"`
}

// Links is how a file stands in the graph.
type Links struct {
	Path string   `json:"path"`
	Out  []Linked `json:"out"`
	// In has the notes that link to the file or cite it.
	In      []Linked `json:"in"`
	Sources []Linked `json:"sources"`
	// Broken has the links out that name no file, as written.
	Broken []string `json:"broken"`
	// Provenance is set for a raw file.
	Provenance *Linked `json:"provenance,omitempty"`
	// Unreadable says why the file's own links could not be looked at.
	Unreadable string `json:"unreadable,omitempty"`
}

// Linked is a file at the other end of a link. For a source, Path may be a URL.
type Linked struct {
	Path  string `json:"path"`
	Title string `json:"title,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Ingested and Origin say when a source came in, and from where.
	Ingested string `json:"ingested,omitempty"`
	Origin   string `json:"origin,omitempty"`
	Missing  bool   `json:"missing,omitempty"`
}

// Links returns them.
func (r LinksRequest) Links(snap *vault.Snapshot) (Links, error) {
	path, err := snap.Find(r.Page)
	if err != nil {
		return Links{}, err
	}
	f := snap.File(path)
	if f == nil {
		return Links{}, fault.New(fault.NotFound, "%s is hidden, so it is no part of the graph", path)
	}
	links := Links{
		Path:    f.Path,
		Out:     distinct(linksOut(snap, f)),
		In:      distinct(linksIn(snap, f)),
		Sources: distinct(sourcesOf(snap, f)),
		Broken:  brokenLinks(snap, f),
	}
	links.Unreadable = f.Head().Unreadable.Text
	if f.Place == schema.Raw {
		links.Provenance = new(provenance(snap, f))
	}
	return links, nil
}

func leadsElsewhere(e vault.Edge) bool { return e.To != nil && e.To != e.From }

func linksOut(snap *vault.Snapshot, f *vault.File) (out []Linked) {
	for _, e := range snap.Out(f) {
		if leadsElsewhere(e) && !e.Cites() {
			out = append(out, Linked{Path: e.To.Path, Title: e.To.Title(), Line: e.Link.Line})
		}
	}
	return out
}

// sourcesOf returns what the sources field lists, and then what the text cites.
func sourcesOf(snap *vault.Snapshot, f *vault.File) (sources []Linked) {
	for _, source := range snap.Sources(f) {
		if source.File != nil {
			sources = append(sources, provenance(snap, source.File))
		} else {
			sources = append(sources, Linked{Path: source.Name, Missing: source.Missing})
		}
	}
	for _, e := range snap.Out(f) {
		if leadsElsewhere(e) && e.Cites() {
			sources = append(sources, provenance(snap, e.To))
		}
	}
	return sources
}

func brokenLinks(snap *vault.Snapshot, f *vault.File) []string {
	broken := []string{}
	for _, e := range snap.Out(f) {
		if e.To == nil && !slices.Contains(broken, e.Link.Target) {
			broken = append(broken, e.Link.Target)
		}
	}
	return broken
}

func linksIn(snap *vault.Snapshot, f *vault.File) (in []Linked) {
	var companion *vault.File // the note beside a source only describes it
	if f.Place == schema.Raw {
		companion = ingest.Companion(snap, f)
	}
	for _, e := range snap.In(f) {
		if e.Counts() && e.From != companion {
			in = append(in, Linked{Path: e.From.Path, Title: e.From.Title(), Line: e.Link.Line})
		}
	}
	for _, citer := range ingest.Citers(snap, f) {
		in = append(in, Linked{Path: citer.Path, Title: citer.Title()})
	}
	return in
}

// distinct keeps the first link to each file.
func distinct(all []Linked) []Linked {
	first := []Linked{}
	seen := map[string]bool{}
	for _, l := range all {
		if !seen[l.Path] {
			first = append(first, l)
		}
		seen[l.Path] = true
	}
	return first
}

func provenance(snap *vault.Snapshot, f *vault.File) Linked {
	described := ingest.Companion(snap, f)
	origin := cmp.Or(described.Text("source_url"), described.Text("source_file"), described.Text("source"))
	l := Linked{Path: f.Path, Title: described.Title(), Origin: origin}
	if f.Place == schema.Raw {
		l.Ingested = dayIngested(described)
	}
	return l
}

func dayIngested(source *vault.File) string {
	for _, field := range []string{"ingested", "created"} {
		if day, isDated := source.Date(field); isDated {
			return day.Format(time.DateOnly)
		}
	}
	return ""
}
