// Package watch notices edits made outside Nexus and records them once the
// typing has stopped. Events are only a hint: a look at the files decides.
package watch

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/service"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/outside"
)

// DefaultQuiet is how long after the last save a sitting counts as over.
const DefaultQuiet = 10 * time.Second

// Options tunes a Watcher.
type Options struct {
	Quiet time.Duration
	// Poll looks at the files instead of asking the system, as a network drive needs.
	Poll bool
	// Sweep is how often the files are looked at for an event that was lost.
	Sweep time.Duration
	// Report hears what was recorded or run, and what failed.
	Report func(text string)
}

// Watcher watches one vault.
type Watcher struct {
	Options
	s service.Service
	// model is not that of s, since embedding goes on beside the other work.
	model  model.Folder
	events *events // nil when polling from the start
	wake   chan struct{}
	seed   maphash.Seed

	mu sync.Mutex
	// saved is when each file last changed, since the last sync.
	saved map[string]time.Time
	// first and last are the changes that wait for a sync. With none, first is zero.
	first, last time.Time
	// version counts the changes, and polling is set once events cannot be trusted.
	version uint64
	polling bool

	warm
	lastTrouble map[string]string
}

// New starts to listen. Nothing is recorded until Run.
func New(s *service.Service, o Options) *Watcher {
	w := &Watcher{
		Options:     o,
		s:           *s,
		wake:        make(chan struct{}, 1),
		seed:        maphash.MakeSeed(),
		saved:       map[string]time.Time{},
		polling:     o.Poll,
		lastTrouble: map[string]string{},
	}
	w.s.Progress = nil
	w.model, w.s.Model = s.Model, ""
	if o.Poll {
		return w
	}
	l := listener{root: s.Root, failed: w.fallBack}
	l.changed = func(path string) { w.heard(l, path) }
	w.prepareMarker()
	var err error
	w.events, err = l.listen()
	if err != nil {
		w.fallBack(err)
		return w
	}
	w.watchMarker()
	return w
}

func (w *Watcher) fallBack(cause error) {
	w.mu.Lock()
	w.polling = true
	w.mu.Unlock()
	w.Report(fmt.Sprintf("cannot watch the vault (%v), so it is polled", cause))
	w.markChanged("")
}

func (w *Watcher) heard(l listener, path string) {
	if path == "" {
		w.markChanged("")
	} else if !w.isMarker(path) && l.matters(path) {
		rel, _ := filepath.Rel(l.root, path) // it lies under the root
		w.markChanged(filepath.ToSlash(rel))
	}
}

// markChanged takes a file's name, or "" where it is not known what changed.
func (w *Watcher) markChanged(file string) {
	w.mu.Lock()
	w.version++
	w.last = time.Now()
	w.saved[file] = w.last
	if w.first.IsZero() {
		w.first = w.last
	}
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Watcher) typing(file string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.saved[file]) < w.Quiet
}

// untilSync returns the time until the next sync. A vault that is never quiet still gets one now and then.
func (w *Watcher) untilSync() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.first.IsZero() {
		return math.MaxInt64
	}
	return min(time.Until(w.last.Add(w.Quiet)), time.Until(w.first.Add(30*w.Quiet)))
}

func (w *Watcher) isPolling() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.polling
}

// betweenLooks is how often the files themselves are looked at.
func (w *Watcher) betweenLooks() time.Duration {
	if w.isPolling() {
		return w.Quiet / 3
	}
	return w.Sweep
}

// Run records edits and runs what is due, until ctx ends. It then records what is left.
func (w *Watcher) Run(ctx context.Context) {
	wakeEmbedder, awaitEmbedder := w.startEmbedder(ctx)
	defer awaitEmbedder()
	seen := w.digest(ctx)
	w.sync(ctx)
	w.tick(ctx)
	looked := time.Now()
	ticks := time.NewTicker(30 * time.Second)
	defer ticks.Stop()
	for {
		untilLook := time.Until(looked.Add(w.betweenLooks()))
		if untilLook <= 0 {
			if now := w.digest(ctx); now != seen {
				seen = now
				w.markChanged("")
			}
			looked = time.Now()
			continue
		}
		untilSync := w.untilSync()
		if untilSync <= 0 {
			seen = w.digest(ctx)
			w.sync(ctx)
			wakeEmbedder()
			continue
		}
		select {
		case <-ctx.Done():
			w.stop(ctx)
			return
		case <-ticks.C:
			w.tick(ctx)
			wakeEmbedder()
		case <-w.wake:
		case <-time.After(min(untilLook, untilSync)):
		}
	}
}

func (w *Watcher) stop(ctx context.Context) {
	if w.events != nil {
		w.events.close()
	}
	w.record(context.WithoutCancel(ctx), outside.SyncRequest{}) // what is still being typed, too
}

// digest stands for the state of the files and the policies.
func (w *Watcher) digest(ctx context.Context) uint64 {
	snap, err := w.s.Snapshot(ctx)
	if err != nil {
		return 0
	}
	var h maphash.Hash
	h.SetSeed(w.seed)
	for _, f := range snap.Files() {
		_, _ = h.WriteString(f.Path)
		_, _ = h.WriteString(f.Rev)
	}
	fmt.Fprint(&h, snap.Team)
	return h.Sum64()
}

func (w *Watcher) sync(ctx context.Context) {
	w.mu.Lock()
	maps.DeleteFunc(w.saved, func(_ string, at time.Time) bool { return time.Since(at) >= w.Quiet })
	w.first = time.Time{}
	if len(w.saved) > 0 {
		w.first = time.Now()
	}
	w.mu.Unlock()
	w.record(ctx, outside.SyncRequest{Typing: w.typing})
}

func (w *Watcher) record(ctx context.Context, r outside.SyncRequest) {
	synced, err := w.s.Sync(ctx, r)
	if errors.Is(err, context.Canceled) { // stop records it
		return
	}
	if fault.Is(err, fault.Busy) {
		w.markChanged("")
	}
	trouble := present.Findings(synced.Warnings).String()
	if err != nil {
		trouble = present.Refusal(err, message.Voice{})
	} else if synced.ID != "" {
		w.Report(fmt.Sprintf("recorded %s as %s", message.Count(len(synced.Changes), lang.Changes), synced.ID))
	}
	w.trouble("sync", trouble)
}

func (w *Watcher) tick(ctx context.Context) {
	ticked, err := w.s.Tick(ctx, daynote.TickRequest{})
	for _, n := range ticked.Notes {
		w.Report("wrote " + n.Path)
	}
	if err != nil && ctx.Err() == nil {
		w.trouble("tick", present.Refusal(err, message.Voice{}))
	} else {
		w.trouble("tick", "")
	}
}

// trouble reports a job's trouble once, however often it comes.
func (w *Watcher) trouble(job, text string) {
	if text != "" && text != w.lastTrouble[job] {
		w.Report(job + ": " + strings.TrimSpace(text))
	}
	w.lastTrouble[job] = text
}
