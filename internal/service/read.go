package service

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

// Page is a file, or one section of it.
type Page struct {
	Path string `json:"path"`
	// Rev is of the whole file.
	Rev     string                `json:"rev"`
	Content string                `json:"content"`
	Fields  map[string]FieldValue `json:"fields"`
	// Line is where Content starts.
	Line int `json:"line"`
}

// FieldValue is a field in JSON: a string, or an array of strings.
type FieldValue struct{ note.Field }

// MarshalJSON implements json.Marshaler.
func (v FieldValue) MarshalJSON() ([]byte, error) {
	if v.Shape == note.List {
		return json.Marshal(append([]string{}, v.Values...))
	}
	return json.Marshal(strings.Join(v.Values, ""))
}

// Read returns PAGE or PAGE#Heading.
func (s *Service) Read(page string) (Page, error) {
	v, err := s.Open()
	if err != nil {
		return Page{}, err
	}
	name, anchor := page, ""
	if links := note.LinksIn(page); len(links) == 1 && strings.HasPrefix(page, "[[") {
		name, anchor = links[0].Name(), links[0].Anchor
	} else if !exactFile(v, page) {
		name, anchor, _ = strings.Cut(page, "#")
	}
	// An exact path always wins, so it needs no look at the other files.
	var file string
	if exactFile(v, name) {
		file, err = v.Locate(name)
	} else {
		file, err = v.Find(name)
	}
	if err != nil {
		return Page{}, err
	}
	if top, _, _ := strings.Cut(filename.Fold(file), "/"); s.Door == HTTP && filename.Hidden(file) && top != ".agents" {
		return Page{}, fault.New(fault.Denied, "over HTTP no dot file can be read, but for the policies in .agents")
	}
	data, err := v.Read(file)
	if err != nil {
		return Page{}, err
	}
	result := Page{Path: file, Rev: note.Rev(data), Fields: map[string]FieldValue{}, Line: 1}
	if filename.IsNote(file) {
		fields, _ := note.ParseFields(data)
		for _, field := range fields {
			result.Fields[field.Key] = FieldValue{field}
		}
	}
	if anchor != "" {
		if data, result.Line, err = note.Section(data, anchor); err != nil {
			return Page{}, fault.Within(err, "%s", file)
		}
	}
	result.Content = string(data)
	return result, nil
}

func exactFile(v *vault.Vault, typed string) bool {
	file, err := v.Locate(typed)
	return err == nil && strings.Contains(file, ".") && disk.Exists(filepath.Join(v.Root, file)) && !v.IsFolder(file)
}

// Listed is one page of a listing.
type Listed struct {
	Path    string `json:"path"`
	Title   string `json:"title"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Summary string `json:"summary"`
}

func listed(f *vault.File) Listed {
	return Listed{f.Path, f.Title(), f.Type(), f.Status(), f.Summary()}
}

// Listing is the answer of ls. Total counts the pages before any limit.
type Listing struct {
	Pages []Listed `json:"pages"`
	Total int      `json:"total"`
}

// List returns the wiki pages that pass a filter. With a folder, or all, it returns any note.
func (s *Service) List(f Filter, all bool, limit int) (Listing, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return Listing{}, err
	}
	filter, err := f.resolve(snap.Schema, s.Now())
	listing := Listing{Pages: []Listed{}}
	for _, file := range snap.Files() {
		if err == nil && !file.Ignored && (file.Place == schema.Wiki || file.IsNote() && (all || len(f.In) > 0)) && filter.Match(file) {
			if listing.Total++; limit <= 0 || listing.Total <= limit {
				listing.Pages = append(listing.Pages, listed(file))
			}
		}
	}
	return listing, err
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

// Links returns a file's links out and in, and its sources.
func (s *Service) Links(page string) (Links, error) {
	snap, f, err := s.file(page)
	if err != nil {
		return Links{}, err
	}
	return LinksOf(snap, f), nil
}

func (s *Service) file(page string) (*vault.Snapshot, *vault.File, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, nil, err
	}
	path, err := snap.Find(page)
	if err == nil && snap.File(path) == nil {
		err = fault.New(fault.NotFound, "%s is hidden, so it is no part of the graph", path)
	}
	return snap, snap.File(path), err
}

// LinksOf is Links for a snapshot that is at hand.
func LinksOf(snap *vault.Snapshot, f *vault.File) Links {
	links := Links{Path: f.Path, Out: []Linked{}, In: []Linked{}, Sources: []Linked{}, Broken: []string{}}
	seen := map[*[]Linked]map[string]bool{&links.Out: {}, &links.In: {}, &links.Sources: {}}
	add := func(list *[]Linked, l Linked) {
		if !seen[list][l.Path] {
			seen[list][l.Path], *list = true, append(*list, l)
		}
	}
	for _, source := range snap.Sources(f) {
		if source.File != nil {
			add(&links.Sources, provenance(snap, source.File))
		} else {
			add(&links.Sources, Linked{Path: source.Name, Missing: source.Missing})
		}
	}
	for _, e := range snap.Out(f) {
		switch {
		case e.To == f:
		case e.To == nil && !slices.Contains(links.Broken, e.Link.Target):
			links.Broken = append(links.Broken, e.Link.Target)
		case e.To != nil && e.Cites():
			add(&links.Sources, provenance(snap, e.To))
		case e.To != nil:
			add(&links.Out, Linked{Path: e.To.Path, Title: e.To.Title(), Line: e.Link.Line})
		}
	}
	for _, e := range snap.In(f) {
		if e.Counts() && (f.Place != schema.Raw || ingest.Companion(snap, f) != e.From) {
			add(&links.In, Linked{Path: e.From.Path, Title: e.From.Title(), Line: e.Link.Line})
		}
	}
	for _, citer := range ingest.Citers(snap, f) {
		add(&links.In, Linked{Path: citer.Path, Title: citer.Title()})
	}
	if f.Place == schema.Raw {
		own := provenance(snap, f)
		links.Provenance = &own
	}
	return links
}

func provenance(snap *vault.Snapshot, f *vault.File) Linked {
	described := ingest.Companion(snap, f)
	l := Linked{Path: f.Path, Title: described.Title(), Origin: cmp.Or(described.Text("source_url"), described.Text("source_file"), described.Text("source"))}
	for _, field := range []string{"created", "ingested"} {
		if day, ok := described.Date(field); ok && f.Place == schema.Raw {
			l.Ingested = day.Format(time.DateOnly)
		}
	}
	return l
}
