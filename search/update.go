package search

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"sync"

	index "github.com/blevesearch/bleve_index_api"
	"golang.org/x/sync/errgroup"

	"nexus/internal/storage/postings"
	"nexus/internal/text/note"
	"nexus/vault"
)

// A batch bounds the memory of a build, and is what a killed one loses.
const (
	batchBytes = 5 << 19
	batchNotes = 2000
)

// buildAnew is update from nothing.
func (ix *Index) buildAnew() (err error) {
	if ix.postings, err = postings.Open(ix.dir, nil); err != nil {
		return err
	}
	return ix.update()
}

// update makes the index match the snapshot.
func (ix *Index) update() error {
	var s state
	files, err := ix.dropStale(&s)
	if err == nil {
		err = ix.add(files, &s)
	}
	if err == nil && !ix.inMemory() {
		err = ix.tidy(s)
	}
	if err != nil {
		return err
	}
	if len(files) > batchNotes { // before the segments are read
		debug.FreeOSMemory()
	}
	return ix.attach(s)
}

func (ix *Index) tidy(s state) error {
	if err := ix.postings.Merge(); err != nil {
		return err
	}
	if err := ix.writeState(s); err != nil {
		return err
	}
	ix.postings.Sweep()
	return nil
}

func (s *state) count(id docID) {
	if id.line > 0 {
		s.Parts++
		return
	}
	s.Notes++
	s.Length += id.length
	s.Digest += fingerprint(id.path, id.rev)
}

// dropStale takes out what differs from the snapshot, counts what stays, and returns the notes to index.
func (ix *Index) dropStale(s *state) (missing []*vault.File, err error) {
	wanted := make(map[string]string, len(ix.files))
	for _, f := range ix.files {
		wanted[f.Path] = note.ShortRev(f.Rev)
	}
	indexed := make(map[string]bool, len(ix.files))
	err = ix.postings.EachID(func(doc int, text string) {
		if id := parseID(text); wanted[id.path] == id.rev {
			s.count(id)
			indexed[id.path] = true // a file and its parts go in with one batch
		} else {
			ix.postings.Drop(doc)
		}
	})
	for _, f := range ix.files {
		if !indexed[f.Path] {
			missing = append(missing, f)
		}
	}
	return missing, err
}

func (ix *Index) add(all []*vault.File, s *state) error {
	workers := min(runtime.GOMAXPROCS(0), 2) // each holds a batch in memory
	analyzers := make(chan *analyzer, workers)
	for range workers {
		analyzers <- newAnalyzer()
	}
	var turn sync.Mutex
	done := 0
	addBatch := func(a *analyzer, files []*vault.File) error {
		docs, ids := a.documents(ix.snap, files)
		built, err := ix.postings.Build(docs)
		if err != nil {
			return err
		}
		turn.Lock()
		defer turn.Unlock()
		ix.postings.Add(built)
		for _, id := range ids {
			s.count(id)
		}
		if len(files) == len(all) {
			return nil
		}
		done += len(files)
		return ix.checkpoint(*s, done, len(all))
	}
	group, failed := errgroup.WithContext(ix.ctx)
	for _, files := range batchesOf(all) {
		a := <-analyzers
		if failed.Err() != nil {
			break
		}
		group.Go(func() error {
			defer func() { analyzers <- a }()
			return guarded(func() error { return addBatch(a, files) })
		})
	}
	return cmp.Or(group.Wait(), ix.ctx.Err())
}

func (ix *Index) checkpoint(s state, done, total int) error {
	err := ix.writeState(s)
	if ix.options.Progress != nil {
		ix.options.Progress(done, total)
	}
	return err
}

func (a *analyzer) documents(snap *vault.Snapshot, files []*vault.File) (docs []index.Document, ids []docID) {
	for _, f := range files {
		data, err := f.Read()
		if err != nil { // it has just gone
			continue
		}
		rev := note.ShortRev(note.Rev(data))
		if rev != note.ShortRev(f.Rev) { // its fields and headings are the snapshot's, so it must be indexed again
			rev = "-"
		}
		doc, id := a.document(f, rev, withoutParts(snap, f, data))
		docs = append(docs, doc)
		ids = append(ids, id)
		for _, p := range partsOf(snap, f, data) {
			doc, id := a.documentOfPart(f, rev, p)
			docs = append(docs, doc)
			ids = append(ids, id)
		}
	}
	return docs, ids
}

func batchesOf(files []*vault.File) (batches [][]*vault.File) {
	for len(files) > 0 {
		n := 0
		var size int64
		for n < min(len(files), batchNotes) && size < batchBytes {
			size += files[n].Size
			n++
		}
		batches = append(batches, files[:n])
		files = files[n:]
	}
	return batches
}
