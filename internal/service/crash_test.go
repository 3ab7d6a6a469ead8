package service_test

import (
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

	"nexus/internal/disk"
	"nexus/internal/service"
	"nexus/internal/testvault"
)

const manyFiles = `[{"op": "write", "path": "wiki/concepts/new.md", "content": "# New", "set": {"summary": "New"}},
	{"op": "edit", "page": "kept", "append": "More"}, {"op": "mv", "page": "moved", "path": "wiki/entities/there.md"}, {"op": "rm", "page": "gone"}]`

// TestMain lets the test binary stand in for a process that dies at one step of a transaction.
func TestMain(m *testing.M) {
	if root := os.Getenv("DYING_VAULT"); root != "" {
		var left atomic.Int64
		left.Store(int64(testvault.Must(strconv.Atoi(os.Getenv("DYING_STEP")))))
		v := &testvault.Vault{Root: root, Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
		disk.Step = func() {
			if left.Add(-1) < 0 {
				os.Exit(9)
			}
		}
		testvault.Must(v.As("hermes").Apply(manyFiles, service.Options{Message: "The big one"}))
		return
	}
	m.Run()
}

func git(v *testvault.Vault, args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=person", "-c", "user.email=person@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = v.Root, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		v.T.Fatal(args, err, string(out))
	}
	return string(out)
}

// atEachStep kills the transaction at each step in turn, in a copy of one vault.
func atEachStep(t *testing.T, check func(v *testvault.Vault, before, after map[string]string)) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil || testing.Short() {
		t.Skip("this needs git, and a process for each step")
	}
	start := testvault.New(t, t.TempDir(), "UTC", "en")
	start.Page("hermes", "wiki/concepts/moved.md", "# Moved\n")
	start.Page("hermes", "wiki/concepts/kept.md", "# Kept\n[[moved]]\n")
	start.Page("hermes", "wiki/concepts/gone.md", "# Gone\n")
	clone := func() *testvault.Vault {
		v := &testvault.Vault{T: t, Root: testvault.Must(filepath.EvalSymlinks(t.TempDir())), Now: start.Now}
		v.Check(os.CopyFS(v.Root, os.DirFS(start.Root)))
		return v
	}
	whole := clone()
	testvault.Must(whole.As("hermes").Apply(manyFiles, service.Options{}))
	for step := 0; ; step++ {
		v := clone()
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "DYING_VAULT="+v.Root, fmt.Sprint("DYING_STEP=", step), "GORACE=atexit_sleep_ms=0")
		if out, err := child.CombinedOutput(); err == nil && step >= 12 {
			return
		} else if child.ProcessState.ExitCode() != 9 {
			t.Fatalf("step %d: %v\n%s", step, err, out)
		}
		t.Log("step", step)
		check(v, start.Files(), whole.Files())
	}
}

func TestCrashAtEachStepIsWhollyThereOrWhollyAbsent(t *testing.T) {
	atEachStep(t, func(v *testvault.Vault, before, after map[string]string) {
		v.Snapshot() // even a reader recovers
		logged := strings.Count(v.Read("log.md"), "The big one")
		if want := map[int]map[string]string{0: before, 1: after}[logged]; !maps.Equal(v.Files(), want) {
			t.Fatalf("logged %d times, with the files %q", logged, v.Files())
		}
		git(v, "commit", "--allow-empty", "-m", "A person's commit")
		if status := git(v, "status", "--porcelain") + git(v, "diff", "--name-only", "HEAD~", "HEAD"); status != "" {
			t.Fatal(status)
		}
		if n := strings.Count(git(v, "log", "--format=%an %s"), "hermes apply: The big one"); n != logged {
			t.Fatalf("%d commits for %d entries", n, logged)
		}
		git(v, "fsck", "--strict")
	})
}

func TestEditAfterACrashIsKept(t *testing.T) {
	atEachStep(t, func(v *testvault.Vault, _, _ map[string]string) {
		const kept, mine = "wiki/concepts/kept.md", "A person's words\n"
		v.Save(kept, mine)
		testvault.Must(v.As("").Sync(service.Options{}))
		if v.Read(kept) != mine || git(v, "status", "--porcelain") != "" {
			t.Fatalf("the page says %q", v.Read(kept))
		}
		if strings.Contains(v.Read("log.md"), "The big one") && !strings.Contains(git(v, "log", "-p"), "+More") {
			t.Fatal("the agent's version is lost")
		}
	})
}
