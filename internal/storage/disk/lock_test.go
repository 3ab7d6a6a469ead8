package disk

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"
)

// cancelledOnWait is a context that ends as soon as someone waits for it.
type cancelledOnWait struct {
	context.Context
	cancel func()
}

func (c cancelledOnWait) Done() <-chan struct{} {
	c.cancel()
	return c.Context.Done()
}

func newCancelledOnWait(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	return cancelledOnWait{ctx, cancel}
}

// wantFree fails if the lock does not come.
func wantFree(t *testing.T, file string) {
	t.Helper()
	unlock, err := Lock(t.Context(), file, 30*time.Second)
	if err != nil {
		t.Fatalf("got %v, want the lock to be free", err)
	}
	unlock()
}

func TestReadersShareALockAndKeepAWriterOut(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "state", "lock")
	first, err := LockShared(t.Context(), file, 0)
	check(t, err)
	second, err := LockShared(t.Context(), file, 0)
	check(t, err)
	first()
	if _, err := Lock(t.Context(), file, 0); !errors.Is(err, ErrLocked) {
		t.Errorf("beside a reader: got %v, want ErrLocked", err)
	}
	second()
	wantFree(t, file)
}

func TestACancelledContextTakesNoLock(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, take := range locks {
		file := filepath.Join(t.TempDir(), "lock")
		if _, err := take(ctx, file, time.Hour); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want context.Canceled", name, err)
		}
		wantFree(t, file)
	}
}

func TestTheWaitForALockEndsWithItsContext(t *testing.T) {
	t.Parallel()
	for name, take := range locks {
		file := filepath.Join(t.TempDir(), "lock")
		// The wait that was given up still has the file open, so the bubble waits for it before the folder goes.
		synctest.Test(t, func(t *testing.T) {
			unlock, err := Lock(t.Context(), file, 0)
			check(t, err)
			defer unlock()
			if _, err := take(newCancelledOnWait(t), file, time.Hour); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v, want context.Canceled", name, err)
			}
		})
		wantFree(t, file)
	}
}

func TestALockThatComesTooLateIsGivenBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ctx  context.Context
		wait time.Duration
		want error
	}{
		"after the wait":    {t.Context(), time.Millisecond, ErrLocked},
		"after the context": {newCancelledOnWait(t), time.Hour, context.Canceled},
	} {
		file := filepath.Join(t.TempDir(), "lock")
		unlock, err := Lock(t.Context(), file, 0)
		check(t, err)
		late := flock.New(file)
		came := make(chan struct{})
		block := func() error {
			defer close(came)
			return late.Lock()
		}
		if _, err := acquire(c.ctx, late, late.TryLock, block, c.wait); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		unlock()
		<-came
		wantFree(t, file)
		if late.Locked() {
			t.Errorf("%s: the lock is still held", name)
		}
	}
}
