package disk

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked means that another process held a lock for the whole wait.
var ErrLocked = errors.New("locked by another process")

// Lock takes the exclusive OS lock on path, waiting at most wait. The system
// releases it if the process dies.
func Lock(path string, wait time.Duration) (unlock func(), err error) {
	l := flock.New(path, flock.SetPermissions(0o666))
	return acquire(l, l.TryLock, l.Lock, wait)
}

// Share takes the lock on path together with other readers.
func Share(path string, wait time.Duration) (unlock func(), err error) {
	l := flock.New(path, flock.SetPermissions(0o666))
	return acquire(l, l.TryRLock, l.RLock, wait)
}

// acquire waits in the kernel's queue: polling would let a busy process starve
// the others.
func acquire(l *flock.Flock, try func() (bool, error), block func() error, wait time.Duration) (func(), error) {
	if err := os.MkdirAll(filepath.Dir(l.Path()), 0o777); err != nil {
		return nil, err
	}
	unlock := func() { _ = l.Unlock() }
	switch got, err := try(); {
	case err != nil:
		return nil, err
	case got:
		return unlock, nil
	case wait <= 0:
		return nil, ErrLocked
	}
	done := make(chan error, 1)
	go func() { done <- block() }()
	select {
	case err := <-done:
		return unlock, err
	case <-time.After(wait):
		go func() { <-done; unlock() }()
		return nil, ErrLocked
	}
}
