package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nexus/internal/fixture/testvault"
)

type changeAnswer struct {
	ID        string
	Committed bool
}

func inParallel(n int, job func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { job(i) })
	}
	group.Wait()
}

// mixedChange makes one change that leaves mark in a file, and returns that file.
func mixedChange(v *vault, kind int, mark string) (outcome, string) {
	const shared = "wiki/concepts/shared.md"
	switch kind {
	case 0:
		page := "wiki/concepts/" + mark + ".md"
		return v.try("# "+mark+"\n", "write", page, "--set", "summary=New", "--json"), page
	case 1:
		ops := fmt.Sprintf(`[{"op": "write", "path": "ops/%s.md", "content": "x"},
			{"op": "edit", "page": "shared", "append": "%[1]s"}]`, mark)
		return v.try(ops, "apply", "--json"), shared
	case 2:
		const handoffs = "wiki/projects/atlas/atlas-handoffs.md"
		return v.try("", "handoff", "--did", mark, "--project", "atlas", "--json"), handoffs
	}
	return v.try("", "edit", "shared", "--append", mark, "--json"), shared
}

func TestEightWritersLoseNothing(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	v.page("wiki/concepts/shared.md", "# Shared\n")
	inParallel(8, func(i int) {
		for j := range 4 {
			if o, _ := mixedChange(v, 3, fmt.Sprintf("line-%d-%d.", i, j)); o.code != 0 {
				t.Errorf("%+v", o)
			}
		}
	})
	equal(t, strings.Count(v.read("wiki/concepts/shared.md"), "line-"), 32)
	equal(t, v.git("rev-list", "--count", "HEAD"), "34\n")
	v.clean()
}

func TestSixteenWritersBesideAPersonWithGit(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	v := newVault(t)
	v.page("wiki/concepts/shared.md", "# Shared\n")
	v.save("notes/staged.md", "staged\n")
	v.git("add", "notes/staged.md")
	var done atomic.Bool
	var person sync.WaitGroup
	person.Go(func() {
		for i := 0; !done.Load(); i++ {
			_ = os.WriteFile(v.path("notes/mine.md"), fmt.Append(nil, i), 0o666)
			// Git gives up at once on a lock, as it would beside any other git.
			finish(v.command("git", "add", "notes/mine.md"), "")
			finish(v.command("git", "commit", "-qm", "Mine", "--", "notes/mine.md"), "")
			if i%5 == 4 {
				finish(v.command("git", "gc", "-q"), "")
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
	type acknowledged struct{ id, file, mark string }
	all := make([][]acknowledged, 16)
	inParallel(16, func(i int) {
		random := rand.New(rand.NewPCG(*seed, uint64(i)))
		for j := range size(8, 63) {
			mark := fmt.Sprintf("mark-%d-%d-end", i, j)
			o, file := mixedChange(v.as(fmt.Sprint("hermes/h", i)), random.IntN(6), mark)
			if o.code != 0 {
				t.Errorf("%+v", o)
				return
			}
			all[i] = append(all[i], acknowledged{decode[changeAnswer](v, o.out).ID, file, mark})
		}
	})
	done.Store(true)
	person.Wait()
	v.nexus("say", "Any commit that had to wait follows now.")
	log := v.nexus("log", "-n", "0")
	commits := v.git("log", "--format=%B")
	inGit := map[string]string{}
	for _, changes := range all {
		for _, c := range changes {
			if inGit[c.file] == "" {
				inGit[c.file] = v.git("show", "HEAD:"+c.file)
			}
			has(t, v.read(c.file), c.mark)
			has(t, inGit[c.file], c.mark)
			equal(t, strings.Count(log, c.id), 1)
			equal(t, strings.Count(commits, c.id), 1)
		}
	}
	has(t, v.git("status", "--porcelain"), "A  notes/staged.md", "!wiki/", "!log.md")
	v.git("fsck", "--strict")
}

func TestOneOfEightWins(t *testing.T) {
	t.Parallel()
	v := newVault(t).with("NEXUS_NOW=2026-03-02T09:00:00Z")
	added := v.nexus("task", "add", "Measure", "--for", "codex", "--json")
	id := decode[struct{ Task struct{ ID string } }](v, added).Task.ID
	var won, lost, briefed atomic.Int32
	inParallel(8, func(i int) {
		switch o := v.as(fmt.Sprint("codex/h", i)).try("", "task", "claim", id); o.code {
		case 0:
			won.Add(1)
		case 6:
			lost.Add(1)
		}
		if strings.Contains(v.try("", "tick").out, "brief") {
			briefed.Add(1)
		}
	})
	equal(t, [3]int32{won.Load(), lost.Load(), briefed.Load()}, [3]int32{1, 7, 1})
}
