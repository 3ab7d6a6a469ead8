package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
)

const tea = "wiki/concepts/tea.md"

func teaVault(t *testing.T) *vault {
	t.Helper()
	t.Parallel()
	v := newVault(t)
	v.page(tea, "# Tea\nGreen leaves.\n")
	return v
}

// deferred writes as codex while git cannot commit, and checks that the commit follows under that name.
func (v *vault) deferred(mend func()) {
	v.Helper()
	o := v.as("codex").try("# Q\n", "write", "wiki/queries/q.md", "--set", "summary=Q", "--json")
	equal(v, decode[changeAnswer](v, v.succeed(o, nil)).Committed, false)
	has(v, v.read("log.md"), "wiki/queries/q.md")
	mend()
	v.nexus("say", "Back")
	equal(v, v.git("log", "-2", "--format=%an"), "hermes\ncodex\n")
	v.clean()
}

func TestAnotherProgramsGitLockIsNeverRemoved(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.save(".git/index.lock", "")
	v.deferred(func() { ok(t, os.Remove(v.path(".git/index.lock"))) })
}

func TestDetachedHead(t *testing.T) {
	v := teaVault(t)
	branch := strings.TrimSpace(v.git("branch", "--show-current"))
	v.git("checkout", "-q", "--detach")
	v.deferred(func() { v.git("checkout", "-q", branch) })
}

func TestMergeInProgress(t *testing.T) {
	v := teaVault(t)
	v.git("checkout", "-qb", "side")
	v.save("side.md", "side\n")
	v.git("add", ".")
	v.git("commit", "-qm", "Side")
	v.git("checkout", "-q", "-")
	v.git("merge", "-q", "--no-ff", "--no-commit", "side")
	v.refuses(7, "kept in", "", "edit", "tea", "--append", "More")
	has(t, v.nexus("search", "leaves"), tea)
	v.git("merge", "--abort")
	v.nexus("edit", "tea", "--append", "More")
	v.clean()
}

func TestLinkedWorktree(t *testing.T) {
	v := teaVault(t)
	other := emptyFolder(t)
	v.git("worktree", "add", "-q", "-b", "other", other.dir)
	other.nexus("edit", "tea", "--append", "From the other tree")
	has(t, v.git("show", "other:"+tea), "From the other tree")
	has(t, v.read(tea), "!From the other tree")
	v.clean()
	other.clean()
}

func TestAutoCRLF(t *testing.T) {
	v := teaVault(t)
	v.succeed(v.try("A source\nin two lines\n", "ingest", "-", "--name", "s"), nil)
	clone := emptyFolder(t)
	clone.git("clone", "-q", "-c", "core.autocrlf=true", v.dir, ".")
	has(t, clone.read(tea), "\r\n")
	has(t, clone.nexus("sync"), "Nothing changed")
	clone.nexus("lint")
	before := clone.read(tea)
	id := decode[changeAnswer](v, clone.nexus("edit", "tea", "--append", "More", "--json")).ID
	has(t, clone.read(tea), "More\r\n")
	has(t, clone.git("show", "HEAD:"+tea), "!\r")
	clone.nexus("undo", id)
	equal(t, clone.read(tea), before)
	clone.clean()
}

func TestIgnoredTargetAndSymlinkLoop(t *testing.T) {
	v := teaVault(t)
	v.save(".gitignore", v.read(".gitignore")+"ops/private/\n")
	v.refuses(5, "git ignores", "text", "write", "ops/private/x.md")
	v.save("ops/private/diary.md", "the only copy")
	v.refuses(5, "git ignores", "", "rm", "diary")
	v.git("init", "-q", "ops/code")
	v.refuses(5, "git ignores", "text", "write", "ops/code/x.md")
	write := input{"path": "ops/private/x.md", "content": "text"}
	has(t, v.hook("hermes", "pre_tool_call", "write_file", write), "git ignores")
	if os.Symlink("loop", v.path("ops/loop")) != nil {
		t.Skip("this user cannot make symlinks")
	}
	ok(t, os.Symlink("..", v.path("wiki/up")))
	v.refuses(4, "loop", "text", "write", "ops/loop/x.md")
	equal(t, strings.Count(v.nexus("search", "leaves"), "tea.md"), 1)
	v.nexus("lint")
}

func TestDamagedCacheMendsItself(t *testing.T) {
	v := teaVault(t)
	for name, damage := range map[string]func([]byte) []byte{
		"halved":  func(data []byte) []byte { return data[:len(data)/2] },
		"emptied": func([]byte) []byte { return nil },
		"garbled": func(data []byte) []byte { return []byte(strings.Repeat("\xff", len(data))) },
	} {
		lint := v.nexus("lint")
		found := v.nexus("search", "leaves")
		cache, err := files(v.path(".nexus/cache"))
		ok(t, err)
		for path, data := range cache {
			v.save(filepath.Join(".nexus/cache", path), string(damage([]byte(data))))
		}
		if v.nexus("lint") != lint || v.nexus("search", "leaves") != found {
			t.Errorf("the answers changed with the cache %s", name)
		}
	}
}

func TestLimits(t *testing.T) {
	v := teaVault(t)
	write := []string{"write", "wiki/concepts/big.md", "--set", "summary=Big"}
	v.refuses(5, "16 MiB", strings.Repeat("word ", 4<<20), write...)
	v.refuses(5, "256 KiB", "---\nx: "+strings.Repeat("a", 300<<10)+"\n---\n", write...)
	const op = `{"op": "rm", "page": "x"}`
	v.refuses(5, "1,000", "["+strings.Repeat(op+",", 1000)+op+"]", "apply")
	v.refuses(5, "8 KiB", "", "search", strings.Repeat("word ", 2000))
	large := filepath.Join(v.home, "large.bin")
	ok(t, os.WriteFile(large, nil, 0o666))
	ok(t, os.Truncate(large, 91<<20))
	v.refuses(5, "90 MiB", "", "ingest", large)

	bomb := "---\na0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for name, text := range map[string]string{
		"bomb":     bomb + "tags: *a40\n---\n",
		"quotes":   strings.Repeat(">", 200_000) + " x\n",
		"lists":    strings.Repeat("- ", 100_000) + "x\n",
		"brackets": strings.Repeat("[", 300_000),
		"stars":    strings.Repeat("*a **b ", 50_000),
		"yaml":     "---\nx: " + strings.Repeat("[", 100_000) + "\n---\n",
	} {
		v.save("wiki/concepts/"+name+".md", text)
	}
	v.refuses(1, "wiki/concepts/bomb.md", "", "lint")
	has(t, v.nexus("search", "leaves"), tea)
	v.nexus("edit", "tea", "--append", "Work on the others goes on.")
}
