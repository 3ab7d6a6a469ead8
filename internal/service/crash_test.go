package service_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/storage/disk"
	"nexus/internal/upkeep/batch"
)

const manyFiles = `[
	{"op": "write", "path": "wiki/concepts/new.md", "content": "# New", "set": {"summary": "New"}},
	{"op": "edit", "page": "kept", "append": "More"},
	{"op": "mv", "page": "moved", "path": "wiki/entities/there.md"},
	{"op": "rm", "page": "gone"},
	{"op": "mv", "page": "wiki/box/", "path": "wiki/crate"},
	{"op": "mv", "page": "one.bin", "path": "wiki/three.bin"},
	{"op": "mv", "page": "two.bin", "path": "wiki/one.bin"},
	{"op": "mv", "page": "three.bin", "path": "wiki/two.bin"}
]`

func applyManyFiles(v *testvault.Vault) {
	r := batch.Request{JSON: []byte(manyFiles)}
	r.Message = "The big one"
	testvault.Must(v.As("hermes").Apply(context.Background(), r))
}

// TestMain lets the test binary stand in for a process that dies at one step of a transaction.
func TestMain(m *testing.M) {
	if root := os.Getenv("DYING_VAULT"); root != "" {
		var left atomic.Int64
		left.Store(int64(testvault.Must(strconv.Atoi(os.Getenv("DYING_STEP")))))
		v := &testvault.Vault{Root: root, Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
		disk.BeforeStep = func() {
			if left.Add(-1) < 0 {
				os.Exit(9)
			}
		}
		applyManyFiles(v)
		return
	}
	m.Run()
}

// busyVault has what manyFiles changes.
func busyVault(t *testing.T) *testvault.Vault {
	start := testvault.English(t)
	start.Page("hermes", "wiki/concepts/moved.md", "# Moved\n")
	start.Page("hermes", "wiki/concepts/kept.md", "# Kept\n[[moved]]\n")
	start.Page("hermes", "wiki/concepts/gone.md", "# Gone\n")
	start.Page("hermes", "wiki/box/inside.md", "[Moved](../concepts/moved.md)\n", "type=concept")
	start.Save(".git/info/exclude", "/wiki/box/private.bin\n")
	for _, file := range []string{"wiki/box/photo.bin", "wiki/box/private.bin", "wiki/one.bin", "wiki/two.bin"} {
		start.Save(file, "Bytes of "+file)
	}
	start.Sync()
	return start
}

func copyOf(t *testing.T, start *testvault.Vault) *testvault.Vault {
	v := &testvault.Vault{T: t, Root: testvault.Must(filepath.EvalSymlinks(t.TempDir())), Now: start.Now}
	v.Check(os.CopyFS(v.Root, os.DirFS(start.Root)))
	return v
}

// atEachStep kills the transaction at each step in turn, in a copy of one vault with these git settings.
func atEachStep(t *testing.T, settings string, check func(v *testvault.Vault, before, after map[string]string)) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil || testing.Short() {
		t.Skip("this needs git, and a process for each step")
	}
	start := busyVault(t)
	start.Save(".git/config", start.Read(".git/config")+settings)
	whole := copyOf(t, start)
	applyManyFiles(whole)
	for step := 0; ; step++ {
		v := copyOf(t, start)
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(),
			"DYING_VAULT="+v.Root, fmt.Sprint("DYING_STEP=", step), "GORACE=atexit_sleep_ms=0")
		out, err := child.CombinedOutput()
		if err == nil && step >= 12 {
			return
		}
		if child.ProcessState.ExitCode() != 9 {
			t.Fatalf("step %d: %v\n%s", step, err, out)
		}
		t.Log("step", step)
		check(v, start.Files(), whole.Files())
	}
}

func TestCrashAtEachStepIsWhollyThereOrWhollyAbsent(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	t.Run("written directly", func(t *testing.T) { isWhollyThereOrWhollyAbsent(t, "") })
	t.Run("through git", func(t *testing.T) {
		isWhollyThereOrWhollyAbsent(t, "[core]\n\tsharedRepository = group\n")
	})
}

func isWhollyThereOrWhollyAbsent(t *testing.T, settings string) {
	atEachStep(t, settings, func(v *testvault.Vault, before, after map[string]string) {
		v.Snapshot() // even a reader recovers
		logged := strings.Count(v.Read("log.md"), "The big one")
		if want := map[int]map[string]string{0: before, 1: after}[logged]; !maps.Equal(v.Files(), want) {
			t.Fatalf("logged %d times, with the files %q", logged, v.Files())
		}
		v.Git("commit", "--allow-empty", "-m", "A person's commit")
		if status := v.Git("status", "--porcelain") + v.Git("diff", "--name-only", "HEAD~", "HEAD"); status != "" {
			t.Fatal(status)
		}
		if n := strings.Count(v.Git("log", "--format=%an %s"), "hermes apply: The big one"); n != logged {
			t.Fatalf("%d commits for %d entries", n, logged)
		}
		v.Git("fsck", "--strict")
	})
}

func TestEditAfterACrashIsKept(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	atEachStep(t, "", func(v *testvault.Vault, _, _ map[string]string) {
		const kept, mine = "wiki/concepts/kept.md", "A person's words\n"
		v.Save(kept, mine)
		v.Sync()
		if v.Read(kept) != mine || v.Git("status", "--porcelain") != "" {
			t.Fatalf("the page says %q", v.Read(kept))
		}
		if strings.Contains(v.Read("log.md"), "The big one") && !strings.Contains(v.Git("log", "-p"), "+More") {
			t.Fatal("the agent's version is lost")
		}
	})
}

// Another program saves a file at each step in turn, which rolls the transaction back, and it is planned again.
func TestSaveAtEachStepIsKept(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	const inside, mine = "wiki/box/inside.md", "A person's words\n"
	defer func() { disk.BeforeStep = func() {} }()
	start := busyVault(t)
	for step := int64(0); ; step++ {
		v := copyOf(t, start)
		var taken atomic.Int64
		saved := false
		disk.BeforeStep = func() {
			if taken.Add(1) == step+1 && v.Read("wiki/concepts/kept.md") == start.Read("wiki/concepts/kept.md") {
				v.Save("index.md", mine+v.Read("index.md"))
				saved = true
			}
		}
		applyManyFiles(v)
		if !saved {
			return
		}
		files := v.Files()
		t.Log("step", step)
		expect.Equal(t, "the index starts with the person's words", strings.HasPrefix(files["index.md"], mine), true)
		expect.Equal(t, "the ignored file", files["wiki/crate/private.bin"], "Bytes of wiki/box/private.bin")
		expect.Equal(t, "the swapped file", files["wiki/one.bin"], "Bytes of wiki/two.bin")
		expect.Equal(t, "the old place", files[inside], "")
		expect.Text(t, files["wiki/crate/inside.md"], "there.md")
	}
}
