package e2e

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/script. Beside testscript's own commands a script has:
//
//	vault [FLAG…]       make a vault in v, with the script's files under v/ in it, and go there
//	nexus ARG…          run Nexus, which must succeed
//	exits CODE ARG…     run Nexus, which must exit so, and change no file
//	page PATH TEXT [ARG…] write a page with a summary; \n is a line break
//	save PATH TEXT      write a file as another program would; TEXT has Go's escapes
//	capture NAME REGEXP set a variable to the first group that stdout matches
//	clean               git status and git fsck find nothing
func TestScripts(t *testing.T) {
	t.Parallel()
	emptyFolder(t)
	type command = func(*testscript.TestScript, bool, []string)
	always := func(run func(*testscript.TestScript, []string)) command {
		return func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("this command cannot be negated")
			}
			run(ts, args)
		}
	}
	nexus := func(ts *testscript.TestScript, args []string) { ts.Check(ts.Exec("nexus", args...)) }
	save := func(ts *testscript.TestScript, args []string) {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
		ts.Check(err)
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o777))
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(e *testscript.Env) error {
			home := filepath.Join(e.WorkDir, "home")
			e.Vars = append(e.Vars, sandbox...)
			e.Vars = append(e.Vars, "HOME="+home, "USERPROFILE="+home)
			e.Vars = append(e.Vars, "NEXUS_AGENT=hermes", "NEXUS_NOW=2026-03-02T09:00:00Z")
			return os.Mkdir(home, 0o777)
		},
		Cmds: map[string]command{
			"nexus": always(nexus),
			"save":  always(save),
			"vault": always(func(ts *testscript.TestScript, args []string) {
				nexus(ts, append([]string{"init", "v", "--timezone", "UTC"}, args...))
				ts.Check(ts.Chdir("v"))
			}),
			"page": always(func(ts *testscript.TestScript, args []string) {
				draft := filepath.Join(ts.Getenv("WORK"), "draft.md")
				save(ts, []string{draft, args[1]})
				write := []string{"write", args[0], "--file", draft, "--set", "summary=In short"}
				nexus(ts, append(write, args[2:]...))
			}),
			"exits": always(func(ts *testscript.TestScript, args []string) {
				before, err := files(ts.MkAbs("."))
				ts.Check(err)
				exit, failed := errors.AsType[*exec.ExitError](ts.Exec("nexus", args[1:]...))
				if !failed || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("got %v, want exit code %s", exit, args[0])
				}
				if after, _ := files(ts.MkAbs(".")); !maps.Equal(before, after) {
					ts.Fatalf("a refused command changed a file")
				}
			}),
			"capture": always(func(ts *testscript.TestScript, args []string) {
				m := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
				if m == nil {
					ts.Fatalf("stdout does not match %s", args[1])
				}
				ts.Setenv(args[0], m[1])
			}),
			"clean": always(func(ts *testscript.TestScript, _ []string) {
				ts.Check(ts.Exec("git", "fsck", "--strict"))
				ts.Check(ts.Exec("git", "status", "--porcelain"))
				if ts.ReadFile("stdout") != "" {
					ts.Fatalf("git status is not clean")
				}
			}),
		},
	})
}
