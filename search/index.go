package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"

	"nexus/internal/fault"
	"nexus/internal/model/succession"
	"nexus/internal/storage/disk"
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
	Now time.Time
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

	engine index.Index
	queue  *index.AnalysisQueue
	reader index.IndexReader
	unlock func()

	notes         int
	averageLength float64
	corrections   int

	items      items
	succession succession.Table
}

// state is written beside the index once it is closed. bleve trusts its files,
// and may crash on damaged ones, so they are checked against this first.
type state struct {
	Version string `json:"version"`
	// Updating is set while the files change. They are then as bleve's own
	// crash safety leaves them, and the next update carries on from there.
	Updating bool             `json:"updating"`
	Files    map[string]stamp `json:"files"` // by name
	// Digest stands for the paths and revs of the notes in the index.
	Digest uint64 `json:"digest"`
	// Notes have Length words in all. Parts are counted apart, being so much shorter.
	Notes  int `json:"notes"`
	Length int `json:"length"`
	Parts  int `json:"parts"`
}

// stamp is a file's size and the time of its last change. The state's file holds it as a pair.
type stamp [2]int64

func stampOf(info os.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

var version = fmt.Sprintf("2.%d.%d", words.Version, note.CodecVersion)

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
	ix := &Index{ctx: ctx, snap: snap, files: searchable(snap), options: options}
	ix.items = newItems(snap, cmp.Or(options.Now, time.Now()))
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
	if s, intact := ix.readState(); intact && ix.startIfCurrent(s) {
		return ix.attach(s)
	}
	ix.Close()
	if err := ix.lock(disk.Lock); err != nil {
		return err
	}
	s, intact := ix.readState()
	if !intact {
		return ix.buildAnew()
	}
	if ix.isCurrent(s) { // another process has just done it
		return ix.attach(s)
	}
	return ix.update()
}

func (ix *Index) isCurrent(s state) bool { return !s.Updating && s.Digest == ix.digest() }

// startIfCurrent is isCurrent that starts the engine meanwhile, since the index is nearly always current.
func (ix *Index) startIfCurrent(s state) bool {
	current := make(chan bool, 1)
	go func() { current <- ix.isCurrent(s) }()
	started := !s.Updating && ix.start(readOnly) == nil
	return <-current && started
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
	ix.Close()
	err := ix.lock(disk.Lock)
	if err == nil {
		err = guarded(ix.buildAnew)
	}
	if !ix.isDamage(err) {
		return err
	}
	ix.Close()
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

// access is what the engine may do with the index's files.
type access uint8

const (
	readOnly access = iota
	readWrite
)

func (ix *Index) start(mode access) error {
	ix.queue = index.NewAnalysisQueue(1)
	engine, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":         ix.dir,
		"read_only":    mode == readOnly,
		"bolt_timeout": "10s",
		// A short-lived process would abandon a background merge; see merge.
		"scorchMergePlanOptions": map[string]int{
			"MaxSegmentsPerTier":   1 << 20,
			"FloorSegmentSize":     1,
			"FloorSegmentFileSize": 0,
		},
	}, ix.queue)
	if err != nil {
		return err
	}
	if err := engine.Open(); err != nil {
		return err
	}
	ix.engine = engine
	return nil
}

// attach makes the index ready for searches.
func (ix *Index) attach(s state) (err error) {
	if ix.engine == nil {
		if err := ix.start(readOnly); err != nil {
			return err
		}
	}
	ix.notes = s.Notes + s.Parts
	ix.averageLength = float64(max(s.Length, 1)) / float64(max(s.Notes, 1))
	ix.reader, err = ix.engine.Reader()
	if err != nil {
		return err
	}
	if count, err := ix.reader.DocCount(); err != nil || int(count) != ix.notes {
		return errors.Join(err, errors.New("the search index has lost notes"))
	}
	ix.succession, err = ix.readSuccession()
	return err
}

func (ix *Index) stop() (err error) {
	if ix.reader != nil {
		err = ix.reader.Close()
	}
	if ix.engine != nil {
		err = errors.Join(err, ix.engine.Close())
	}
	if ix.queue != nil {
		ix.queue.Close()
	}
	ix.reader = nil
	ix.engine = nil
	ix.queue = nil
	return err
}

// Close releases the index.
func (ix *Index) Close() {
	_ = guarded(ix.stop) // what was written is checked at the next Open
	if ix.unlock != nil {
		ix.unlock()
		ix.unlock = nil
	}
}

func (ix *Index) readState() (s state, intact bool) {
	data, _, _ := disk.Read(ix.dir + ".json")
	if json.Unmarshal(data, &s) != nil || s.Version != version {
		return s, false
	}
	if s.Updating {
		return s, true
	}
	return s, len(s.Files) > 0 && maps.Equal(s.Files, ix.stamps())
}

func (ix *Index) writeState(s state) error {
	if ix.inMemory() {
		return nil
	}
	s.Version = version
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return disk.WriteCache(ix.dir+".json", data)
}

func (ix *Index) stamps() map[string]stamp {
	entries, _ := os.ReadDir(ix.dir)
	stamps := map[string]stamp{}
	for _, e := range entries {
		if info, err := os.Stat(filepath.Join(ix.dir, e.Name())); err == nil {
			stamps[e.Name()] = stampOf(info)
		}
	}
	return stamps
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
