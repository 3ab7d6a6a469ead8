package local_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/local"
)

type counts map[string]int

const visits local.File[counts] = "visits"

func fileIn(root string) string { return filepath.Join(root, ".nexus", "state", "visits.json") }

func visit(c *counts) error {
	local.Put(c, "codex", (*c)["codex"]+1)
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, root string, want counts) {
	t.Helper()
	if got, err := visits.Read(root); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestWhatWasNeverSavedIsZeroAndReadingWritesNothing(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	holds(t, root, nil)
	if made, _ := os.ReadDir(root); len(made) > 0 {
		t.Errorf("reading made %v, want nothing", made)
	}
}

func TestAnUpdateIsSavedOnlyIfItChangesSomething(t *testing.T) {
	t.Parallel()
	refusal := errors.New("refused")
	for name, c := range map[string]struct {
		edit    func(*counts) error
		want    counts
		wantErr error
		written bool
	}{
		"a change":  {edit: visit, want: counts{"codex": 2}, written: true},
		"no change": {edit: func(*counts) error { return nil }, want: counts{"codex": 1}},
		"a change and an error": {
			edit:    func(c *counts) error { return errors.Join(visit(c), refusal) },
			want:    counts{"codex": 1},
			wantErr: refusal,
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			check(t, visits.Update(root, visit))
			// A write replaces the file, which parts it from a second name.
			earlier := filepath.Join(root, "earlier")
			check(t, os.Link(fileIn(root), earlier))

			if err := visits.Update(root, c.edit); !errors.Is(err, c.wantErr) {
				t.Errorf("got the error %v, want %v", err, c.wantErr)
			}
			holds(t, root, c.want)
			before, _ := os.Stat(earlier)
			after, _ := os.Stat(fileIn(root))
			if written := !os.SameFile(before, after); written != c.written {
				t.Errorf("the file was written: %v, want %v", written, c.written)
			}
		})
	}
}

func TestUpdatesAtOneTimeLoseNothing(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := visits.Update(root, visit); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	holds(t, root, counts{"codex": 8})
}

func TestStateIsHiddenFromGitAndFromOtherUsers(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	check(t, visits.Update(root, visit))
	if got, _ := os.ReadFile(filepath.Join(root, ".nexus", ".gitignore")); string(got) != "*\n" {
		t.Errorf(".nexus/.gitignore holds %q, want a star", got)
	}
	info, err := os.Stat(fileIn(root))
	check(t, err)
	if got := info.Mode().Perm(); runtime.GOOS != "windows" && got != 0o600 {
		t.Errorf("the mode is %v, want the file to be the user's alone", got)
	}
}

func TestADamagedFileIsNamedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	for _, damaged := range []string{"", `{"codex": `, `["codex"]`} {
		root := t.TempDir()
		check(t, os.MkdirAll(filepath.Dir(fileIn(root)), 0o777))
		check(t, os.WriteFile(fileIn(root), []byte(damaged), 0o600))

		_, readErr := visits.Read(root)
		updateErr := visits.Update(root, visit)
		for _, err := range []error{readErr, updateErr} {
			if !errors.Is(err, fault.Failed) || !strings.Contains(err.Error(), "visits.json is damaged") {
				t.Errorf("with %q: got %v, want Failed with the file's name", damaged, err)
			}
		}
		if got, _ := os.ReadFile(fileIn(root)); string(got) != damaged {
			t.Errorf("%q became %q", damaged, got)
		}
	}
}

func TestASweepTakesOnlyWhatIsIdle(t *testing.T) {
	root := t.TempDir()
	const idle, busy = local.File[counts]("visits/idle"), local.File[counts]("visits/busy")
	check(t, idle.Update(root, visit))
	check(t, busy.Update(root, visit))
	folder := filepath.Join(root, ".nexus", "state", "visits")
	check(t, os.Chtimes(filepath.Join(folder, "idle.json"), time.Time{}, time.Now().Add(-2*time.Hour)))
	local.Sweep(root, "visits", time.Hour)
	expect.Text(t, strings.Join(disk.List(folder), " "), "busy.json", "!idle")
}
