package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// windows runs the Windows build under Wine, on a folder that this system's git then checks.
type windows struct{ *vault }

func newWindows(t *testing.T) windows {
	if os.Getenv("NEXUS_TEST_EXE") == "" {
		t.Skip("this needs Wine and the Windows build; .ci/wine runs it")
	}
	v := emptyFolder(t)
	for _, name := range []string{"WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"} {
		v.env = append(v.env, name+"="+os.Getenv(name))
	}
	return windows{v.with("LANG=C.UTF-8")}
}

func (w windows) attempt(stdin string, args ...string) outcome {
	return finish(w.command("wine", append([]string{os.Getenv("NEXUS_TEST_EXE")}, args...)...), stdin)
}

func (w windows) run(args ...string) string {
	w.Helper()
	return w.succeed(w.attempt("", args...), args)
}

func TestWindowsRunsTheDemo(t *testing.T) {
	w := newWindows(t)
	has(t, w.run("demo", "vault"), "Waiting for you")
	w.dir += "/vault"
	has(t, w.run("search", "карты"), ".md")
	has(t, w.run("lint"), "0 errors")
	has(t, w.run("doctor"), "the repository is plain", "!ignorecase")
	equal(t, w.git("config", "core.ignorecase"), "true\n")
	w.clean()
}

func TestWindowsRenamesAFolderByCase(t *testing.T) {
	w := newWindows(t)
	w.run("init", "--timezone", "UTC")
	w.save("wiki/проект/фото.png", "picture")
	w.run("sync")
	w.run("mv", `wiki\проект`, `wiki\Проект`)
	equal(t, w.exists("wiki/Проект/фото.png"), true)
	equal(t, w.exists("wiki/проект"), false)
	has(t, w.git("ls-files"), "wiki/Проект/фото.png", "!проект")
	w.clean()
}

func TestWindowsWritersLoseNothing(t *testing.T) {
	w := newWindows(t)
	w.run("init", "--timezone", "UTC")
	w.save("ops/shared.md", "# Shared\r\n")
	inParallel(6, func(i int) {
		for j := range 2 {
			if o := w.attempt("", "edit", "shared", "--append", fmt.Sprint("line ", i, j)); o.code != 0 {
				t.Errorf("%+v", o)
			}
		}
	})
	equal(t, strings.Count(w.read("ops/shared.md"), "line "), 12)
	equal(t, w.git("rev-list", "--count", "HEAD"), "14\n")
	w.clean()
}
