// Package watch notices edits made outside Nexus and records them once the
// typing has stopped. Events are only a hint: a look at the files decides.
package watch

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"nexus/internal/fault"
	"nexus/internal/present"
	"nexus/internal/service"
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
	s      service.Service
	events *fsnotify.Watcher
	wake   chan struct{}
	seed   maphash.Seed

	mu sync.Mutex
	// saved is when each file last changed, since the last sync.
	saved       map[string]time.Time
	first, last time.Time
	// version counts the changes, and polling is set once events cannot be trusted.
	version uint64
	polling bool

	warm
	lastTrouble map[string]string
}

// New starts to listen. Nothing is recorded until Run.
func New(s *service.Service, o Options) *Watcher {
	w := &Watcher{Options: o, s: *s, wake: make(chan struct{}, 1), seed: maphash.MakeSeed(), saved: map[string]time.Time{},
		polling: o.Poll, lastTrouble: map[string]string{}}
	w.s.Typing, w.s.Progress = w.typing, nil
	if o.Poll {
		return w
	}
	var err error
	if w.events, err = fsnotify.NewBufferedWatcher(4096); err != nil {
		w.fallBack(err)
		return w
	}
	w.add(s.Root)
	w.addMarker()
	go w.listen()
	return w
}

func (w *Watcher) fallBack(cause error) {
	w.mu.Lock()
	was := w.polling
	w.polling = true
	w.mu.Unlock()
	if !was {
		w.Report(fmt.Sprintf("cannot watch the vault (%v), so it is polled", cause))
	}
	if w.events != nil {
		go w.events.Close() // which gives back the descriptors that may have run out
	}
	w.note("")
}

// matters reports whether a path from the vault's root can hold something to record.
func matters(rel string) bool {
	if rel == ".agents" || filepath.Dir(rel) == ".agents" {
		return true
	}
	return !strings.Contains(string(filepath.Separator)+rel, string(filepath.Separator)+".") || rel == "."
}

func (w *Watcher) add(dir string) {
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // a folder may go while it is walked
		if err != nil || !d.IsDir() {
			return nil
		} else if rel, _ := filepath.Rel(w.s.Root, path); !matters(rel) {
			return fs.SkipDir
		}
		if err := w.events.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.fallBack(err)
			return fs.SkipAll
		}
		return nil
	})
}

// forget drops the watches of a folder that moved, which would go on under its old name.
func (w *Watcher) forget(dir string) {
	for _, watched := range w.events.WatchList() {
		if watched == dir || strings.HasPrefix(watched, dir+string(filepath.Separator)) {
			_ = w.events.Remove(watched) // it may be gone already
		}
	}
}

func (w *Watcher) listen() {
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			w.handle(event)
		case _, open := <-w.events.Errors: // such as an overflow
			if !open {
				return
			}
			w.add(w.s.Root)
			w.note("")
		}
	}
}

func (w *Watcher) handle(event fsnotify.Event) {
	rel, err := filepath.Rel(w.s.Root, event.Name)
	if w.isMarker(event.Name) || err != nil || !matters(rel) {
		return
	}
	if event.Has(fsnotify.Rename) && filepath.Ext(rel) != ".md" {
		w.forget(event.Name)
	}
	if event.Has(fsnotify.Create) || event.Has(fsnotify.Rename) {
		if info, err := os.Lstat(event.Name); err == nil && info.IsDir() {
			w.add(event.Name)
		}
	}
	w.note(filepath.ToSlash(rel))
}

// note marks a file as changed, or with no name something.
func (w *Watcher) note(file string) {
	w.mu.Lock()
	w.version, w.last = w.version+1, time.Now()
	if w.saved[file] = w.last; w.first.IsZero() {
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

// untilDue returns the time until the next sync. A vault that is never quiet still gets one now and then.
func (w *Watcher) untilDue() (wait time.Duration, pending, polling bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return min(time.Until(w.last.Add(w.Quiet)), time.Until(w.first.Add(30*w.Quiet))), !w.first.IsZero(), w.polling
}

// Run records edits and runs what is due, until ctx ends. It then records what is left.
func (w *Watcher) Run(ctx context.Context) {
	seen := w.digest()
	w.sync()
	w.tick()
	ticks, looked := time.NewTicker(30*time.Second), time.Now()
	defer ticks.Stop()
	for {
		wait, pending, polling := w.untilDue()
		every := w.Sweep
		if polling {
			every = w.Quiet / 3
		}
		if look := time.Until(looked.Add(every)); look <= 0 {
			if now := w.digest(); now != seen {
				seen = now
				w.note("")
			}
			looked = time.Now()
			continue
		} else if pending && wait <= 0 {
			seen = w.digest()
			w.sync()
			continue
		} else if !pending || look < wait {
			wait = look
		}
		select {
		case <-ctx.Done():
			w.stop()
			return
		case <-ticks.C:
			w.tick()
		case <-w.wake:
		case <-time.After(wait):
		}
	}
}

func (w *Watcher) stop() {
	if w.events != nil {
		_ = w.events.Close()
	}
	w.s.Typing = nil
	w.sync()
}

// digest stands for the state of the files and the policies.
func (w *Watcher) digest() uint64 {
	snap, err := w.s.Snapshot()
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

func (w *Watcher) sync() {
	w.mu.Lock()
	maps.DeleteFunc(w.saved, func(_ string, at time.Time) bool { return time.Since(at) >= w.Quiet })
	if w.first = (time.Time{}); len(w.saved) > 0 {
		w.first = time.Now()
	}
	w.mu.Unlock()
	synced, err := w.s.Sync(service.Options{})
	if fault.Is(err, fault.Busy) {
		w.note("")
	}
	trouble := present.Findings(synced.Warnings)
	if err != nil {
		trouble = present.Refusal(err)
	} else if synced.ID != "" {
		w.Report(fmt.Sprintf("recorded %s as %s", fault.Count(len(synced.Changes), "change"), synced.ID))
	}
	w.trouble("sync", trouble)
}

func (w *Watcher) tick() {
	ticked, err := w.s.Tick(false)
	for _, n := range ticked.Notes {
		w.Report("wrote " + n.Path)
	}
	if err != nil {
		w.trouble("tick", present.Refusal(err))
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
