package search_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nexus/internal/fixture/synth"
	"nexus/internal/fixture/testvault"
	"nexus/search"
)

func find(v *testvault.Vault, text string) (paths []string) {
	index := testvault.Must(search.Open(v.Snapshot(), search.Options{}))
	defer index.Close()
	for _, r := range testvault.Must(index.Search(search.Query{Text: text, Limit: 10})).Results {
		paths = append(paths, r.Path)
	}
	return paths
}

func TestRanking(t *testing.T) {
	v := testvault.English(t)
	filler := strings.Repeat("Some other words stand here. ", 30)
	type file struct{ path, text string }
	// In each pair the better note has the later name, so that no tie can put it first.
	for query, pair := range map[string]struct{ better, worse file }{
		"walrus": {
			file{"notes/z1.md", "# Walrus\nText"},
			file{"notes/a1.md", "# Text\nWalrus"},
		},
		"heron": {
			file{"notes/z2.md", "---\naliases: [heron]\n---\nText"},
			file{"notes/a2.md", "Text heron"},
		},
		"red fox": {
			file{"notes/z3.md", "red fox " + filler},
			file{"notes/a3.md", "red " + filler + " fox"},
		},
		"otter": {
			file{"wiki/concepts/z4.md", "An otter"},
			file{"raw/a4.md", "An otter"},
		},
		"badger": {
			file{"wiki/concepts/z5.md", "---\nstatus: active\n---\nbadger"},
			file{"wiki/concepts/a5.md", "---\nstatus: archived\n---\nbadger"},
		},
		"kingfisher": {
			file{"notes/z6.md", "A kingfisher " + filler},
			file{"briefings/2026-01-01.md", "<!-- nexus:begin -->\nkingfisher\n<!-- nexus:end -->"},
		},
	} {
		v.Save(pair.better.path, pair.better.text)
		v.Save(pair.worse.path, pair.worse.text)
		if got := find(v, query); len(got) == 0 || got[0] != pair.better.path {
			t.Errorf("%q finds %q, want %s first", query, got, pair.better.path)
		}
	}
}

func TestAPageThatNoLongerHoldsRanksLower(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	// Equal scores go by path, and every withdrawn status would come before "unset".
	holding := []string{"accepted", "done", "unset"}
	withdrawn := []string{"Superseded", "archived", "cancelled", "deprecated", "rejected"}
	var want []string
	for _, status := range slices.Concat(holding, withdrawn) {
		path := "wiki/concepts/" + status + ".md"
		v.Save(path, "---\nstatus: "+status+"\n---\nwalrus")
		want = append(want, path)
	}
	if got := find(v, "walrus"); !slices.Equal(got, want) {
		t.Errorf("walrus finds %q, want %q", got, want)
	}
}

func TestNoInputIsASyntaxError(t *testing.T) {
	v := testvault.English(t)
	v.Save("notes/a.md", "walrus")
	for _, junk := range []string{
		`"`, `""`, "-", "--", "tag:", "a:b", "(", "\\", "*", "AND OR", "«",
		"it's 5\" - long", "\xff\x00", "http://x.invalid/?a=-b",
	} {
		if got := find(v, "walrus "+junk); !slices.Contains(got, "notes/a.md") {
			t.Errorf("with %q it finds %q", junk, got)
		}
	}
}

func TestInterruptedBuildResumes(t *testing.T) {
	if testing.Short() {
		t.Skip("this needs thousands of notes")
	}
	v := testvault.English(t)
	const notes = 4500
	for i := range notes {
		v.Save(fmt.Sprintf("notes/%d.md", i), fmt.Sprint("word", i))
	}
	// The state after the first batch is what a killed process leaves.
	cache := filepath.Join(v.Root, ".nexus", "cache")
	saved := t.TempDir()
	var once sync.Once
	procs := runtime.GOMAXPROCS(1)
	testvault.Must(search.Open(v.Snapshot(), search.Options{Progress: func(int, int) {
		once.Do(func() { v.Check(os.CopyFS(saved, os.DirFS(cache))) })
	}})).Close()
	runtime.GOMAXPROCS(procs)
	v.Check(cmp.Or(os.RemoveAll(cache), os.CopyFS(cache, os.DirFS(saved))))
	left := 0
	testvault.Must(search.Open(v.Snapshot(), search.Options{Progress: func(_, total int) { left = total }})).Close()
	if left == 0 || left >= notes || !slices.Equal(find(v, "word4499"), []string{"notes/4499.md"}) {
		t.Fatalf("the second build indexed %d of %d notes", left, notes)
	}
}

func TestAnOpenIndexHoldsUpNoWrite(t *testing.T) {
	v := testvault.English(t)
	index := testvault.Must(search.Open(v.Snapshot(), search.Options{}))
	v.Page("hermes", "wiki/concepts/tea.md", "# Walrus\n")
	index.Close()
	if got := find(v, "walrus"); len(got) == 0 || got[0] != "wiki/concepts/tea.md" {
		t.Fatalf("walrus finds %q, want the new page first", got)
	}
}

func TestUpdatedIndexAgreesWithAFreshOne(t *testing.T) {
	v := testvault.English(t)
	made := synth.New(60, synth.Projects, time.Now())
	v.Check(made.WriteNotes(v.Root))
	words := made.Words(20)
	var group sync.WaitGroup
	for i, word := range words {
		v.Save(made.Pages[i%7], strings.Repeat(word+" of the ", i+1))
		group.Go(func() { find(v, word) })
	}
	group.Wait()
	query := strings.Join(words, " ")
	updated := find(v, query)
	v.Check(os.RemoveAll(filepath.Join(v.Root, ".nexus", "cache")))
	if fresh := find(v, query); len(fresh) == 0 || !slices.Equal(updated, fresh) {
		t.Fatalf("the updated index finds %q, and a fresh one %q", updated, fresh)
	}
}
