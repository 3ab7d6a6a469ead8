package catalog

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"nexus/internal/text/note"
)

// vault is a folder under test. Its cache lies outside it.
type vault struct {
	Options
	t      *testing.T
	parses atomic.Int32
}

func newVault(t *testing.T, files map[string]string) *vault {
	t.Parallel()
	return vaultWith(t, files)
}

func vaultWith(t *testing.T, files map[string]string) *vault {
	v := &vault{t: t}
	v.Options = Options{
		Root:    t.TempDir(),
		File:    filepath.Join(t.TempDir(), "catalog"),
		Prepare: func() error { return nil },
		IsLog: func(path string) bool { // which is asked once for each parse
			v.parses.Add(1)
			return path == "log.md"
		},
	}
	for path, text := range files {
		v.save(path, text)
	}
	return v
}

func (v *vault) check(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *vault) path(path string) string { return filepath.Join(v.Root, path) }

func (v *vault) save(path, text string) {
	v.t.Helper()
	v.check(os.MkdirAll(filepath.Dir(v.path(path)), 0o777))
	v.check(os.WriteFile(v.path(path), []byte(text), 0o666))
}

// load returns each file as PATH=HEADING, and how many files it had to parse.
func (v *vault) load() (listing string, parses int) {
	v.parses.Store(0)
	var files []string
	for _, r := range Load(v.Options) {
		files = append(files, r.Path+"="+note.DecodeHead(r.Facts).H1)
	}
	return strings.Join(files, " "), int(v.parses.Load())
}

func (v *vault) cache() []byte {
	data, _ := os.ReadFile(v.File)
	return data
}

// rewriteCache replaces the cache's records, and keeps its header.
func (v *vault) rewriteCache(records []Record) {
	header, _, _ := strings.Cut(string(v.cache()), "\n")
	v.check(os.WriteFile(v.File, encodeBatch(header+"\n", records), 0o666))
}

func TestEveryFileOutsideDotFoldersIsListedInOrderWithItsRev(t *testing.T) {
	files := map[string]string{"z.md": "# Z", "d/e/я.md": "# Я", "d/a.png": "PNG", ".hidden": "", ".git/x.md": ""}
	v := newVault(t, files)
	var paths []string
	for _, r := range Load(v.Options) {
		paths = append(paths, r.Path)
		if want := note.Rev([]byte(files[r.Path])); r.Rev != want {
			t.Errorf("%s has the rev %q, want %q", r.Path, r.Rev, want)
		}
	}
	if want := []string{"d/a.png", "d/e/я.md", "z.md"}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}

func TestOnlyWhatChangedIsParsed(t *testing.T) {
	v := newVault(t, map[string]string{"a.md": "# A", "b.md": "# B"})
	for _, step := range []struct {
		name   string
		take   func()
		want   string
		parses int
	}{
		{"the start", func() {}, "a.md=A b.md=B", 2},
		{"no change", func() {}, "a.md=A b.md=B", 0},
		{"an edit of the same size", func() { v.save("a.md", "# X") }, "a.md=X b.md=B", 1},
		{"a save of the same bytes", func() { v.save("a.md", "# X") }, "a.md=X b.md=B", 0},
		{"a new file", func() { v.save("c.md", "# C") }, "a.md=X b.md=B c.md=C", 1},
		{"a removal", func() { v.check(os.Remove(v.path("b.md"))) }, "a.md=X c.md=C", 0},
		{"another key", func() { v.Key = "other" }, "a.md=X c.md=C", 2},
	} {
		step.take()
		if got, parses := v.load(); got != step.want || parses != step.parses {
			t.Errorf("after %s: got %q by %d parses, want %q by %d", step.name, got, parses, step.want, step.parses)
		}
	}
}

func TestAStampIsTrustedUnlessTheFileWasReadJustAfterAWrite(t *testing.T) {
	for name, c := range map[string]struct {
		age  func(*Record)
		want string
	}{
		"read long after its write": {func(r *Record) { r.racy = false }, "a.md=Cached"},
		"read at once":              {func(r *Record) { r.racy = true }, "a.md=On disk"},
		"with another stamp": {func(r *Record) {
			r.racy = false
			r.Modified--
		}, "a.md=On disk"},
	} {
		t.Run(name, func(t *testing.T) {
			v := newVault(t, map[string]string{"a.md": "# On disk"})
			records := Load(v.Options)
			other := []byte("# Cached")
			records[0].Rev = note.Rev(other)
			records[0].Facts = note.Parse(other).Encode()
			c.age(&records[0])
			v.rewriteCache(records)

			if got, _ := v.load(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDamageToTheCacheCostsOnlyAParse(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":        func([]byte) []byte { return nil },
		"cut short":      func(data []byte) []byte { return data[:len(data)-1] },
		"a name changed": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("Alpha"), []byte("Omega")) },
		"garbled":        func(data []byte) []byte { return bytes.Repeat([]byte{0xff}, len(data)) },
		"with a tail":    func(data []byte) []byte { return append(data, "half of another batch"...) },
	} {
		t.Run(name, func(t *testing.T) {
			const want = "a.md=Alpha b.md=Beta"
			v := newVault(t, map[string]string{"a.md": "# Alpha", "b.md": "# Beta"})
			v.load()
			v.check(os.WriteFile(v.File, damage(v.cache()), 0o666))

			if got, _ := v.load(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if got, parses := v.load(); got != want || parses != 0 {
				t.Errorf("the next time: got %q by %d parses, want %q by none", got, parses, want)
			}
		})
	}
}

func TestTheCacheDoesNotGrowWithEdits(t *testing.T) {
	v := newVault(t, nil)
	for _, name := range "abcdefghij" {
		v.save(string(name)+".md", "# 0")
	}
	v.load()
	limit := len(v.cache()) * 5 / 4
	for _, digit := range "123456789" {
		v.save("a.md", "# "+string(digit))
		if _, parses := v.load(); parses != 1 {
			t.Errorf("edit %c took %d parses, want 1", digit, parses)
		}
		if got := len(v.cache()); got > limit {
			t.Errorf("after edit %c the cache has %d bytes, want at most %d", digit, got, limit)
		}
	}
}

func TestAppendedRecordsAreFoundAmongTheFirstOnes(t *testing.T) {
	v := newVault(t, nil)
	for _, name := range "bdfhjlnprtvx" {
		v.save(string(name)+".md", "# "+strings.Repeat("long ", 50))
	}
	v.load()
	first := v.cache()
	v.check(os.Remove(v.path("d.md")))
	for _, path := range []string{"z.md", "a.md", "h.md", "e.md"} {
		v.save(path, "# New")
		v.load()
	}
	if !bytes.HasPrefix(v.cache(), first) {
		t.Fatal("the cache was written anew")
	}
	if got, parses := v.load(); strings.Count(got, "=New") != 4 || parses != 0 {
		t.Errorf("got %q by %d parses, want four new notes by none", got, parses)
	}
}

func TestAVaultThatCannotBeWrittenIsStillListed(t *testing.T) {
	v := newVault(t, map[string]string{"a.md": "# A"})
	v.Prepare = func() error { return errors.New("read-only") }
	if got, _ := v.load(); got != "a.md=A" {
		t.Errorf("got %q, want a.md=A", got)
	}
	if cache := v.cache(); cache != nil {
		t.Errorf("the cache holds %q, want no file", cache)
	}
}

func TestTheLogHasNoHeadingsLinksOrTags(t *testing.T) {
	const text = "## Heading\n[[link]] #tag\n"
	v := newVault(t, map[string]string{"log.md": text, "page.md": text})
	want := map[string]int{"log.md": 0, "page.md": 3}
	for _, r := range Load(v.Options) {
		n := note.Decode(r.Facts)
		if got := len(n.Headings) + len(n.Links) + len(n.Tags); got != want[r.Path] {
			t.Errorf("%s has %d of them, want %d", r.Path, got, want[r.Path])
		}
	}
}

func TestAFileOverALimitIsListedAndNotParsed(t *testing.T) {
	for _, c := range []struct {
		path    string
		size    int64
		hasRev  bool
		problem string
	}{
		{"large.md", note.MaxBytes + 1, true, "16 MiB"},
		{"large.pdf", note.MaxBytes + 1, true, ""},
		{"huge.pdf", note.MaxSourceBytes + 1, false, "90 MiB"},
	} {
		t.Run(c.path, func(t *testing.T) {
			v := newVault(t, map[string]string{c.path: ""})
			v.check(os.Truncate(v.path(c.path), c.size))
			want := ""
			if c.hasRev {
				want = note.Rev(make([]byte, c.size))
			}

			r := Load(v.Options)[0]
			if r.Rev != want || v.parses.Load() != 0 {
				t.Errorf("got the rev %q by %d parses, want %q by none", r.Rev, v.parses.Load(), want)
			}
			got := note.DecodeHead(r.Facts).Unreadable.Text
			if !strings.Contains(got, c.problem) || (got == "") != (c.problem == "") {
				t.Errorf("got the problem %q, want %q", got, c.problem)
			}
		})
	}
}

func TestASymlinkIsListedAndNotFollowed(t *testing.T) {
	v := newVault(t, map[string]string{"d/a.md": "# A"})
	if err := os.Symlink("d", v.path("folder")); err != nil {
		t.Skipf("this user cannot make symlinks: %v", err)
	}
	v.check(os.Symlink("d/a.md", v.path("link.md")))
	const want = "d/a.md=A folder= link.md="
	if got, _ := v.load(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// It is not parallel, since any Load may be the next.
func TestAMappedCacheOutlivesItsFile(t *testing.T) {
	v := vaultWith(t, map[string]string{"a.md": "# Alpha"})
	for _, state := range []string{"missing", "whole"} {
		MapNext()
		if got, _ := v.load(); got != "a.md=Alpha" {
			t.Errorf("with a cache that is %s: got %q, want a.md=Alpha", state, got)
		}
	}
	MapNext()
	v.parses.Store(0)
	records := Load(v.Options)
	if parses := v.parses.Load(); parses != 0 {
		t.Errorf("got %d parses, want none", parses)
	}
	v.save("a.md", "# Omega")
	v.load()
	v.check(os.Remove(v.File))

	if got := note.DecodeHead(records[0].Facts).H1; got != "Alpha" {
		t.Errorf("got %q, want Alpha", got)
	}
}
