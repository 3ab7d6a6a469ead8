package store_test

import (
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
)

// TestMain gives git an empty home, and none of the user's settings.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "nexus-home")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"HOME":                home,
		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_ATTR_NOSYSTEM":   "1",
		"GIT_AUTHOR_NAME":     "person",
		"GIT_AUTHOR_EMAIL":    "person@example.invalid",
		"GIT_COMMITTER_NAME":  "person",
		"GIT_COMMITTER_EMAIL": "person@example.invalid",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

const logFile = "log.md"

// texts are files by their paths.
type texts = map[string]string

// vault is a store under test.
type vault struct {
	store.Store
	t *testing.T
}

// newVault returns a repository with no commit.
func newVault(t *testing.T) vault {
	t.Helper()
	if !gitstore.Installed() {
		t.Skip("this checks with real git, which is not installed")
	}
	v := vault{store.Store{Root: t.TempDir()}, t}
	v.check(gitstore.Init(v.Root))
	return v
}

// vaultWith returns a vault whose one entry made these files.
func vaultWith(t *testing.T, files texts) vault {
	t.Helper()
	v := newVault(t)
	var edits []store.Edit
	for path, text := range files {
		edits = append(edits, create(path, text))
	}
	v.write(change(edits...))
	return v
}

func create(path, text string) store.Edit { return store.Edit{Path: path, After: []byte(text)} }

func remove(path, text string) store.Edit { return store.Edit{Path: path, Before: []byte(text)} }

func edit(path, before, after string) store.Edit {
	return store.Edit{Path: path, Before: []byte(before), After: []byte(after)}
}

func move(from, to, text string) store.Edit { return store.Edit{From: from, Path: to, Rev: rev(text)} }

func rev(text string) string { return note.Rev([]byte(text)) }

func change(edits ...store.Edit) store.Change {
	entry := &logfile.Entry{
		ID:      logfile.NewID(),
		Time:    time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
		Agent:   "codex",
		Action:  "write",
		Message: "A change",
	}
	return store.Change{Entry: entry, Edits: edits, Log: logFile}
}

func (v vault) check(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v vault) begin() *store.Tx {
	v.t.Helper()
	tx, err := v.Begin(v.t.Context())
	v.check(err)
	return tx
}

// try writes a change in a turn of its own.
func (v vault) try(c store.Change) (committed bool, err error) {
	v.t.Helper()
	tx := v.begin()
	defer tx.Close()
	return tx.Write(c)
}

// write returns the id of the entry, which is committed.
func (v vault) write(c store.Change) string {
	v.t.Helper()
	if committed, err := v.try(c); !committed || err != nil {
		v.t.Fatalf("writing %+v: committed is %v and the error %v, want a commit", c.Edits, committed, err)
	}
	return c.Entry.ID
}

// writeUncommitted writes while HEAD is detached, so that the commit waits until main is checked out again.
func (v vault) writeUncommitted(c store.Change) string {
	v.t.Helper()
	v.git("checkout", "-q", "--detach")
	if committed, err := v.try(c); committed || err != nil {
		v.t.Fatalf("writing %+v: committed is %v and the error %v, want it to wait", c.Edits, committed, err)
	}
	return c.Entry.ID
}

// save writes a file as another program would.
func (v vault) save(path, text string) {
	v.t.Helper()
	v.check(os.MkdirAll(filepath.Dir(v.Path(path)), 0o777))
	v.check(os.WriteFile(v.Path(path), []byte(text), 0o666))
}

func (v vault) git(args ...string) string {
	v.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = v.Root
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		v.t.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// pages returns every file but the log, git's and Nexus's own.
func (v vault) pages() texts {
	v.t.Helper()
	all := texts{}
	v.check(fs.WalkDir(os.DirFS(v.Root), ".", func(path string, d fs.DirEntry, err error) error {
		if path == ".git" || path == ".nexus" {
			return fs.SkipDir
		}
		if err != nil || d.IsDir() || path == logFile {
			return err
		}
		data, err := v.Read(path)
		all[path] = string(data)
		return err
	}))
	return all
}

func (v vault) isLogged(id string) bool {
	v.t.Helper()
	log, err := v.Read(logFile)
	v.check(err)
	return logfile.Has(log, id)
}

func (v vault) wantPages(want texts) {
	v.t.Helper()
	if got := v.pages(); !maps.Equal(got, want) {
		v.t.Errorf("the files are %q, want %q", got, want)
	}
}

// wantAllCommitted checks that git holds what is on disk, and that no record is left.
func (v vault) wantAllCommitted() {
	v.t.Helper()
	if status := v.git("status", "--porcelain"); status != "" {
		v.t.Errorf("git status says %q, want nothing", status)
	}
	if v.HasRecords() {
		v.t.Error("a record is left, want none")
	}
}
