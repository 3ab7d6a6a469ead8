package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestHandoffsConvergeRoundAfterRound(t *testing.T) {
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
	a, b := clones(t)
	for _, file := range []string{"notes/plain/y.md", "notes/littered/y.md", "notes/busy/y.md", "notes/file", "notes/edited"} {
		a.save(file, "Text of "+file)
	}
	converge(a, b)
	for _, name := range []string{"plain", "littered", "busy", "file", "edited"} {
		ok(t, os.RemoveAll(a.path("notes/"+name)))
	}
	for _, file := range []string{"notes/plain", "notes/littered", "notes/busy", "notes/file/z.md", "notes/edited/z.md"} {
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
	a, b := clones(t)
	a.save(".gitignore", a.read(".gitignore")+"tea.md\n")
	a.git("rm", "-q", "--cached", tea)
	a.git("commit", "-qam", "Keep it private")
	converge(a, b)
	has(t, b.read(tea), "Middle")
	has(t, b.git("ls-files"), "!"+tea)
}

func TestAnEmptyFileIsNoOtherFilesPast(t *testing.T) {
	a, b := clones(t)
	a.save("Untitled.md", "")
	converge(a, b)
	ok(t, os.Remove(a.path("Untitled.md")))
	a.save("wiki/.gitkeep", "")
	b.save("Untitled.md", "My long draft\n")
	converge(a, b)
	equal(t, [2]string{a.read("Untitled.md"), a.read("wiki/.gitkeep")}, [2]string{"My long draft\n", ""})
}

func TestAnEditFollowsAPageThatWasMovedAndRewritten(t *testing.T) {
	a, b := clones(t)
	a.nexus("mv", "tea", "chai")
	a.nexus("edit", "chai", "--replace", "# Tea\nFirst\n\nMiddle", "--with", "# Chai\nAll\nof\nit\nnew")
	b.nexus("edit", "tea", "--append", "By b")
	converge(a, b)
	has(t, a.read("wiki/concepts/chai.md"), "# Chai", "By b")
	equal(t, a.exists(tea), false)
}

func TestContextShowsWhatArrivedWithAnEarlierTime(t *testing.T) {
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
