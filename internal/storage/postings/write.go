package postings

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	index "github.com/blevesearch/bleve_index_api"
	segment "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"

	"nexus/internal/storage/disk"
)

// Build makes a segment for Add. Several goroutines may build at once.
func (ix *Index) Build(docs []index.Document) (*Segment, error) {
	for _, doc := range docs {
		doc.AddIDField()
		doc.VisitFields(index.Field.Analyze)
	}
	built, _, err := new(zap.ZapPlugin).New(docs)
	if err != nil || ix.dir == "" {
		return &Segment{zap: built, dropped: roaring.New()}, err
	}
	return ix.write(built.(segment.UnpersistedSegment).Persist)
}

func (ix *Index) write(to func(path string) error) (*Segment, error) {
	path := filepath.Join(ix.dir, rand.Text()[:12]+".zap")
	if err := errors.Join(os.MkdirAll(ix.dir, 0o777), to(path)); err != nil {
		return nil, err
	}
	listed, err := describe(path)
	if err != nil {
		return nil, err
	}
	return ix.open(listed)
}

// Add makes a segment part of the index. The numbers of the other documents stay.
func (ix *Index) Add(s *Segment) { ix.segments = append(ix.segments, s) }

// Drop takes a document out. The numbers of the others stay.
func (ix *Index) Drop(doc int) {
	s, place := ix.find(doc)
	s.dropped.AddInt(place)
}

// Merge keeps the segments few, since a query looks in each. Small ones merge among themselves, so that no edit pays
// for rewriting a large one. The large ones may grow in number with the index, so that a first build merges none.
func (ix *Index) Merge() error {
	tiers := []struct{ documents, segments int }{
		{documents: 128, segments: 3},
		{documents: 1024, segments: 3},
		{documents: 16384, segments: 16 + ix.Len()/400},
	}
	for _, tier := range tiers {
		options := mergeplan.DefaultMergePlanOptions
		options.MaxSegmentSize = int64(tier.documents)
		options.CalcBudget = func(int64, int64, *mergeplan.MergePlanOptions) int { return tier.segments }
		if err := ix.mergeBy(&options); err != nil {
			return err
		}
	}
	return nil
}

func (ix *Index) mergeBy(options *mergeplan.MergePlanOptions) error {
	var all []mergeplan.Segment
	for i, s := range ix.segments {
		all = append(all, planned{s, uint64(i)})
	}
	plan, err := mergeplan.Plan(all, options)
	for i := 0; err == nil && plan != nil && i < len(plan.Tasks); i++ {
		err = ix.join(plan.Tasks[i].Segments)
	}
	return err
}

// join puts one segment in the place of some, or none if all their documents are dropped.
func (ix *Index) join(task []mergeplan.Segment) error {
	var parts []segment.Segment
	var dropped []*roaring.Bitmap
	live := int64(0)
	for _, p := range task {
		parts = append(parts, p.(planned).zap)
		dropped = append(dropped, p.(planned).dropped)
		live += p.LiveSize()
	}
	if live > 0 {
		joined, err := ix.write(func(path string) error {
			_, _, err := new(zap.ZapPlugin).Merge(parts, dropped, path, nil, nil)
			return err
		})
		if err != nil {
			return err
		}
		ix.Add(joined)
	}
	ix.segments = slices.DeleteFunc(ix.segments, func(s *Segment) bool { return slices.Contains(parts, s.zap) })
	for _, part := range parts {
		_ = part.Close() // it was only read
	}
	return nil
}

// Sweep deletes the files that are no part of the index. No listing that names them may be in use.
func (ix *Index) Sweep() {
	for _, name := range disk.List(ix.dir) {
		if !slices.ContainsFunc(ix.segments, func(s *Segment) bool { return s.file.Name == name }) {
			_ = os.RemoveAll(filepath.Join(ix.dir, name)) // or the next sweep does
		}
	}
}

func (s *Segment) live() int64 { return int64(s.zap.Count() - s.dropped.GetCardinality()) }

// planned is a segment as bleve's planner of merges asks about it.
type planned struct {
	*Segment
	id uint64
}

func (p planned) Id() uint64          { return p.id }
func (p planned) FullSize() int64     { return int64(p.zap.Count()) }
func (p planned) LiveSize() int64     { return p.live() }
func (p planned) HasVector() bool     { return false }
func (p planned) FileSize() int64     { return p.file.Size }
func (p planned) LiveFileSize() int64 { return p.file.Size * p.live() / max(p.FullSize(), 1) }
