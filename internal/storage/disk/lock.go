package disk

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked means that another process held a lock for the whole wait.
var ErrLocked = errors.New("locked by another process")

// Lock takes the exclusive OS lock on path, waiting at most wait or until ctx ends. The system
// releases it if the process dies.
func Lock(ctx context.Context, path string, wait time.Duration) (unlock func(), err error) {
	l := flock.New(path, flock.SetPermissions(0o666))
	return acquire(ctx, l, l.TryLock, l.Lock, wait)
}

// LockShared takes the lock on path together with other readers.
func LockShared(ctx context.Context, path string, wait time.Duration) (unlock func(), err error) {
	l := flock.New(path, flock.SetPermissions(0o666))
	return acquire(ctx, l, l.TryRLock, l.RLock, wait)
}

// acquire waits in the kernel's queue: polling would let a busy process starve
// the others.
func acquire(
	ctx context.Context, l *flock.Flock, try func() (bool, error), block func() error, wait time.Duration,
) (func(), error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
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
	case <-ctx.Done():
	}
	go func() { // the kernel's wait cannot be called off, so the lock is given back when it comes
		<-done
		unlock()
	}()
	return nil, cmp.Or(ctx.Err(), ErrLocked)
}
