package postings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/whitespace"
	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"

	"nexus/internal/fixture/expect"
	"nexus/internal/storage/disk"
)

const field = "text"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// add makes a segment of texts, each of which is its own id.
func add(ix *Index, texts ...string) {
	byWords := &analysis.DefaultAnalyzer{Tokenizer: must(whitespace.TokenizerConstructor(nil, nil))}
	var docs []index.Document
	for _, text := range texts {
		f := document.NewTextFieldCustom(field, nil, []byte(text), index.IndexField, byWords)
		docs = append(docs, document.NewDocument(text).AddField(f))
	}
	ix.Add(must(ix.Build(docs)))
}

func having(t *testing.T, ix *Index, term string) string {
	var all []string
	err := ix.Each(field, term, func(doc int, frequency, length float64) {
		all = append(all, fmt.Sprintf("%s (%g of %g)", must(ix.ID(doc)), frequency, length))
	})
	expect.Equal(t, "error", err, nil)
	expect.Equal(t, "count", must(ix.Count(field, term)), len(all))
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func TestTermsAreFoundAcrossSegments(t *testing.T) {
	for _, dir := range []string{"", filepath.Join(t.TempDir(), "new")} {
		ix := must(Open(dir, nil))
		add(ix, "tea tea time", "team")
		add(ix, "green tea", "чай")
		ix.Drop(1)
		expect.Equal(t, "tea", having(t, ix, "tea"), "green tea (1 of 2), tea tea time (2 of 3)")
		expect.Equal(t, "dropped", having(t, ix, "team"), "")
		expect.Equal(t, "documents", ix.Len(), 3)
		expect.Equal(t, "prefix", must(ix.Starting(field, "te")), []string{"tea", "team"})
		expect.Equal(t, "known", must(ix.Known(field, []string{"чай", "ча"})), map[string]bool{"чай": true})
		expect.Equal(t, "another field", must(ix.Count("name", "tea")), 0)
		ix.Close()
	}
}

func TestEditsLeaveFewFilesAndLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var listing []Listed
	for i := range 30 {
		ix := must(Open(dir, listing))
		expect.Equal(t, "error", ix.EachID(func(doc int, id string) {
			if strings.HasPrefix(id, "draft") {
				ix.Drop(doc)
			}
		}), nil)
		add(ix, fmt.Sprint("draft ", i))
		add(ix, fmt.Sprint("note ", i))
		expect.Equal(t, "error", ix.Merge(), nil)
		listing = ix.Listing()
		ix.Sweep()
		ix.Close()
	}
	ix := must(Open(dir, listing))
	defer ix.Close()
	expect.Equal(t, "drafts", having(t, ix, "draft"), "draft 29 (1 of 2)")
	expect.Equal(t, "notes", must(ix.Count(field, "note")), 30)
	if files := disk.List(dir); len(files) > 4 {
		t.Errorf("the files are %q", files)
	}
}

func TestACopyOpensAndADamagedFileDoesNot(t *testing.T) {
	ix := must(Open(t.TempDir(), nil))
	defer ix.Close()
	add(ix, "tea")
	listing := ix.Listing()
	data := must(os.ReadFile(filepath.Join(ix.dir, listing[0].Name)))
	listing[0].Modified-- // however coarse the clock is
	for name, bytes := range map[string][]byte{"copied": data, "cut": data[:9], "zeroed": make([]byte, len(data))} {
		dir := t.TempDir()
		expect.Equal(t, "error", os.WriteFile(filepath.Join(dir, listing[0].Name), bytes, 0o666), nil)
		copied, err := Open(dir, listing)
		expect.Equal(t, name+" opens", err == nil, name == "copied")
		if err == nil {
			copied.Close()
		}
	}
}
