package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/vault"
)

func TestLostEventIsFoundBySweeping(t *testing.T) {
	v := testvault.English(t)
	started := make(chan string, 100)
	w := New(v.As(""), Options{
		Quiet:  50 * time.Millisecond,
		Sweep:  200 * time.Millisecond,
		Report: func(text string) { started <- text },
	})
	w.events.close()
	ctx, stop := context.WithCancel(t.Context())
	var group sync.WaitGroup
	group.Go(func() { w.Run(ctx) })
	defer group.Wait()
	defer stop()
	expect.Equal(t, "the first report", <-started, "wrote briefings/2026-03-02.md")
	v.Save("notes/unheard.md", "text")
	select {
	case <-started:
	case <-time.After(time.Minute):
	}
	expect.Text(t, v.Read("log.md"), "notes/unheard.md")
}

func TestSnapshotIsSharedOnlyWhileNothingChanges(t *testing.T) {
	v := testvault.English(t)
	w := New(v.As(""), Options{Quiet: time.Hour, Report: func(string) {}})
	defer w.stop(t.Context())
	take := func() (*vault.Snapshot, error) { return v.As("").Snapshot(t.Context()) }
	for i := range 50 {
		path := fmt.Sprintf("notes/%d/deep/n.md", i)
		v.Save(path, "text")
		if testvault.Must(w.Snapshot(take)).File(path) == nil {
			t.Fatalf("%s is not in the snapshot", path)
		}
	}
}

func TestAWatchedFolderCanBeRenamed(t *testing.T) {
	v := testvault.English(t)
	heard := make(chan string, 1000)
	events, err := listener{
		root:    v.Root,
		changed: func(path string) { heard <- path },
		failed:  func(err error) { t.Error(err) },
	}.listen()
	v.Check(err)
	defer events.close()
	await := func(want string) {
		t.Helper()
		for {
			select {
			case path := <-heard:
				if path == filepath.Join(v.Root, want) {
					return
				}
			case <-time.After(time.Minute):
				t.Fatalf("nothing was heard of %s", want)
			}
		}
	}
	for _, folder := range []string{"notes", "notes/deep"} { // Wine hears only of folders that are made meanwhile
		v.Check(os.Mkdir(filepath.Join(v.Root, folder), 0o777))
		await(folder)
	}
	v.Save("notes/deep/a.md", "text")
	await("notes/deep/a.md")
	v.Check(os.Rename(filepath.Join(v.Root, "notes"), filepath.Join(v.Root, "renamed")))
	await("renamed")
}
