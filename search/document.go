package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"

	"nexus/internal/memory/handoffnote"
	"nexus/internal/model/chatnote"
	"nexus/internal/model/succession"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/schema"
	"nexus/vault"
)

// The text field has every word of a note, with its weight folded into its
// frequency. The name field has the title and the aliases.
const (
	textField = "text"
	nameField = "name"
)

// bookkeeping fields say nothing of what a note is about.
var bookkeeping = []string{
	"created", "updated", "last_updated", "agent", "status", "type", "sha256", "ingested", "sources", "claim",
	"accepted_by", succession.PreviousVersion, succession.SupersededBy, succession.Supersedes,
}

// weighted returns the texts of a note. Its names, summary, tags and headings
// stand in the fields or the body and once more, so their words count twice.
func weighted(f *vault.File, data []byte) []string {
	body, _ := note.Body(note.WithoutRegion(data))
	parts := slices.Concat([]string{string(body), f.Summary()}, names(f), f.Tags())
	if stem := filename.Stem(f.Path); filename.Slug(stem) != filename.Slug(f.Title()) {
		parts = append(parts, stem)
	}
	_, generated := note.Region(data)
	if chatnote.Is(f) { // whose other fields and whose headings say only where, who and when
		return parts
	}
	for _, h := range f.Note().Headings {
		if h.Text != f.Title() && !generated && !handoffnote.IsHeading(h.Text) {
			parts = append(parts, h.Text)
		}
	}
	for _, field := range f.Head().Fields {
		key := strings.ToLower(field.Key)
		repeatsHeading := key == "title" && f.Head().H1 == f.Title()
		if !slices.Contains(bookkeeping, key) && !repeatsHeading {
			parts = append(parts, field.Values...)
		}
	}
	return parts
}

func names(f *vault.File) []string { return append([]string{f.Title()}, f.List("aliases")...) }

// analyzer turns text into term frequencies. Nearly every word is one that it
// has stemmed before, so it remembers them. It is for one goroutine.
type analyzer struct {
	byWord, byTerm map[string]*stem
	seen           []*stem
}

type stem struct {
	// spelling is the first word that had it.
	text, spelling string
	bytes          []byte
	count          int
}

func newAnalyzer() *analyzer {
	return &analyzer{byWord: map[string]*stem{}, byTerm: map[string]*stem{}}
}

func (a *analyzer) stem(word string) *stem {
	if s := a.byWord[word]; s != nil {
		return s
	}
	word = strings.Clone(word) // or the map would keep the whole note alive
	text := words.Term(word)
	s := a.byTerm[text]
	if s == nil {
		s = &stem{text: text, spelling: word, bytes: []byte(text)}
		a.byTerm[text] = s
	}
	a.byWord[word] = s
	return s
}

func (a *analyzer) frequencies(parts []string) (frequencies index.TokenFrequencies, length int) {
	if len(a.byWord) > 200_000 {
		*a = *newAnalyzer()
	}
	for _, p := range parts {
		words.Scan(p, func(w words.Word) {
			s := a.stem(p[w.Start:w.End])
			if s.count == 0 {
				a.seen = append(a.seen, s)
			}
			s.count++
			if !w.Compound {
				length++
			}
		})
	}
	frequencies = make(index.TokenFrequencies, len(a.seen))
	slab := make([]index.TokenFreq, len(a.seen))
	for i, s := range a.seen {
		slab[i].Term = s.bytes
		slab[i].SetFrequency(s.count)
		frequencies[s.text] = &slab[i]
		s.count = 0
	}
	a.seen = a.seen[:0]
	return frequencies, max(length, 1)
}

// field is a bleve field that is analysed already. It stores nothing and keeps
// no positions, which makes the index a third the size.
type field struct {
	*document.TextField
	frequencies index.TokenFrequencies
	length      int
}

func (field) Analyze()                                           {}
func (f field) AnalyzedLength() int                              { return f.length }
func (f field) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.frequencies }

func (a *analyzer) field(name string, texts []string) field {
	frequencies, length := a.frequencies(texts)
	empty := document.NewTextFieldWithIndexingOptions(name, nil, nil, index.IndexField)
	return field{TextField: empty, frequencies: frequencies, length: length}
}

// document makes that of a whole file. The log's has no words, and only tells which rev its parts are of.
func (a *analyzer) document(f *vault.File, rev string, data []byte) (*document.Document, docID) {
	id := docID{rev: rev, path: f.Path}
	if f.Place == schema.Log {
		return document.NewDocument(id.String()), id
	}
	text := a.field(textField, weighted(f, data))
	id.length = text.length
	if chatnote.Is(f) { // whose title a program made up
		return document.NewDocument(id.String()).AddField(text), id
	}
	name := a.field(nameField, names(f))
	name.length = max(1, name.length/len(names(f))) // an alias does not dilute the title
	if succession.MakesClaim(f) {
		name.frequencies[claimTerm] = &index.TokenFreq{Term: []byte(claimTerm)}
		name.frequencies[claimTerm].SetFrequency(1)
	}
	return document.NewDocument(id.String()).AddField(text).AddField(name), id
}

func (a *analyzer) documentOfPart(f *vault.File, rev string, p part) (*document.Document, docID) {
	id := docID{rev: rev, line: p.line, path: f.Path}
	return document.NewDocument(id.String()).AddField(a.field(textField, []string{p.text})), id
}

// docID is all that has to be known of an indexed note, so the index is its own manifest.
type docID struct {
	rev    string
	length int
	// line is where a part of the note starts, and 0 for the note itself.
	line int
	path string
}

func (id docID) String() string {
	return fmt.Sprintf("%s %d %d %s", id.rev, id.length, id.line, id.path)
}

func parseID(text string) (id docID) {
	number := func() int {
		digits, rest, _ := strings.Cut(text, " ")
		text = rest
		n, _ := strconv.Atoi(digits)
		return n
	}
	id.rev, text, _ = strings.Cut(text, " ")
	id.length = number()
	id.line = number()
	id.path = text
	return id
}
