package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/fixture/testvault"
)

// victim is a change to be killed, with the traces that it leaves if it happens.
type victim struct {
	args   []string
	stdin  string
	traces func() []bool
}

func (v *vault) anyFileHas(prefix, mark string) bool {
	for path, text := range v.files() {
		if strings.HasPrefix(path, prefix) && strings.Contains(text, mark) {
			return true
		}
	}
	return false
}

func (v *vault) victim(kind int, mark string) victim {
	const shared = "wiki/concepts/shared.md"
	page := "wiki/concepts/" + mark + ".md"
	holds := func(pairs ...string) func() []bool {
		return func() (found []bool) {
			for i := 0; i < len(pairs); i += 2 {
				text, negated := strings.CutPrefix(pairs[i+1], "!")
				found = append(found, v.anyFileHas(pairs[i], text) != negated)
			}
			return found
		}
	}
	switch kind {
	case 0:
		traces := holds(page, mark, "index.md", mark)
		return victim{[]string{"write", page, "--set", "summary=New"}, "# " + mark, traces}
	case 1:
		return victim{[]string{"edit", "shared", "--append", mark}, "", holds(shared, mark)}
	case 2:
		ops := fmt.Sprintf(`[{"op": "write", "path": "ops/%s.md", "content": "%[1]s"},
			{"op": "edit", "page": "shared", "append": "%[1]s"}]`, mark)
		return victim{[]string{"apply"}, ops, holds("ops/", mark, shared, mark)}
	case 3:
		v.page(page, "# Moving\n")
		v.nexus("edit", "shared", "--append", "[["+mark+"]]")
		traces := holds(page, "!Moving", "wiki/entities/"+mark, "Moving", shared, mark+"-moved")
		return victim{[]string{"mv", mark, "wiki/entities/" + mark + "-moved.md"}, "", traces}
	case 4:
		v.page(page, "# Going\n")
		return victim{[]string{"rm", mark}, "", holds(page, "!Going", "index.md", "!"+mark)}
	case 5:
		id := decode[changeAnswer](v, v.nexus("edit", "shared", "--append", mark, "--json")).ID
		return victim{[]string{"undo", id}, "", holds(shared, "!"+mark)}
	case 6:
		return victim{[]string{"ingest", "-", "--name", mark}, mark, holds("raw/", mark)}
	case 7:
		return victim{[]string{"task", "add", mark}, "", holds("ops/tasks/", mark, "mocs/tasks.md", mark)}
	case 8:
		id := v.as("codex").id("edit", "shared", "--append", mark, "--propose")
		traces := holds(shared, mark, "ops/proposals/"+id, "status: approved")
		return victim{[]string{"proposal", "approve", id}, "", traces}
	case 9:
		v.save("notes/"+mark+".md", "Saved in Obsidian\n")
		return victim{[]string{"sync"}, "", holds()}
	}
	traces := holds("logs/journal/", mark, "plans/", mark)
	return victim{[]string{"closeout", "--journal", mark, "--next", mark}, "", traces}
}

func TestKilledAtRandomMoments(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	v := newVault(t)
	v.page("wiki/concepts/shared.md", "# Shared\n")
	random := rand.New(rand.NewPCG(*seed, 0))
	interrupted := 0
	for round := range size(22, 300) {
		mark := fmt.Sprintf("mark-%d-end", round)
		why := fmt.Sprintf("reason-%d-end", round)
		change := v.victim(round%11, mark)
		v.kill(random, change.stdin, append(change.args, "-m", why)...)
		if records, _ := filepath.Glob(v.path(".nexus/state/wal/*")); len(records) > 0 {
			interrupted++
		}

		logged := strings.Count(v.nexus("log", "-n", "3"), why)
		for i, there := range change.traces() {
			if there != (logged == 1) {
				t.Fatalf("round %d, %q: logged %d times, and trace %d is %v", round, change.args, logged, i, there)
			}
		}
		ok(t, filepath.WalkDir(v.path(".git"), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".lock") {
				t.Fatalf("round %d left %s", round, path)
			}
			return err
		}))
		v.git("commit", "--allow-empty", "-qm", "A person's commit")
		equal(t, v.git("diff", "--name-only", "HEAD~", "HEAD"), "")
		equal(t, v.git("diff", "--name-only", "HEAD"), "")
	}
	t.Logf("%d kills left a transaction to recover", interrupted)
	v.nexus("sync")
	v.nexus("lint")
	v.clean()
}

// kill starts a command and kills it at a random moment. Most of a process's
// life is its start, so the clock runs from its first write.
func (v *vault) kill(random *rand.Rand, stdin string, args ...string) {
	cmd := v.command(binary, args...)
	cmd.Stdin = strings.NewReader(stdin)
	ok(v, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	for waiting := true; waiting && !v.writing(); {
		select {
		case <-exited:
			waiting = false
		case <-time.After(100 * time.Microsecond):
		}
	}
	time.Sleep(time.Duration(random.IntN(12_000)) * time.Microsecond)
	_ = cmd.Process.Kill()
	<-exited
}

func TestKilledWhileMerging(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	random := rand.New(rand.NewPCG(*seed, 1))
	for round := range size(4, 40) {
		mark := fmt.Sprintf("mark-%d-end", round)
		a.page("wiki/concepts/"+mark+".md", "# New\n")
		a.nexus("edit", "tea", "--append", mark)
		a.nexus("sync", "--remote")
		if round%2 == 1 { // else b only moves forward
			b.nexus("say", "Meanwhile")
		}
		b.kill(random, "", "sync", "--remote")
		arrived := strings.Contains(b.nexus("ls"), mark)
		equal(t, strings.Contains(b.read(tea), mark), arrived)
		equal(t, strings.Contains(b.read("log.md"), mark), arrived)
		b.clean()
		converge(b, a)
		has(t, b.read(tea), mark)
	}
	b.nexus("lint")
}

func (v *vault) writing() bool {
	staged, _ := filepath.Glob(v.path(".nexus/state/[tw][ma][pl]/*"))
	return len(staged) > 0
}
