package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"runtime/debug"
	"time"

	"nexus/internal/fault"
	"nexus/internal/model/succession"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/postings"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/internal/text/words"
	"nexus/vault"
)

// Options tunes Open. The zero value waits as long as a build takes, silently.
type Options struct {
	// Progress is called while notes are indexed, with the count done and to do.
	Progress func(done, total int)
	// Wait bounds the wait for another process that is building the index.
	Wait time.Duration
	// Now tells which records have expired. The zero value is the present.
	// A query's "last week" is counted from it.
	Now time.Time
	// ModelDir is the folder that nexus model install filled. With none, or no model in it, only words count.
	ModelDir string
}

// Index is the search index, open and up to date with one snapshot. It holds
// other processes' updates back, so close it soon. It is for one goroutine.
type Index struct {
	ctx     context.Context // of the call that opened it, since a search may have to build it anew
	snap    *vault.Snapshot
	files   []*vault.File // that belong in it
	options Options
	store   store.Store
	// dir is empty for an index in memory.
	dir string

	postings *postings.Index
	unlock   func()

	notes         int
	averageLength float64

	items      items
	succession succession.Table
	// model is opened by the first query that asks for meaning.
	model *meaning
}

// state is the file that says what the index is. It is written after each batch, so that a killed build resumes.
type state struct {
	Version  string            `json:"version"`
	Segments []postings.Listed `json:"segments"`
	// Digest stands for the paths and revs of the notes in the index.
	Digest uint64 `json:"digest"`
	// Notes have Length words in all. Parts are counted apart, being so much shorter.
	Notes  int `json:"notes"`
	Length int `json:"length"`
	Parts  int `json:"parts"`
}

var version = fmt.Sprintf("3.%d.%d", words.Version, note.CodecVersion)

// Open returns the index of a snapshot, after indexing what has changed. A
// missing or damaged index is built anew; in a read-only vault, in memory.
func Open(snap *vault.Snapshot, options Options) (*Index, error) {
	return OpenContext(context.Background(), snap, options)
}

// OpenContext is Open that stops waiting and indexing when ctx ends, and then
// returns its error. The next opening carries on from the notes that were indexed.
func OpenContext(ctx context.Context, snap *vault.Snapshot, options Options) (*Index, error) {
	if options.Wait <= 0 {
		options.Wait = time.Hour
	}
	options.Now = cmp.Or(options.Now, time.Now())
	ix := &Index{ctx: ctx, snap: snap, files: searchable(snap), options: options}
	ix.items = newItems(snap, options.Now)
	ix.store = store.Store{Root: snap.Root}
	ix.dir = ix.store.CachePath("search")
	err := guarded(ix.open)
	if ix.isDamage(err) {
		err = ix.rebuild()
	}
	if errors.Is(err, disk.ErrLocked) {
		err = fault.New(fault.Busy, "another process is building the search index").
			WithHint("Try again in a moment.")
	}
	if err != nil {
		ix.Close()
		return nil, err
	}
	return ix, nil
}

// isDamage tells an error that building anew may mend from a wait that was given up.
func (ix *Index) isDamage(err error) bool {
	return err != nil && !errors.Is(err, disk.ErrLocked) && ix.ctx.Err() == nil
}

func (ix *Index) open() error {
	if err := ix.lock(disk.LockShared); err != nil {
		return err
	}
	digest := make(chan uint64, 1)
	go func() { digest <- ix.digest() }() // meanwhile, since the index is nearly always current
	s, err := ix.load()
	wanted := <-digest
	if err == nil && s.Digest == wanted {
		return ix.attach(s)
	}
	ix.release()
	if err := ix.lock(disk.Lock); err != nil {
		return err
	}
	switch s, err := ix.load(); {
	case err != nil:
		return ix.buildAnew()
	case s.Digest == wanted: // another process has just done it
		return ix.attach(s)
	}
	return ix.update()
}

func (ix *Index) inMemory() bool { return ix.dir == "" }

// lock goes through a gate, so that a stream of readers cannot starve a writer.
// The locks are in state, since the cache may be deleted under them.
func (ix *Index) lock(take func(context.Context, string, time.Duration) (func(), error)) error {
	if err := ix.store.Prepare(); err != nil {
		return err
	}
	leave, err := disk.Lock(ix.ctx, ix.store.StatePath("search.gate"), ix.options.Wait)
	if err != nil {
		return err
	}
	defer leave()
	ix.unlock, err = take(ix.ctx, ix.store.StatePath("search.lock"), ix.options.Wait)
	return err
}

// rebuild builds the index anew: on disk if it can, and otherwise in memory.
func (ix *Index) rebuild() error {
	ix.release()
	err := ix.lock(disk.Lock)
	if err == nil {
		err = guarded(ix.buildAnew)
	}
	if !ix.isDamage(err) {
		return err
	}
	ix.release()
	ix.dir = ""
	return guarded(ix.buildAnew)
}

// guarded turns a panic, such as a fault in a truncated mapped file, into an error.
func guarded(run func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the search index is damaged: %v", cause)
		}
	}()
	return run()
}

// attach makes the index ready for searches.
func (ix *Index) attach(s state) (err error) {
	ix.notes = s.Notes + s.Parts
	ix.averageLength = float64(max(s.Length, 1)) / float64(max(s.Notes, 1))
	if ix.postings.Len() != ix.notes {
		return errors.New("the search index has lost notes")
	}
	ix.succession, err = ix.readSuccession()
	return err
}

// Close releases the index.
func (ix *Index) Close() {
	ix.release()
	if ix.model != nil {
		ix.model.space.Close()
		ix.model = nil
	}
}

func (ix *Index) release() {
	if ix.postings != nil {
		ix.postings.Close()
		ix.postings = nil
	}
	if ix.unlock != nil {
		ix.unlock()
		ix.unlock = nil
	}
}

// load opens the index as it is on disk.
func (ix *Index) load() (s state, err error) {
	data, _, _ := disk.Read(ix.dir + ".json")
	if json.Unmarshal(data, &s) != nil || s.Version != version {
		return s, errors.New("there is no search index of this version")
	}
	ix.postings, err = postings.Open(ix.dir, s.Segments)
	return s, err
}

func (ix *Index) writeState(s state) error {
	if ix.inMemory() {
		return nil
	}
	s.Version, s.Segments = version, ix.postings.Listing()
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return disk.WriteCache(ix.dir+".json", data)
}

func fingerprint(path, rev string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(rev))
	h.Write([]byte(path))
	return h.Sum64()
}

func (ix *Index) digest() (sum uint64) {
	for _, f := range ix.files {
		sum += fingerprint(f.Path, note.ShortRev(f.Rev))
	}
	return sum
}
