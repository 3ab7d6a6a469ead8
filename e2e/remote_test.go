package e2e

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
)

// clones returns two clones of one vault, whose remote is a folder.
func clones(t *testing.T) (a, b *vault) {
	t.Helper()
	t.Parallel()
	remote := emptyFolder(t)
	a = newVault(t).with("NEXUS_NOW=2030-03-02T09:00:00Z")
	b = emptyFolder(t).with("NEXUS_NOW=2030-03-03T09:00:00Z")
	a.page(tea, "# Tea\nFirst\n\nMiddle\n\nLast\n")
	remote.git("init", "-q", "--bare", "-b", strings.TrimSpace(a.git("branch", "--show-current")))
	a.git("remote", "add", "origin", remote.dir)
	has(t, a.nexus("sync", "--remote"), "Pushed")
	b.git("clone", "-q", remote.dir, ".")
	b.nexus("init")
	return a, b
}

func converge(a, b *vault) (warnings string) {
	a.Helper()
	a.nexus("sync", "--remote")
	o := b.try("", "sync", "--remote")
	b.succeed(o, nil)
	a.nexus("sync", "--remote")
	has(a, b.nexus("sync", "--remote"), "Level with")
	equal(a, a.git("rev-parse", "HEAD"), b.git("rev-parse", "HEAD"))
	a.clean()
	b.clean()
	return o.err
}

func TestTwoBusyClonesConverge(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a = a.with("NEXUS_NOW=2030-03-03T08:00:00Z")
	var ids []string
	for i, v := range []*vault{a, b} {
		for j := range 10 + 9*i { // enough to rotate the log, once and twice
			ids = append(ids, v.id("say", fmt.Sprint(i, j, strings.Repeat(" word", 3100))))
		}
		v.page(fmt.Sprintf("wiki/concepts/page%d.md", i), "# Page\n")
		v.nexus("handoff", "--project", "atlas", "--did", fmt.Sprint("Work ", i))
		v.nexus("task", "add", fmt.Sprint("Task ", i))
		v.nexus("brief")
		journal := fmt.Sprint("Journal ", i)
		v.nexus("closeout", "--journal", journal, "--next", "Shared goal", "--next", fmt.Sprint("Goal ", i))
	}
	a.nexus("edit", "tea", "--replace", "First", "--with", "First, by a")
	ownerLater := b.as("owner").with("NEXUS_NOW=2030-03-04T01:00:00Z")
	ownerLater.nexus("edit", "tea", "--replace", "Last", "--with", "Last, by b")
	a.nexus("mv", "tea", "wiki/entities/tea.md")
	equal(t, converge(a, b), "")

	log := a.nexus("log", "-n", "0")
	for _, id := range ids {
		equal(t, strings.Count(log, id), 1)
	}
	has(t, a.read("wiki/entities/tea.md"), "First, by a", "Last, by b", "agent: owner")
	has(t, a.read("index.md"), "page0", "page1")
	has(t, a.read("mocs/tasks.md"), "Task 0", "Task 1")
	has(t, a.read("briefings/2030-03-03.md"), "page0", "page1")
	has(t, a.read("logs/journal/2030-03-03.md"), "Journal 0", "Journal 1")
	has(t, a.read("wiki/projects/atlas/atlas-handoffs.md"), "Work 0", "Work 1")
	has(t, a.read("plans/2030-03-04.md"), "Goal 0", "Goal 1")
	equal(t, strings.Count(a.read("plans/2030-03-04.md"), "Shared goal"), 1)
	a.nexus("lint")
	b.nexus("lint")
}

func TestClashKeepsBothVersionsAndTellsTheOwner(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.page("wiki/concepts/gone.md", "# Gone\n")
	converge(a, b)
	a.nexus("edit", "tea", "--replace", "Middle", "--with", "By a")
	b.nexus("edit", "tea", "--replace", "Middle", "--with", "By b")
	a.nexus("rm", "gone")
	b.nexus("edit", "gone", "--append", "Still wanted")
	has(t, converge(a, b), "both clones changed the same lines", "removed it")
	has(t, a.read(tea), "By b", "!<<<<")
	has(t, a.read("wiki/concepts/gone.md"), "Still wanted")
	equal(t, a.anyFileHas("wiki/concepts/tea (nexus conflict", "By a"), true)
	a.refuses(1, "merge-conflict", "", "lint")
	has(t, b.nexus("brief"), "Waiting for you", "two versions to reconcile", "removed it")
}

func TestSourcesOfOneNameKeepTheirCitations(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.env = b.env
	for animal, v := range map[string]*vault{"cats": a, "dogs": b} {
		v.succeed(v.try("All about "+animal, "ingest", "-", "--name", "notes"), nil)
		v.page("wiki/concepts/"+animal+".md", "# "+animal+"\n", "--set", "sources=raw/2030-03-03-notes.md")
	}
	converge(a, b)
	for _, animal := range []string{"cats", "dogs"} {
		has(t, a.read(first(`(raw/[^,]+)`, a.nexus("links", animal))), animal)
	}
	a.nexus("lint")
}

func TestPullSparesAnUncommittedEdit(t *testing.T) {
	a, b := clones(t)
	a.nexus("edit", "tea", "--append", "By a")
	a.nexus("sync", "--remote")
	mine := b.read(tea) + "ghp_" + "Zx81Kq07mN3vB5tY9wLc2Rd4Hs6Jf0Pa1UeG\n"
	b.save(tea, mine)
	b.refuses(7, "not committed", "", "sync", "--remote")
	equal(t, b.read(tea), mine)
}

func TestPlainGitPullMergesTheLog(t *testing.T) {
	a, b := clones(t)
	a.page("wiki/concepts/a.md", "# A\n", "-m", "From a")
	b.page("wiki/concepts/b.md", "# B\n", "-m", "From b")
	a.git("push", "-q")
	b.git("pull", "-q", "--no-rebase", "--no-edit")
	has(t, b.read("log.md"), "From a", "From b", "!<<<<")
	b.nexus("sync")
	has(t, b.read("index.md"), "concepts/a", "concepts/b")
	b.nexus("lint")
}

func TestSyncRestoresWhatAWrongMergeDropped(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.nexus("say", "From a")
	b.nexus("say", "From b")
	a.git("push", "-q")
	b.git("pull", "-q", "--no-rebase", "--no-edit", "-s", "ours")
	b.refuses(1, "log-rewritten", "", "lint")
	b.nexus("sync")
	has(t, b.read("log.md"), "From a", "From b")
	b.nexus("lint")
}

func TestClonesThatImportTheSameCountItOnce(t *testing.T) {
	a, b := clones(t)
	const prompt = `{"type":"user","sessionId":"%[1]s","uuid":"u","timestamp":"2030-03-01T12:00:00Z",` +
		`"message":{"content":"On %[1]s"}}` + "\n"
	const reply = `{"type":"assistant","uuid":"a","message":{"id":"%[1]s","content":"Yes","usage":{"output_tokens":3}}}`
	for own, v := range map[string]*vault{"a": a, "b": b} {
		store := emptyFolder(t)
		store.save("both.jsonl", fmt.Sprintf(prompt+reply, "c"))
		store.save("own.jsonl", fmt.Sprintf(prompt+reply, own))
		v.as("owner").nexus("import", store.dir)
	}
	equal(t, converge(a, b), "")
	for _, v := range []*vault{a, b} {
		_, total := v.usage()
		equal(t, total.Output, 3*3)
		equal(t, strings.Count(v.conversations(), "\n# On "), 3)
		has(t, v.nexus("lint"), "0 errors")
	}
}
