package search

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	index "github.com/blevesearch/bleve_index_api"
	"github.com/dlclark/regexp2"
	"golang.org/x/sync/errgroup"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// A batch bounds the memory of a build, and is what a killed one loses.
const batchBytes, batchNotes = 5 << 19, 2000

// searchable returns the notes to index. The log is left out: it changes with
// every write, and only repeats the names of pages. So are proposals, which
// hold text that nobody has approved.
func searchable(snap *vault.Snapshot) []*vault.File {
	excluded, proposals := obsidianExcludes(snap), snap.Schema.Layout.Ops+"/proposals/"
	files := make([]*vault.File, 0, len(snap.Files()))
	for _, f := range snap.Files() {
		if (f.IsNote() || strings.EqualFold(path.Ext(f.Path), ".txt")) && f.Rev != "" && f.Size <= note.MaxSourceBytes && !f.Ignored &&
			f.Place != schema.Log && (f.Place != schema.Map || !indexpage.IsCatalogue(snap.Schema, f.Path)) && !excluded(f.Path) &&
			!strings.HasPrefix(f.Path, proposals) {
			files = append(files, f)
		}
	}
	return files
}

// obsidianExcludes reads Obsidian's "Excluded files": path prefixes, and
// JavaScript regular expressions between slashes.
func obsidianExcludes(snap *vault.Snapshot) func(path string) bool {
	var settings struct {
		Filters []string `json:"userIgnoreFilters"`
	}
	data, _ := snap.Read(".obsidian/app.json")
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\uFEFF")), &settings) // Obsidian too does without them
	var tests []func(string) bool
	for _, filter := range settings.Filters {
		if filter = strings.TrimSpace(filter); len(filter) > 2 && filter[0] == '/' && filter[len(filter)-1] == '/' {
			if pattern, err := regexp2.Compile(filter[1:len(filter)-1], regexp2.ECMAScript|regexp2.IgnoreCase); err == nil {
				pattern.MatchTimeout = time.Second
				tests = append(tests, func(path string) bool { found, _ := pattern.MatchString(path); return found })
			}
		} else if prefix := filename.Fold(filter); prefix != "" {
			tests = append(tests, func(path string) bool { return strings.HasPrefix(filename.Fold(path), prefix) })
		}
	}
	return func(path string) bool {
		for _, test := range tests {
			if test(path) {
				return true
			}
		}
		return false
	}
}

// update makes the index match the snapshot, and leaves it open for reading.
func (ix *Index) update(anew bool) error {
	if anew && ix.dir != "" {
		if err := os.RemoveAll(ix.dir); err != nil {
			return err
		}
	}
	if err := ix.writeState(state{Updating: true}); err != nil {
		return err
	}
	if err := ix.start(false); err != nil {
		return err
	}
	var s state
	missing, err := ix.prune(&s)
	// Each opening gives back the memory that is mapped, and deletes the segments that were merged.
	for err == nil {
		err = ix.add(&missing, &s)
		if ix.dir == "" && len(missing.files) == 0 {
			break
		} else if ix.dir == "" {
			continue
		}
		if err == nil {
			err = cmp.Or(ix.merge(), ix.stop())
		}
		if missing.done > batchNotes { // before the next opening maps the segments in
			debug.FreeOSMemory()
		}
		if s.Files = ix.stamps(); err != nil || len(missing.files) == 0 {
			break
		}
		err = ix.start(false)
	}
	if err == nil {
		err = ix.writeState(s)
	}
	if err != nil {
		return err
	}
	return ix.attach(s)
}

func (s *state) count(id docID) {
	s.Notes, s.Length, s.Digest = s.Notes+1, s.Length+id.length, s.Digest+fingerprint(id.path, id.rev)
}

// work is what an update has to do.
type work struct {
	stale []string
	files []*vault.File
	done  int
}

// sitting is how many batches are indexed between two openings.
const sitting = 20

// prune compares the index with the snapshot, and counts what stays.
func (ix *Index) prune(s *state) (w work, err error) {
	reader, err := ix.engine.Reader()
	if err != nil {
		return w, err
	}
	defer reader.Close()
	all, err := reader.DocIDReaderAll()
	if err != nil {
		return w, err
	}
	defer all.Close()
	wanted := make(map[string]string, len(ix.files))
	for _, f := range ix.files {
		wanted[f.Path] = note.ShortRev(f.Rev)
	}
	for {
		internal, err := all.Next()
		if err != nil {
			return w, err
		} else if internal == nil {
			break
		}
		external, err := reader.ExternalID(internal)
		if err != nil {
			return w, err
		}
		if id := parseID(external); wanted[id.path] == id.rev {
			s.count(id)
			delete(wanted, id.path)
		} else {
			w.stale = append(w.stale, external)
		}
	}
	for _, f := range ix.files {
		if wanted[f.Path] != "" {
			w.files = append(w.files, f)
		}
	}
	return w, nil
}

// add does one sitting of the work.
func (ix *Index) add(w *work, s *state) error {
	// Stale notes go with the first batch, unless others would race with it.
	batches, total := batchesOf(w.files), w.done+len(w.files)
	batches = batches[:min(len(batches), sitting)]
	defer func() { w.stale, w.files = nil, w.files[len(w.files)-(total-w.done):] }()
	first := index.NewBatch()
	for _, id := range w.stale {
		first.Delete(id)
	}
	if len(w.stale) > 0 && len(batches) != 1 {
		if err := ix.engine.Batch(first); err != nil {
			return err
		}
	}
	workers := min(runtime.GOMAXPROCS(0), 2) // each holds a batch in memory
	analyzers := make(chan *analyzer, workers)
	for range workers {
		analyzers <- newAnalyzer()
	}
	var mu sync.Mutex
	group, failed := errgroup.WithContext(ix.ctx)
	for _, files := range batches {
		a := <-analyzers
		if failed.Err() != nil {
			break
		}
		batch := first
		if len(batches) > 1 {
			batch = index.NewBatch()
		}
		group.Go(func() error {
			defer func() { analyzers <- a }()
			ids := a.fill(batch, files)
			err := guarded(func() error { return ix.engine.Batch(batch) })
			mu.Lock()
			defer mu.Unlock()
			for _, id := range ids {
				s.count(id)
			}
			if w.done += len(files); ix.options.Progress != nil && total > len(files) {
				ix.options.Progress(w.done, total)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ix.ctx.Err())
}

func (a *analyzer) fill(batch *index.Batch, files []*vault.File) (ids []docID) {
	for _, f := range files {
		if data, err := f.Read(); err == nil { // else it has just gone
			doc, id := a.document(f, data)
			batch.Update(doc)
			ids = append(ids, id)
		}
	}
	return ids
}

func batchesOf(files []*vault.File) (batches [][]*vault.File) {
	for len(files) > 0 {
		n, size := 0, int64(0)
		for ; n < min(len(files), batchNotes) && size < batchBytes; n++ {
			size += files[n].Size
		}
		batches, files = append(batches, files[:n]), files[n:]
	}
	return batches
}

// merge keeps the segments few, since a query looks in each. Small ones merge
// among themselves, so that no edit pays for rewriting a large one. The
// large ones may grow in number with the vault, so that a first build merges none.
func (ix *Index) merge() error {
	engine, ok := ix.engine.(*scorch.Scorch)
	if !ok {
		return nil
	}
	for _, tier := range []struct{ notes, segments int }{{128, 3}, {1024, 3}, {16384, 16 + len(ix.files)/400}} {
		options := mergeplan.DefaultMergePlanOptions
		options.MaxSegmentSize = int64(tier.notes)
		options.CalcBudget = func(int64, int64, *mergeplan.MergePlanOptions) int { return tier.segments }
		if err := engine.ForceMerge(context.Background(), &options); err != nil {
			return err
		}
	}
	return nil
}
