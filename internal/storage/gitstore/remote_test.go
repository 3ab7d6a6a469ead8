package gitstore

import (
	"errors"
	"strings"
	"testing"

	"nexus/internal/fault"
)

// newRemote returns an empty bare repository.
func newRemote(t *testing.T) sample {
	remote := sample{t, t.TempDir()}
	remote.git("", "init", "-q", "--bare")
	return remote
}

// newClone returns a repository with one commit, whose origin is remote.
func newClone(remote sample, text string) sample {
	s := newSample(remote.T)
	s.commit(map[string]string{"a.md": text})
	s.git("", "remote", "add", "origin", remote.root)
	return s
}

var originMain = Upstream{Remote: "origin", Branch: "main", Local: "refs/heads/main"}

func TestTheUpstreamIsWhereGitWouldPullAndPush(t *testing.T) {
	needGit(t)
	t.Parallel()
	const (
		origin = "[remote \"origin\"]\nurl = ../origin\n"
		backup = "[remote \"backup\"]\nurl = ../backup\n"
		spare  = "[remote \"spare\"]\nurl = ../spare\n"
	)
	for _, c := range []struct{ settings, want string }{
		{backup, "backup/main"},
		{backup + origin, "origin/main"},
		{backup + origin + "[branch \"main\"]\nremote = backup\nmerge = refs/heads/trunk\n", "backup/trunk"},
		{"", "no remote to sync with"},
		{backup + spare, "no remote to sync with"},
		{backup + origin + "[remote]\npushDefault = backup\n", "pushes it to backup"},
	} {
		s := newSample(t)
		s.configure(c.settings)
		u, err := s.open().Upstream()
		got := u.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("with %q: got %q, want %q", c.settings, got, c.want)
		}
	}
}

func TestFetchFindsWhatWasPushedAndAPushNeverForces(t *testing.T) {
	needGit(t)
	t.Parallel()
	remote := newRemote(t)
	first := newClone(remote, "First\n").open()
	second := newClone(remote, "Second\n").open()
	fetches := func(want string) {
		t.Helper()
		if got, err := second.Fetch(t.Context(), originMain); got != want || err != nil {
			t.Errorf("fetched %q, %v; want %q", got, err, want)
		}
	}
	fetches("")

	remote.check(first.Push(t.Context(), originMain))
	pushed, err := first.Head()
	remote.check(err)
	fetches(pushed)

	if err := second.Push(t.Context(), originMain); !errors.Is(err, fault.Failed) {
		t.Errorf("a push of another history: got %v, want Failed", err)
	}
	fetches(pushed)
}

func TestMergeTextSaysWhetherTheVersionsClash(t *testing.T) {
	needGit(t)
	t.Parallel()
	const base = "a\n\nb\n"
	for _, c := range []struct {
		ours, theirs, want string
		clean              bool
	}{
		{"A\n\nb\n", "a\n\nB\n", "A\n\nB\n", true},
		{"", base, "", true},
		{"A\n\nb\n", "Z\n\nb\n", "<<<<<<< ours\nA\n=======\nZ\n>>>>>>> theirs\n\nb\n", false},
	} {
		got, clean, err := MergeText([]byte(base), []byte(c.ours), []byte(c.theirs))
		if string(got) != c.want || clean != c.clean || err != nil {
			t.Errorf("%q and %q: got %q, %v, %v; want %q, %v", c.ours, c.theirs, got, clean, err, c.want, c.clean)
		}
	}
}
