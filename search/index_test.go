package search_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/testvault"
	"nexus/search"
)

// heldBack returns a vault with a new note, which cannot be indexed while the returned index is open.
func heldBack(t *testing.T) (*testvault.Vault, *search.Index) {
	v := testvault.English(t)
	holder := testvault.Must(search.Open(v.Snapshot(), search.Options{}))
	t.Cleanup(holder.Close)
	v.Save("notes/a.md", "walrus")
	return v, holder
}

// cancelledOnWait is a context that is cancelled at the moment when someone starts to wait on it.
type cancelledOnWait struct {
	context.Context
	cancel context.CancelFunc
}

func (c cancelledOnWait) Done() <-chan struct{} {
	c.cancel()
	return c.Context.Done()
}

func TestOpeningIsCancelledWhileItWaitsForTheLock(t *testing.T) {
	t.Parallel()
	v, holder := heldBack(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := search.OpenContext(cancelledOnWait{ctx, cancel}, v.Snapshot(), search.Options{Wait: time.Minute})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("OpenContext gives %v, want %v", err, context.Canceled)
	}
	holder.Close()
	want := []string{"notes/a.md"}
	if got := find(v, "walrus"); !slices.Equal(got, want) {
		t.Errorf("the next opening finds %q, want %q", got, want)
	}
}

func TestOpeningGivesUpAsBusyAfterItsWait(t *testing.T) {
	t.Parallel()
	v, holder := heldBack(t)
	if _, err := search.Open(v.Snapshot(), search.Options{Wait: time.Nanosecond}); !fault.Is(err, fault.Busy) {
		t.Errorf("Open gives %v, want %s", err, fault.Busy)
	}
	holder.Close()
	want := []string{"notes/a.md"}
	if got := find(v, "walrus"); !slices.Equal(got, want) {
		t.Errorf("the next opening finds %q, want %q", got, want)
	}
}

func TestOpeningIsCancelledInTheMiddleOfABuild(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	// Each of these fills a batch, and at most two batches are under way at once.
	const batches = 4
	padding := strings.Repeat(" ", 5<<19)
	for i := range batches {
		v.Save(fmt.Sprintf("notes/%d.txt", i), fmt.Sprint("word", i, padding))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	left := 0
	_, err := search.OpenContext(ctx, v.Snapshot(), search.Options{Progress: func(done, total int) {
		left = total - done
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || left == 0 {
		t.Fatalf("OpenContext gives %v with %d notes left, want %v with some left", err, left, context.Canceled)
	}
	for i := range batches {
		query := fmt.Sprint("word", i)
		want := []string{fmt.Sprintf("notes/%d.txt", i)}
		if got := find(v, query); !slices.Equal(got, want) {
			t.Errorf("afterwards %q finds %q, want %q", query, got, want)
		}
	}
}
