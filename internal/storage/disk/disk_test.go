package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, file, want string) {
	t.Helper()
	if got, _, _ := Read(file); string(got) != want {
		t.Errorf("%s holds %q, want %q", filepath.Base(file), got, want)
	}
}

func TestWriteReplacesAFileAndLeavesNothingBeside(t *testing.T) {
	file := filepath.Join(t.TempDir(), "папка", "a.md")
	check(t, Write(file, []byte("old"), 0o600))
	before, err := os.Stat(file)
	check(t, err)
	check(t, Write(file, []byte("new"), 0o666))
	holds(t, file, "new")
	if after, _ := os.Stat(file); after.Mode() != before.Mode() {
		t.Errorf("the mode is %v, want %v", after.Mode(), before.Mode())
	}
	if names := List(filepath.Dir(file)); len(names) != 1 {
		t.Errorf("the folder has %q, want the file alone", names)
	}
}

func TestClaimNeverReplaces(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "index.lock")
	for text, want := range [2]error{nil, fs.ErrExist} {
		staged, err := Stage(dir, file, []byte{'a' + byte(text)}, 0o666)
		check(t, err)
		if err := staged.Claim(); !errors.Is(err, want) {
			t.Errorf("claim %d: got %v, want %v", text, err, want)
		}
	}
	holds(t, file, "a")
}

var locks = map[string]func(context.Context, string, time.Duration) (func(), error){
	"Lock":       Lock,
	"LockShared": LockShared,
}

func TestALockHasOneHolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "lock")
	unlock, err := Lock(t.Context(), file, 0)
	check(t, err)
	for name, take := range locks {
		if _, err := take(t.Context(), file, 0); !errors.Is(err, ErrLocked) {
			t.Errorf("%s of a held lock: got %v, want ErrLocked", name, err)
		}
	}
	waited := make(chan error)
	go func() {
		unlock, err := Lock(t.Context(), file, time.Minute)
		if err == nil {
			unlock()
		}
		waited <- err
	}()
	unlock()
	check(t, <-waited)
}

func TestAHeldFileIsWaitedForAWhile(t *testing.T) {
	held := errors.New("held")
	isHeld := func(err error) bool { return errors.Is(err, held) }
	noSleep := func(time.Duration) {}
	for releasedAfter, want := range map[int]error{3: nil, 100: held} {
		tries := 0
		got := retryWhile(isHeld, noSleep, func() error {
			tries++
			if tries > releasedAfter {
				return nil
			}
			return held
		})
		if !errors.Is(got, want) {
			t.Errorf("released after %d tries: got %v, want %v", releasedAfter, got, want)
		}
	}
}

func TestWalkSortsByPathAndNotByName(t *testing.T) {
	t.Parallel()
	want := []string{"a b/x.md", "a-b.md", "a.md", "a/b.md", "a/b/c.md", "a/c.md", "a0.md"}
	for i := range 2*namesInChunk + 1 {
		want = append(want, fmt.Sprintf("many/%04d.md", i))
	}
	tree, _ := WalkTree(folderWith(t, want...), skipNothing, nil)
	if got := pathsOf(tree); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func skipNothing(_, _ string) bool { return false }

func pathsOf(tree *Tree) (paths []string) {
	for item := range tree.All {
		paths = append(paths, item.Path)
	}
	return paths
}

func TestWalkFindsEveryFileThatIsNotSkipped(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []string{"a.md", "d/e/б.md", "skipped/x.md"} {
		check(t, Write(filepath.Join(dir, file), []byte("text"), 0o666))
	}
	var got []string
	for _, item := range Walk(dir, func(_, name string) bool { return name == "skipped" }) {
		if item.Size == 4 && item.Err == nil {
			got = append(got, item.Path)
		}
	}
	if want := []string{"a.md", "d/e/б.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// folderWith returns a folder whose files each hold "text".
func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range files {
		check(t, WriteCache(filepath.Join(dir, file), []byte("text")))
	}
	return dir
}

func TestAMissingFileIsNoError(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, "a.md")
	for _, path := range []string{"missing.md", "missing/a.md", "a.md/under a file"} {
		file := filepath.Join(dir, path)
		if data, exists, err := Read(file); data != nil || exists || err != nil {
			t.Errorf("Read of %s: got %q, %v, %v; want nothing", path, data, exists, err)
		}
		if names, err := ListOrFail(file); names != nil || err != nil {
			t.Errorf("ListOrFail of %s: got %q, %v; want nothing", path, names, err)
		}
		if err := Remove(file); err != nil {
			t.Errorf("Remove of %s: got %v, want no error", path, err)
		}
	}
}

func TestAStagedFileShowsOnlyOnceItIsCommitted(t *testing.T) {
	t.Parallel()
	for want, finish := range map[string]func(Staged){
		"new":  func(s Staged) { check(t, s.Commit()) },
		"text": Staged.Discard,
	} {
		file := filepath.Join(folderWith(t, "a.md"), "a.md")
		aside := t.TempDir()
		staged, err := Stage(aside, file, []byte("new"), 0o666)
		check(t, err)
		holds(t, file, "text")
		finish(staged)
		holds(t, file, want)
		if left := List(aside); len(left) > 0 {
			t.Errorf("%q is left, want nothing", left)
		}
	}
}

func TestRemoveEmptyTakesNoFile(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, "d/full/a.md")
	check(t, os.MkdirAll(filepath.Join(dir, "d/empty/deeper"), 0o777))
	RemoveEmpty(filepath.Join(dir, "d"))
	RemoveEmpty(filepath.Join(dir, "d/full/a.md"))
	for path, want := range map[string]bool{"d/full/a.md": true, "d/empty": false} {
		if got := Exists(filepath.Join(dir, path)); got != want {
			t.Errorf("%s exists: %v, want %v", path, got, want)
		}
	}
}

func TestNamesLeaveOutWhatIsHidden(t *testing.T) {
	t.Parallel()
	got := Names(folderWith(t, "a.md", ".env", ".git/config", "d/e/б.md", "d/.hidden/x.md"))
	slices.Sort(got)
	if want := []string{"a.md", "d/e/б.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
