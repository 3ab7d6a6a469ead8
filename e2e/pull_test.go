package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
)

func TestHandoffsConvergeRoundAfterRound(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	b.env = a.env // so that even the headings are the same
	work := func(v *vault, what string) {
		v.nexus("handoff", "--project", "atlas", "--did", what, "--next", "Go on")
		v.nexus("edit", "tea", "--append", what)
		v.nexus("sync", "--remote")
	}
	for _, round := range []string{"1", "2"} {
		work(a, "first"+round)
		work(b, "second"+round)
		work(b, "third"+round)
	}
	converge(a, b)
	for _, file := range []string{tea, "wiki/projects/atlas/atlas-handoffs.md"} {
		for _, what := range []string{"first1", "second1", "third1", "first2", "second2", "third2"} {
			equal(t, strings.Count(a.read(file), what), 1)
		}
	}
	has(t, a.git("ls-files"), "!conflict")
}

func TestAFolderAndAFileTradePlaces(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	for _, file := range []string{
		"notes/plain/y.md", "notes/littered/y.md", "notes/busy/y.md", "notes/file", "notes/edited",
	} {
		a.save(file, "Text of "+file)
	}
	converge(a, b)
	for _, name := range []string{"plain", "littered", "busy", "file", "edited"} {
		ok(t, os.RemoveAll(a.path("notes/"+name)))
	}
	for _, file := range []string{
		"notes/plain", "notes/littered", "notes/busy", "notes/file/z.md", "notes/edited/z.md",
	} {
		a.save(file, "Now "+file)
	}
	b.save("notes/littered/.env", "Ignored")
	b.save("notes/busy/mine.md", "Mine")
	b.save("notes/edited", "Edited")
	converge(a, b)
	for _, file := range []string{"notes/plain", "notes/littered", "notes/file/z.md", "notes/edited/z.md"} {
		equal(t, b.read(file), "Now "+file)
	}
	equal(t, a.read("notes/busy/mine.md"), "Mine")
	for prefix, text := range map[string]string{"busy": "Now notes/busy", "edited": "Edited", "littered": "Ignored"} {
		equal(t, b.anyFileHas("notes/"+prefix+" (nexus conflict", text), true)
	}
	equal(t, a.anyFileHas("notes/", "Ignored"), false)
}

func TestEachCloneKeepsItsOwnWindows(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	const workspace, settings = ".obsidian/workspace.json", ".obsidian/app.json"
	a, b := clones(t)
	a.save(workspace, "{}")
	a.git("add", "-f", workspace)
	a.git("commit", "-qm", "Track it")
	converge(a, b)
	for text, v := range map[string]*vault{`{"by": "a"}`: a, `{"by": "b"}`: b} {
		v.save(workspace, text)
		v.save(settings, text)
	}
	has(t, converge(a, b), settings, "!"+workspace)
	has(t, a.git("ls-files"), "!conflict")

	a.git("rm", "-q", "--cached", workspace)
	a.git("commit", "-qm", "Stop tracking it")
	b.save(workspace, "Open tabs")
	converge(a, b)
	equal(t, b.read(workspace), "Open tabs")
	has(t, b.git("ls-files"), "!workspace")
}

func TestAFileThatLeavesGitStaysOnDisk(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.save(".gitignore", a.read(".gitignore")+"tea.md\n")
	a.git("rm", "-q", "--cached", tea)
	a.git("commit", "-qam", "Keep it private")
	converge(a, b)
	has(t, b.read(tea), "Middle")
	has(t, b.git("ls-files"), "!"+tea)
}

func TestAnEmptyFileIsNoOtherFilesPast(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.save("Untitled.md", "")
	converge(a, b)
	ok(t, os.Remove(a.path("Untitled.md")))
	a.save("wiki/.gitkeep", "")
	b.save("Untitled.md", "My long draft\n")
	converge(a, b)
	equal(t, a.read("Untitled.md"), "My long draft\n")
	equal(t, a.read("wiki/.gitkeep"), "")
}

func TestAnEditFollowsAPageThatWasMovedAndRewritten(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.nexus("mv", "tea", "chai")
	a.nexus("edit", "chai", "--replace", "# Tea\nFirst\n\nMiddle", "--with", "# Chai\nAll\nof\nit\nnew")
	b.nexus("edit", "tea", "--append", "By b")
	converge(a, b)
	has(t, a.read("wiki/concepts/chai.md"), "# Chai", "By b")
	equal(t, a.exists(tea), false)
}

func TestContextShowsWhatArrivedWithAnEarlierTime(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	for name, order := range map[string]func(a, b *vault){
		"merged here":  func(a, b *vault) { converge(b, a) },
		"merged there": func(a, b *vault) { converge(a, b) },
		"rebased": func(a, b *vault) {
			b.nexus("sync", "--remote")
			a.git("pull", "-q", "--rebase")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := clones(t)
			b = b.as("codex").with("NEXUS_NOW=2030-02-01T09:00:00Z")
			b.nexus("say", "Offline work")
			b.nexus("say", "A word for you", "--for", "hermes")
			a.nexus("edit", "tea", "--append", "Later")
			order(a, b)
			has(t, a.nexus("context"), "Offline work", "A word for you")
			a.nexus("edit", "tea", "--append", "After reading that")
			has(t, a.nexus("context"), "!Offline work", "!A word for you")
		})
	}
}

func TestAClashInAnEncryptedFileIsNotPublished(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	needs(t, "base64")
	a, b := clones(t)
	b.home = a.home
	withFilter("base64", "base64 -d")(a)
	a.save(".gitattributes", strings.Replace(a.read(".gitattributes"), "wiki/**", "diary.md", 1))
	a.save("diary.md", "Start\n")
	converge(a, b)
	a.save("diary.md", "Secret of a\n")
	b.save("diary.md", "Secret of b\n")
	converge(a, b)
	equal(t, b.anyFileHas("diary (nexus conflict", "Secret of a"), true)
	has(t, b.git("log", "-p", "-m"), "!Secret of")
}

func TestAnEditFollowsAPageWhoseNameWasReused(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	for name, order := range map[string]func(a, b *vault){
		"moved there": func(a, b *vault) { converge(a, b) },
		"moved here":  func(a, b *vault) { converge(b, a) },
	} {
		t.Run(name, func(t *testing.T) {
			a, b := clones(t)
			a.page("wiki/concepts/left.md", "# Left\n")
			a.page("wiki/concepts/right.md", "# Right\n")
			converge(a, b)
			a.nexus("mv", "tea", "old-tea")
			a.nexus("mv", "left", "aside")
			a.nexus("mv", "right", "left")
			a.nexus("mv", "aside", "right")
			a.page(tea, "# New\n")
			b.nexus("edit", "tea", "--append", "On the old tea")
			b.nexus("edit", "left", "--append", "On the left")
			order(a, b)
			has(t, a.read("wiki/concepts/old-tea.md"), "Middle", "On the old tea")
			has(t, a.read(tea), "# New", "!On the")
			has(t, a.read("wiki/concepts/right.md"), "# Left", "On the left")
			has(t, a.read("wiki/concepts/left.md"), "# Right", "!On the")
		})
	}
}

func TestBothClonesAddToOneList(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.page("wiki/decisions/tiles.md", "# Tiles\n", "--set", "tags=[old, kept]", "--set", "status=draft")
	converge(a, b)
	a.nexus("edit", "tiles", "--add", "tags=first", "--remove", "tags=old")
	b.nexus("edit", "tiles", "--add", "tags=second")
	a.as("codex").nexus("decision", "object", "tiles", "Too slow")
	b.as("claude-code").nexus("decision", "object", "tiles", "Too large")
	equal(t, converge(a, b), "")
	has(t, a.read("wiki/decisions/tiles.md"), "tags: [kept, second, first]")
	has(t, a.nexus("lint"), "Too slow", "Too large")
}

func TestAConflictCopyIsNoSecondTask(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	added := a.nexus("task", "add", "Measure", "--for", "codex", "--json")
	id := decode[struct{ Task struct{ ID string } }](a, added).Task.ID
	converge(a, b)
	a.as("codex/one").nexus("task", "claim", id)
	b.as("codex/two").nexus("task", "claim", id)
	converge(a, b)
	equal(t, strings.Count(a.nexus("task", "ls"), id), 1)
}

func TestAPullPublishesNothingThatWasIgnored(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.save("notes/box/.gitignore", "*.key\n")
	a.save(".gitignore", a.read(".gitignore")+"/drafts/\n")
	converge(a, b)
	b.save("notes/box/my.key", "Private key")
	b.save("drafts/diary.md", "Private diary")
	a.as("owner").nexus("mv", "notes/box/", "notes/crate")
	rulesOfA := strings.NewReplacer("/drafts/\n", "", ".env\n", ".env\n/a.txt\n", "Thumbs.db", "/also-a.txt")
	a.save(".gitignore", rulesOfA.Replace(a.read(".gitignore")))
	b.save(".gitignore", strings.Replace(b.read(".gitignore"), "Thumbs.db", "/b.txt", 1))
	a.save("also-a.txt", "Private to a")
	b.save("b.txt", "Private to b")
	has(t, converge(a, b), "drafts/, notes/box/my.key")
	converge(a, b)
	has(t, a.git("log", "-p", "-m"), "!Private")
}

func TestAMergeThatWouldDropAFilterIsRefused(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	for _, mover := range []int{0, 1} {
		t.Run(fmt.Sprint("clone ", mover, " moves"), func(t *testing.T) {
			a, b := hiddenBox(t)
			both := []*vault{a, b}
			both[mover].as("owner").nexus("mv", "wiki/box/", "wiki/crate")
			both[1-mover].page("wiki/box/late.md", "# Late\nSecret\n", "--set", "type=concept")
			a.nexus("sync", "--remote")
			b.refusesWhole(6, "Add the line /wiki/box/late.md filter=hide", "", "sync", "--remote")
			b.addAttributes("/wiki/box/late.md filter=hide")
			converge(a, b)
			has(t, a.read("wiki/box/late.md"), "Secret")
			has(t, a.git("log", "-p", "-m"), "!Secret")
		})
	}
}

// hiddenBox has a folder whose own .gitattributes encrypts it.
func hiddenBox(t *testing.T) (a, b *vault) {
	needs(t, "base64")
	a, b = clones(t)
	b.home = a.home
	a.git("config", "--global", "filter.hide.clean", "base64")
	a.git("config", "--global", "filter.hide.smudge", "base64 -d")
	a.save("wiki/box/.gitattributes", "*.md filter=hide\n")
	a.nexus("sync")
	a.page("wiki/box/early.md", "# Early\nSecret\n", "--set", "type=concept")
	converge(a, b)
	return a, b
}

func TestNoVerbStoresAFilteredPageInTheClear(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v, other := hiddenBox(t)
	proposed := v.as("codex").id("edit", "early", "--append", "Secret too", "--propose")
	converge(v, other)
	has(t, other.nexus("proposal", "show", proposed), "+Secret too")
	v.nexus("proposal", "approve", proposed)
	has(t, v.nexus("doctor"), "log.md, index.md")

	var moved string
	v.waiting(func() {
		v.page("wiki/box/late.md", "# Late\nSecret\n", "--set", "type=concept")
		moved = v.id("mv", "wiki/box/", "wiki/crate")
	})
	v.page("wiki/crate/later.md", "# Later\nSecret\n", "--set", "type=concept")
	v.refusesWhole(5, "wiki/crate/later.md through the filter hide", "", "undo", moved)
	has(t, v.git("log", "-p"), "!Secret")
	v.clean()
}

func TestASyncPushesOnlyWhereGitWould(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, _ := clones(t)
	a.git("checkout", "-qb", "draft", "origin/main")
	a.refuses(8, "would publish it there", "", "sync", "--remote")
	a.git("checkout", "-q", "main")
	a.git("config", "remote.pushDefault", "mine")
	a.refuses(8, "pushes it to mine", "", "sync", "--remote")
	a.git("config", "--unset", "remote.pushDefault")

	a.git("config", "branch.main.remote", strings.TrimSpace(a.git("remote", "get-url", "origin")))
	a.nexus("say", "To a bare URL")
	has(t, a.nexus("sync", "--remote"), "Pushed")
	has(t, a.nexus("sync", "--remote"), "Level with")
}

func TestAPullLeavesOverlookedFilesOverlooked(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	const workspace = ".obsidian/workspace.json"
	a, b := clones(t)
	a.save(workspace, "{}")
	a.git("add", "-f", workspace)
	a.git("commit", "-qm", "Track it")
	converge(a, b)
	b.git("update-index", "--assume-unchanged", workspace)
	b.git("update-index", "--skip-worktree", tea)
	b.save(workspace, "Open tabs")
	b.save(tea, "Mine")
	a.save(workspace, "Other tabs")
	a.nexus("edit", "tea", "--append", "More")
	a.nexus("sync", "--remote")
	b.nexus("sync")
	b.refusesWhole(7, "git is told to overlook", "", "sync", "--remote")
	ok(t, os.Remove(b.path(tea)))
	converge(a, b)
	equal(t, b.read(workspace), "Open tabs")
	has(t, a.read(tea), "More")
}

func TestABriefingTellsOnceOfWhatArrivedWithAnEarlierTime(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	b.as("codex").with("NEXUS_NOW=2030-02-01T09:00:00Z").nexus("say", "Written offline", "--for", "owner")
	has(t, a.nexus("brief"), "!Written offline")
	converge(b, a)
	has(t, a.with("NEXUS_NOW=2030-03-03T09:00:00Z").nexus("brief"), "Written offline", "nexus log --since 2030-02-01")
	has(t, a.with("NEXUS_NOW=2030-03-04T09:00:00Z").nexus("brief"), "!Written offline")
}

func TestALessonThatOneCloneRetiredStaysRetired(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	b.nexus("lesson", "add", "Use tabs")
	id := decode[struct{ Lesson struct{ ID string } }](a, a.nexus("lesson", "add", "Use tabs", "--json")).Lesson.ID
	a.as("owner").nexus("lesson", "retire", id)
	equal(t, converge(a, b), "")
	has(t, b.nexus("lesson", "ls"), "!Use tabs")
	b.refuses(4, "only the owner", "", "lesson", "add", "Use tabs")
}
