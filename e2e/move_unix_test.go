//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"nexus/internal/fixture/testvault"
)

// inventory describes everything under a folder: its kind, mode and inode, and for a file its time.
func (v *vault) inventory(folder string) (lines []string) {
	v.Helper()
	ok(v, filepath.Walk(v.path(folder), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		line := fmt.Sprint(strings.TrimPrefix(path, v.path(folder)), info.Mode(), info.Sys().(*syscall.Stat_t).Ino)
		if !info.IsDir() {
			line += info.ModTime().String()
		}
		lines = append(lines, line)
		return nil
	}))
	return lines
}

const oldFolder, newFolder = "wiki/projects/p", "wiki/projects/q"

// clutteredVault has a folder with one of each thing that a folder can hold.
func clutteredVault(t *testing.T) *vault {
	v := teaVault(t)
	v.git("config", "core.filemode", "true")
	v.save(".gitignore", v.read(".gitignore")+oldFolder+"/private/\n*.log\n")
	v.page(oldFolder+"/page.md", "# Page\n")
	for _, file := range []string{
		"private/salary.md", "private/.hidden", "private/forced.txt", "own/salary.txt",
		"debug.log", "forced.log", ".gitkeep", "run.sh", "odd#name.png", "code/main.c",
	} {
		v.save(oldFolder+"/"+file, "Text of "+filepath.Ext(file))
	}
	v.save(oldFolder+"/.gitignore", "/own/\n")
	at := func(name string) string { return v.path(oldFolder + "/" + name) }
	v.git("init", "-q", at("code"))
	ok(t, os.Mkdir(at("empty"), 0o700))
	ok(t, os.Chmod(at("run.sh"), 0o750))
	ok(t, os.Symlink("page.md", at("link")))
	ok(t, os.Symlink("../../concepts", at("out")))
	ok(t, syscall.Mkfifo(at("pipe"), 0o600))
	ok(t, os.Chmod(at(""), 0o750))
	v.git("add", "-f", at("forced.log"), at("private/forced.txt"), at("link"), at("out"))
	v.git("commit", "-qm", "By hand")
	v.nexus("sync")
	return v
}

func TestAFolderMovesWholeAndComesBackWhole(t *testing.T) {
	v := clutteredVault(t)
	v.save(oldFolder+"/over-the-limit.iso", "")
	ok(t, os.Truncate(v.path(oldFolder+"/over-the-limit.iso"), 91<<20))
	things := v.inventory(oldFolder)
	inGit := v.git("ls-tree", "-r", "HEAD:"+oldFolder)
	status := v.git("status", "--porcelain")
	has(t, inGit, "100755", "120000", "forced.log", "!salary")
	isAt := func(here, gone string) {
		t.Helper()
		v.nexus("sync")
		equal(t, v.inventory(here), things)
		equal(t, v.git("ls-tree", "-r", "HEAD:"+here), inGit)
		equal(t, v.git("status", "--porcelain"), strings.ReplaceAll(status, oldFolder, here))
		equal(t, v.exists(gone), false)
	}
	o := v.try("", "mv", oldFolder+"/", newFolder)
	has(t, v.succeed(o, nil)+o.err, newFolder+"/private/ stays out of git")
	moved := v.last().ID
	isAt(newFolder, oldFolder)
	v.nexus("undo", moved)
	isAt(oldFolder, newFolder)
	v.nexus("apply", "--file", v.draft(`[{"op": "mv", "page": "wiki/projects/p/", "to": "wiki/projects/tmp"},
		{"op": "mv", "page": "wiki/projects/tmp/", "to": "wiki/projects/P"}]`))
	things[0] = v.inventory("wiki/projects/P")[0]
	isAt("wiki/projects/P", "wiki/projects/tmp")
	has(t, v.git("log", "-p", "--", "log.md", "index.md", "wiki"), "!salary")
}

func TestAFolderJoinsOneThatIsThere(t *testing.T) {
	v := clutteredVault(t).as("owner")
	ok(t, os.Remove(v.path(oldFolder+"/out")))
	v.save("wiki/entities/p/run.sh", "Another")
	v.refusesWhole(6, "wiki/entities/p/run.sh exists", "", "mv", oldFolder+"/", "wiki/entities")
	ok(t, os.Rename(v.path("wiki/entities/p/run.sh"), v.path("wiki/entities/p/other.sh")))
	v.nexus("sync")
	things := v.inventory(oldFolder)[1:]
	moved := v.id("mv", oldFolder+"/", "wiki/entities")
	has(t, strings.Join(v.inventory("wiki/entities/p"), "\n"), things...)
	equal(t, v.exists(oldFolder), false)
	v.nexus("undo", moved)
	equal(t, v.inventory(oldFolder)[1:], things)
	equal(t, len(v.inventory("wiki/entities/p")), 2)
}

func TestWhatCannotMoveWholeIsRefused(t *testing.T) {
	v := clutteredVault(t)
	const misled = "symlink " + oldFolder + "/out would no longer lead to wiki/concepts"
	v.refusesWhole(5, misled, "", "mv", oldFolder+"/", "wiki/p")
	v.refusesWhole(5, "git ignores", "", "mv", oldFolder+"/private/salary.md", "wiki/concepts/salary.md")
	v.refusesWhole(4, "codex may not write", "", "mv", oldFolder+"/empty/", "wiki/queries/empty", "--agent", "codex")
	v.save(".gitignore", v.read(".gitignore")+newFolder+"/*.sh\n")
	v.refusesWhole(5, "git ignores "+newFolder+"/run.sh", "", "mv", oldFolder+"/", newFolder)
	v.addAttributes(oldFolder + "/*.md filter=hide")
	v.refusesWhole(5, "without it", "", "mv", oldFolder+"/", "wiki/projects/r")
}

func TestAMendedFileKeepsItsMode(t *testing.T) {
	v := teaVault(t)
	v.page(oldFolder+"/page.md", "[t](../../concepts/tea.md)\n")
	ok(t, os.Chmod(v.path(oldFolder+"/page.md"), 0o600))
	v.nexus("mv", oldFolder+"/", "wiki/p")
	has(t, v.read("wiki/p/page.md"), "(../concepts/tea.md)")
	has(t, v.inventory("wiki/p")[1], "-rw-------")
}

func TestAPullBringsSymlinksAndModes(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.git("config", "core.filemode", "true")
	a.save("run.sh", "one\n\ntwo\n")
	a.save("turns", "A file")
	converge(a, b)
	ok(t, os.Chmod(a.path("run.sh"), 0o755))
	ok(t, os.Remove(a.path("turns")))
	ok(t, os.Symlink("wiki", a.path("turns")))
	a.git("commit", "-qam", "By hand")
	b.save("run.sh", "one\n\nthree\n")
	converge(a, b)
	has(t, b.git("ls-tree", "HEAD"), "100755", "120000")
	has(t, b.read("turns/concepts/tea.md"), "Middle")

	ok(t, os.Remove(a.path("turns")))
	a.save("turns/concepts/tea.md", "A folder now")
	a.git("add", "-A")
	a.git("commit", "-qm", "By hand")
	converge(a, b)
	equal(t, b.read("turns/concepts/tea.md"), "A folder now")
	has(t, b.read(tea), "Middle")
}

func TestAMoveIsNoWayRoundIgnoresOrZones(t *testing.T) {
	v := clutteredVault(t)
	ops := v.draft(`[{"op": "mv", "page": "wiki/projects/p/", "to": "wiki/projects/q"},
		{"op": "edit", "page": "wiki/projects/q/private/salary.md", "replace": "Text", "with": "Gone"}]`)
	v.refusesWhole(5, "git ignores", "", "apply", "--file", ops)

	v.save("wiki/x/concepts/.claude/settings.json", "{}")
	v.refusesWhole(4, "only the owner", "", "mv", "wiki/x/concepts/", "wiki/")

	v.save(".git/info/exclude", "/ops/scratch/\n")
	v.save("ops/scratch/concepts/draft.md", "No fields\n")
	v.nexus("mv", "ops/scratch/concepts/", "wiki/")
	equal(t, v.read("wiki/concepts/draft.md"), "No fields\n")
	v.page("wiki/concepts/more.md", "# More\n")
	has(t, v.git("ls-files"), "more.md", "!draft.md")
}

func TestUndoTakesAFileBackWhereItWasAddedByForce(t *testing.T) {
	v := clutteredVault(t)
	v.nexus("undo", v.id("mv", "forced.txt", "wiki/forced.txt"))
	has(t, v.git("ls-files"), oldFolder+"/private/forced.txt")
}

func TestSymlinksThatNexusLeavesAreNamed(t *testing.T) {
	v := teaVault(t)
	ok(t, os.Symlink("concepts/tea.md", v.path("wiki/link")))
	has(t, v.try("", "sync").err, "wiki/link:1: warning uncommitted")
	has(t, v.try("", "mv", "wiki/concepts/", "wiki/ideas").err, "wiki/link:1: warning broken-link")
}

func TestUndoOfARemovalKeepsTheExecutableBit(t *testing.T) {
	v := clutteredVault(t)
	v.nexus("undo", v.id("rm", "run.sh"))
	has(t, v.git("ls-tree", "HEAD", oldFolder+"/run.sh"), "100755")
	has(t, v.git("status", "--porcelain"), "!run.sh")
}
