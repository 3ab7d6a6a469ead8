package e2e

import (
	"os"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
)

// These tests are of what a person does with real git in a vault.

// logged returns the lines of the entries that a sync adds.
func (v *vault) logged() string {
	v.Helper()
	before := len(v.read("log.md"))
	v.nexus("sync")
	has(v, v.nexus("sync"), "Nothing changed")
	return v.read("log.md")[before:]
}

func TestAnAmendedCommitIsLogged(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*vault){"unsigned": func(*vault) {}, "signed": (*vault).signWithSSH} {
		t.Run(name, func(t *testing.T) {
			needs(t, "ssh-keygen")
			v := teaVault(t)
			prepare(v)
			v.nexus("edit", "tea", "--append", "By the agent")
			v.git("commit", "-q", "--amend", "--no-edit", "--allow-empty", "--date=2001-01-01T00:00:00Z")
			equal(t, v.logged(), "")

			v.save(tea, v.read(tea)+"Slipped in\n")
			v.save("notes/extra.md", "Extra\n")
			v.git("add", ".")
			v.git("commit", "-q", "--amend", "--no-edit")
			has(t, v.logged(), "changed `"+tea, "created `notes/extra.md", "Amended")
			v.as("owner").nexus("undo", v.last().ID)
			has(t, v.read(tea), "By the agent", "!Slipped in")

			v.page("wiki/concepts/dropped.md", "# Dropped\n")
			v.git("rm", "-q", "wiki/concepts/dropped.md")
			v.git("commit", "-q", "--amend", "--no-edit")
			has(t, v.logged(), "removed `wiki/concepts/dropped.md")
			v.nexus("lint")
		})
	}
}

func TestEachOfAPersonsCommitsIsLoggedOnce(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.git("branch", "side")
	for _, text := range []string{"A\n", "B\n", "A\n", "B\n"} {
		v.save("notes/flip.md", text)
		v.git("add", ".")
		v.git("commit", "-qm", "Flip")
		has(t, v.logged(), "notes/flip.md")
	}
	v.nexus("edit", "tea", "--append", "More")
	v.git("checkout", "-q", "side")
	v.save("notes/side.md", "Side\n")
	v.git("add", ".")
	v.git("commit", "-qm", "On the side")
	v.git("checkout", "-q", "main")
	v.git("rebase", "-q", "side")
	has(t, v.logged(), "notes/side.md", "!flip.md", "!tea.md")

	v.git("reset", "-q", "--soft", "side")
	v.git("commit", "-qm", "All in one")
	has(t, v.logged(), "!tea.md")
	v.nexus("lint")
}

func TestAnEditMadeInAMergeIsLogged(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.page("wiki/concepts/a.md", "# A\n")
	a.git("push", "-q")
	b.page("wiki/concepts/b.md", "# B\n")
	b.git("pull", "-q", "--no-rebase", "--no-commit")
	b.save(tea, b.read(tea)+"Slipped in\n")
	b.git("commit", "-qam", "Merge")
	has(t, b.logged(), "changed `"+tea, "!concepts/a.md", "!concepts/b.md", "!changed `index.md")
}

func TestTheFirstCommitsOfAShallowCloneAreLogged(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	clone := emptyFolder(t)
	v.git("commit", "-q", "--allow-empty", "-m", "A person's")
	clone.git("clone", "-q", "--depth=1", "file://"+v.dir, ".")
	clone.save(tea, clone.read(tea)+"By hand\n")
	clone.git("commit", "-qam", "By hand")
	has(t, clone.logged(), "changed `"+tea)
}

func TestResetAndStashLeaveNoFalseFinding(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.nexus("edit", "tea", "--append", "Taken back")
	v.git("reset", "-q", "--hard", "HEAD~")
	equal(t, v.logged(), "")

	v.save(tea, v.read(tea)+"Stashed\n")
	v.git("stash", "-q")
	v.nexus("edit", "tea", "--append", "Meanwhile")
	finish(v.command("git", "stash", "pop"), "")
	v.refusesWhole(7, "unresolved conflicts", "", "sync")
	v.save(tea, "# Tea\nResolved\n")
	v.git("add", ".")
	has(t, v.logged(), "changed `"+tea)
	has(t, v.try("", "lint").out, "!log-rewritten")
}

// waiting makes changes while git is locked.
func (v *vault) waiting(changes func()) {
	v.save(".git/index.lock", "")
	changes()
	ok(v, os.Remove(v.path(".git/index.lock")))
}

func TestAWaitingCommitBelongsToItsBranch(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	const fresh = "wiki/concepts/fresh.md"
	for name, commands := range map[string][2]string{
		"stashed":            {"stash -uq; checkout -q side", "checkout -q main"},
		"stashed and popped": {"stash -uq; checkout -q side", "checkout -q main; stash pop -q"},
		"carried along":      {"checkout -q side", "checkout -qf main"},
		"thrown away":        {"checkout -qf side; clean -qfd", "checkout -q main"},
	} {
		t.Run(name, func(t *testing.T) {
			v := teaVault(t)
			v.git("branch", "side")
			v.waiting(func() {
				v.as("owner").nexus("apply", "--file", v.draft(`[{"op": "mv", "page": "tea", "to": "chai"},
					{"op": "write", "path": "`+fresh+`", "content": "# Fresh\n", "set": {"summary": "New"}}]`))
			})
			for command := range strings.SplitSeq(commands[0], ";") {
				v.git(strings.Fields(command)...)
			}
			v.nexus("sync")
			has(t, v.git("ls-tree", "-r", "side"), tea, "!"+fresh, "!chai")
			has(t, v.nexus("doctor"), "waits until its branch is checked out: main")
			for command := range strings.SplitSeq(commands[1], ";") {
				v.git(strings.Fields(command)...)
			}
			v.nexus("ls")
			has(t, v.git("show", "--stat", "--format=%an", "main"), "owner", "fresh.md", "chai.md")
			v.clean()
			equal(t, v.logged(), "")
		})
	}
}

// draft saves a text outside the vault.
func (v *vault) draft(text string) string {
	file := v.home + "/draft"
	ok(v, os.WriteFile(file, []byte(text), 0o666))
	return file
}

func TestAWaitingCommitFollowsARenamedBranch(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.waiting(func() { v.nexus("edit", "tea", "--append", "More") })
	v.git("branch", "-m", "trunk")
	v.nexus("ls")
	has(t, v.git("show", "trunk:"+tea), "More")
	v.clean()
}

func TestNothingIsWrittenOnAnOldCommit(t *testing.T) {
	v := teaVault(t).with("NEXUS_NOW=2030-03-02T09:00:00Z")
	v.git("checkout", "-q", "HEAD~")
	v.refusesWhole(7, "Check out a branch", "", "say", "Hello")
	v.refusesWhole(7, "Check out a branch", "", "sync")
	equal(t, v.nexus("tick"), "")
	v.clean()
	v.git("checkout", "-q", "main")
	has(t, v.nexus("tick", "--print"), "Briefing", "!failed")
	v.nexus("lint")
}

func TestARevertIsLoggedAndKeepsTheEntryThatItReverts(t *testing.T) {
	v := teaVault(t)
	id := v.id("edit", "tea", "--append", "Reverted")
	v.git("revert", "--no-edit", "HEAD")
	has(t, v.logged(), id, "commit | Revert", "changed `"+tea)
	v.nexus("lint")
}

func TestGitSeesNoEditInWhatNexusCommitted(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	for name, settings := range map[string]string{
		"written directly": "",
		"through git":      "[core]\nsharedRepository = group\n",
	} {
		t.Run(name, func(t *testing.T) {
			v := teaVault(t)
			v.save(".git/config", v.read(".git/config")+settings)
			v.nexus("edit", "tea", "--append", "More")
			v.git("diff-index", "--quiet", "HEAD")
			v.git("reset", "-q", "--keep", "HEAD~")

			// An edit of the same size, in the same second, must not hide behind the index's times.
			v.nexus("edit", "tea", "--append", "Again")
			v.save(tea, strings.Replace(v.read(tea), "Again", "Other", 1))
			v.nexus("say", "Meanwhile")
			has(t, v.git("status", "--porcelain"), " M "+tea)
		})
	}
}

func TestWhatWaitedOnADeletedBranchIsAnOutsideEdit(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.git("checkout", "-qb", "side")
	v.git("commit", "-q", "--allow-empty", "-m", "On the side")
	v.waiting(func() { v.page("wiki/concepts/fresh.md", "# Fresh\n") })
	v.git("checkout", "-q", "main")
	v.git("branch", "-qD", "side")
	v.nexus("sync")
	v.clean()
}

func TestWhatAMergeDropsIsLoggedAndCanBeBroughtBack(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	for name, merge := range map[string]struct{ strategy, dropped, kept string }{
		"theirs": {"--strategy=ours", "By a", "By b"},
		"ours":   {"--strategy-option=theirs", "By b", "By a"},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := clones(t)
			b.env = a.env
			b.addAttributes("tea.md merge=text")
			converge(a, b)
			a.nexus("edit", "tea", "--replace", "Middle", "--with", "By a")
			a.git("push", "-q")
			b.nexus("edit", "tea", "--replace", "Middle", "--with", "By b")
			b.page("wiki/concepts/b.md", "# B\n")
			b.git("pull", "-q", "--no-rebase", "--no-edit", merge.strategy)
			b.nexus("sync")
			has(t, b.read(tea), merge.kept)
			id := b.git("rev-list", "--merges", "-1", "HEAD")[:12]
			has(t, b.nexus("log", id), "-"+merge.dropped, "+"+merge.kept, "!concepts/b.md")
			b.as("owner").nexus("undo", id)
			has(t, b.read(tea), merge.dropped)
		})
	}
}

func TestAPageThatAMergeLeavesOutIsLoggedAsRemoved(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.page("wiki/concepts/a.md", "# A\n")
	a.git("push", "-q")
	b.nexus("say", "From b")
	b.git("pull", "-q", "--no-rebase", "--no-edit", "--strategy=ours")
	has(t, b.logged(), "removed `wiki/concepts/a.md")
}

func TestAnEditThatGitMergedIntoAMovedPageIsNotTakenForDropped(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	b.env = a.env
	a.nexus("edit", "tea", "--append", "By a")
	a.git("push", "-q")
	b.nexus("mv", "tea", "chai")
	b.git("pull", "-q", "--no-rebase", "--no-edit")
	has(t, b.logged(), "changed `wiki/concepts/chai.md", "!removed")
}
