package watch

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/vault"
)

// warm lets readers share a snapshot for as long as no event has come.
//
// An event may still be on its way. So a reader first touches a marker file, and
// waits for that event: Linux delivers all of a watcher's events in order.
// Other systems do not, and there every reader looks at the files.
type warm struct {
	marker string
	echo   chan struct{}
	echoes bool // the marker is watched

	turn    sync.Mutex
	snap    *vault.Snapshot
	taken   time.Time
	takenAt uint64
}

// warmFor bounds how stale a snapshot can get where the system sends no events.
const warmFor = 5 * time.Second

func (w *Watcher) prepareMarker() {
	state := store.Store{Root: w.s.Root}
	marker := state.StatePath("watch/marker")
	if runtime.GOOS == "linux" && state.Prepare() == nil && disk.WriteCache(marker, nil) == nil {
		w.marker = marker
		w.echo = make(chan struct{}, 1)
	}
}

func (w *Watcher) watchMarker() {
	w.echoes = w.marker != "" && w.events.include(filepath.Dir(w.marker)) == nil
}

func (w *Watcher) isMarker(path string) bool {
	if path == w.marker {
		select {
		case w.echo <- struct{}{}:
		default:
		}
	}
	return path == w.marker
}

// caughtUp returns the version once every earlier event has been seen.
func (w *Watcher) caughtUp() (version uint64, ok bool) {
	if w.isPolling() || !w.echoes {
		return 0, false
	}
	select {
	case <-w.echo: // of a reader that gave up
	default:
	}
	if os.Chmod(w.marker, 0o600) != nil {
		return 0, false
	}
	select {
	case <-w.echo:
	case <-time.After(100 * time.Millisecond):
		return 0, false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.version, true
}

// Snapshot returns the last snapshot if nothing has changed since, and otherwise one from take.
func (w *Watcher) Snapshot(take func() (*vault.Snapshot, error)) (*vault.Snapshot, error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	version, ok := w.caughtUp()
	if ok && w.snap != nil && version == w.takenAt && time.Since(w.taken) < warmFor {
		return w.snap, nil
	}
	snap, err := take()
	w.snap = nil
	if ok {
		w.snap = snap
		w.takenAt = version
		w.taken = time.Now()
	}
	return snap, err
}
