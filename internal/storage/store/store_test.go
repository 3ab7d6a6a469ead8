package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"nexus/internal/fault"
)

func TestASecondWriterIsBusyAfterItsWait(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	holder := v.begin()
	impatient := v.Store
	impatient.Wait = time.Millisecond

	_, err := impatient.Begin(t.Context())
	const want = "another Nexus process has held the vault for 1ms"
	if !errors.Is(err, fault.Busy) || err.Error() != want {
		t.Errorf("got %v, want Busy with %q", err, want)
	}
	holder.Close()
	v.write(change())
}

// cancelledOnWait is a context that ends as soon as someone waits for it.
type cancelledOnWait struct {
	context.Context
	cancel func()
}

func (c cancelledOnWait) Done() <-chan struct{} {
	c.cancel()
	return c.Context.Done()
}

func TestBeginGivesUpWhenItsContextIsCancelled(t *testing.T) {
	t.Parallel()
	for name, cancelled := range map[string]func(ctx context.Context, cancel func()) context.Context{
		"before it starts": func(ctx context.Context, cancel func()) context.Context {
			cancel()
			return ctx
		},
		"while it waits": func(ctx context.Context, cancel func()) context.Context {
			return cancelledOnWait{ctx, cancel}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := newVault(t)
			holder := v.begin()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()

			if _, err := v.Begin(cancelled(ctx, cancel)); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want context.Canceled", err)
			}
			holder.Close()
			v.write(change()) // which needs the lock
		})
	}
}

func TestKeepSavesATextWhereGitDoesNotLook(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	for _, c := range []struct{ name, text, want string }{
		{"wiki/a.md", "One", rev("One")[:8] + "-a.md"},
		{"wiki/a.md", "Another", rev("Another")[:8] + "-a.md"},
		{"../../b.md", "One", rev("One")[:8] + "-b.md"},
		{"what?now.md", "One", rev("One")[:8] + "-what now.md"},
	} {
		file, err := v.KeepRefused(c.name, []byte(c.text))
		v.check(err)
		if want := v.StatePath("refused/" + c.want); file != want {
			t.Errorf("%s is kept in %s, want %s", c.name, file, want)
		}
		if got, _ := os.ReadFile(file); string(got) != c.text {
			t.Errorf("%s holds %q, want %q", filepath.Base(file), got, c.text)
		}
		info, err := os.Stat(file)
		v.check(err)
		if got := info.Mode().Perm(); runtime.GOOS != "windows" && got != 0o600 {
			t.Errorf("%s has the mode %v, want it to be the user's alone", filepath.Base(file), got)
		}
	}
	v.wantAllCommitted()
}

func TestTheBaselineIsTheCommitWithTheWaitingEntriesOverIt(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, texts{"same.md": "Same", "edited.md": "Old", "moved.md": "Moved", "removed.md": "Removed"})
	v.writeUncommitted(change(
		edit("edited.md", "Old", "New"),
		move("moved.md", "there.md", "Moved"),
		remove("removed.md", "Removed"),
	))
	v.save("same.md", "By hand")
	v.save("edited.md", "By hand")
	v.save("unknown.md", "By hand")

	tx := v.begin()
	defer tx.Close()
	recorded := tx.Baseline()
	for path, want := range map[string]string{
		"same.md":    "Same",
		"edited.md":  "New",
		"there.md":   "Moved",
		"moved.md":   "",
		"removed.md": "",
		"unknown.md": "",
	} {
		if got := recorded.Read(path); string(got) != want {
			t.Errorf("%s is recorded as %q, want %q", path, got, want)
		}
		id, err := recorded.ID(path)
		v.check(err)
		if hasOne := want != ""; recorded.Matches(path, id, []byte(want)) != hasOne {
			t.Errorf("%s has the id %q, want one that stands for %q", path, id, want)
		}
	}
}
