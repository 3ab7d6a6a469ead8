package gitstore

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestMain gives git an empty home.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "nexus-home")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	for _, name := range append([]string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT"}, redirecting...) {
		_ = os.Unsetenv(name)
	}
	for name, value := range map[string]string{"HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// sample is a repository under test.
type sample struct {
	*testing.T
	root string
}

func newSample(t *testing.T) sample {
	s := sample{t, t.TempDir()}
	s.check(Init(s.root))
	return s
}

func needGit(t *testing.T) {
	if !Installed() {
		t.Skip("this compares with real git, which is not installed")
	}
}

func (s sample) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sample) save(path, text string) {
	s.Helper()
	file := filepath.Join(s.root, path)
	s.check(os.MkdirAll(filepath.Dir(file), 0o777))
	s.check(os.WriteFile(file, []byte(text), 0o666))
}

func (s sample) configure(text string) {
	s.check(appendLines(filepath.Join(s.root, ".git", "config"), text))
}

func (s sample) open() *Repo {
	s.Helper()
	r, err := Open(s.root)
	s.check(err)
	return r
}

func (s sample) git(stdin string, args ...string) string {
	s.Helper()
	cmd := exec.Command("git", args...)
	var stderr bytes.Buffer
	cmd.Dir = s.root
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// commit saves and commits files. An empty text removes one.
func (s sample) commit(files map[string]string) {
	s.Helper()
	r := s.open()
	locked, err := r.Lock(0)
	s.check(err)
	defer locked.Release()
	batch, err := r.NewBatch(len(files))
	s.check(err)
	defer batch.Discard()
	draft := Draft{Author: "hermes", When: time.Unix(1e9, 0), Message: "A change\n"}
	draft.Parent, err = r.Head()
	s.check(err)
	for path, text := range files {
		update := Update{Path: path}
		if text == "" {
			s.check(os.Remove(filepath.Join(s.root, path)))
		} else {
			s.save(path, text)
			update.Mode = Regular
			update.Blob, err = batch.AddFile(path, []byte(text), r.WorkTree().Conversion(path), Entry{})
			s.check(err)
		}
		draft.Updates = append(draft.Updates, update)
	}
	built, err := batch.Build(draft)
	s.check(err)
	s.check(locked.Advance(built))
}
