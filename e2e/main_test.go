// Package e2e tests the built binary as its users meet it.
package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	long   = flag.Bool("long", false, "run the fault tests at full length")
	seed   = flag.Uint64("seed", 1, "the seed of the fault tests")
	update = flag.Bool("update", false, "rewrite docs/commands.md")
)

// binary is the built program, and sandbox the environment that keeps it and git away from the user's own.
var (
	binary  string
	sandbox []string
)

// coverage is the folder, if any, in which each run of the binary leaves what it covered.
var coverage = os.Getenv("NEXUS_TEST_COVERAGE")

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "nexus-e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", dir+string(filepath.Separator))
	if coverage != "" {
		build.Args = append(build.Args, "-cover", "-coverpkg=nexus/...")
	}
	build.Args = append(build.Args, "../cmd/nexus")
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	binary, err = exec.LookPath(filepath.Join(dir, "nexus"))
	if err != nil {
		log.Panic(err)
	}
	sandbox = []string{
		"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"TZ=UTC",
		"GOCOVERDIR=" + coverage,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=person", "GIT_AUTHOR_EMAIL=person@example.invalid",
		"GIT_COMMITTER_NAME=person", "GIT_COMMITTER_EMAIL=person@example.invalid",
	}
	// Many tests only wait, for a lock or a process. A -parallel on the command line still wins.
	_ = flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0)))
	m.Run()
}

// TestSourcesAreInputs has go test run this package again when the program changes.
func TestSourcesAreInputs(t *testing.T) {
	count := 0
	for _, dir := range []string{"cmd", "internal", "vault", "schema", "search", "lint", "briefing", "agents-policy"} {
		ok(t, filepath.WalkDir(filepath.Join("..", dir), func(path string, _ fs.DirEntry, err error) error {
			if err == nil {
				_, err = os.Stat(path)
				count++
			}
			return err
		}))
	}
	if count < 100 {
		t.Fatalf("only %d source files were found", count)
	}
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func size(quick, full int) int {
	if *long {
		return full
	}
	return quick
}

// vault is a folder in which commands run.
type vault struct {
	*testing.T
	dir, home string
	env       []string
}

func emptyFolder(t *testing.T) *vault {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("these tests check Nexus against real git, which is not installed")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	ok(t, err)
	return &vault{T: t, dir: dir, home: t.TempDir()}
}

func newVault(t *testing.T, flags ...string) *vault {
	t.Helper()
	v := emptyFolder(t)
	v.nexus(append([]string{"init", "--timezone", "UTC"}, flags...)...)
	return v
}

// with returns the vault with more environment.
func (v *vault) with(env ...string) *vault {
	return &vault{v.T, v.dir, v.home, slices.Concat(v.env, env)}
}

func (v *vault) as(agent string) *vault { return v.with("NEXUS_AGENT=" + agent) }

func (v *vault) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = v.dir
	user := []string{"HOME=" + v.home, "USERPROFILE=" + v.home, "NEXUS_AGENT=hermes"}
	cmd.Env = slices.Concat(sandbox, user, v.env)
	return cmd
}

type outcome struct {
	out, err string
	code     int
}

func finish(cmd *exec.Cmd, stdin string) outcome {
	var out, stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &out
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return outcome{err: err.Error(), code: -1}
	}
	return outcome{out.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (v *vault) try(stdin string, args ...string) outcome {
	return finish(v.command(binary, args...), stdin)
}

func (v *vault) succeed(o outcome, args []string) string {
	v.Helper()
	if o.code != 0 {
		v.Fatalf("%q exited %d:\n%s%s", args, o.code, o.out, o.err)
	}
	return o.out
}

func (v *vault) nexus(args ...string) string {
	v.Helper()
	return v.succeed(v.try("", args...), args)
}

func (v *vault) git(args ...string) string {
	v.Helper()
	return v.succeed(finish(v.command("git", args...), ""), args)
}

// id makes a change, and returns its entry's id.
func (v *vault) id(args ...string) string {
	v.Helper()
	return decode[changeAnswer](v, v.nexus(append(args, "--json")...)).ID
}

func (v *vault) exists(path string) bool {
	_, err := os.Lstat(v.path(path))
	return err == nil
}

func needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("this needs %s, which is not installed", program)
		}
	}
}

func (v *vault) refuses(code int, cause, stdin string, args ...string) {
	v.Helper()
	if o := v.try(stdin, args...); o.code != code || !strings.Contains(o.err+o.out, cause) {
		v.Fatalf("%q exited %d, want %d with %q:\n%s%s", args, o.code, code, cause, o.out, o.err)
	}
}

// refusesWhole also checks that no file changed, and that no commit was made or waits.
func (v *vault) refusesWhole(code int, cause, stdin string, args ...string) {
	v.Helper()
	state := func() []any {
		waiting, _ := filepath.Glob(v.path(".nexus/state/wal/*"))
		return []any{v.files(), v.read(".git/logs/HEAD"), waiting}
	}
	before := state()
	v.refuses(code, cause, stdin, args...)
	equal(v, state(), before)
}

// page writes a wiki page through Nexus.
func (v *vault) page(path, text string, flags ...string) {
	v.Helper()
	args := append([]string{"write", path, "--set", "summary=About " + path}, flags...)
	v.succeed(v.try(text, args...), args)
}

// save writes a file as another program would.
func (v *vault) save(path, text string) {
	v.Helper()
	ok(v, os.MkdirAll(filepath.Dir(v.path(path)), 0o777))
	ok(v, os.WriteFile(v.path(path), []byte(text), 0o666))
}

func (v *vault) path(path string) string { return filepath.Join(v.dir, path) }

func (v *vault) read(path string) string {
	data, _ := os.ReadFile(v.path(path))
	return string(data)
}

func decode[T any](v *vault, text string) (value T) {
	v.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		v.Fatalf("%v in %q", err, text)
	}
	return value
}

type entry struct {
	ID, Agent, Action, Message string
	Paths                      []string
}

func (v *vault) log() []entry {
	v.Helper()
	return decode[struct{ Entries []entry }](v, v.nexus("log", "-n", "0", "--json")).Entries
}

func (v *vault) last() entry {
	v.Helper()
	all := v.log()
	return all[len(all)-1]
}

func (v *vault) clean() {
	v.Helper()
	if status := v.git("status", "--porcelain"); status != "" {
		v.Fatalf("git status:\n%s", status)
	}
	v.git("fsck", "--strict")
}

func has(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == negated {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

// files returns every file's bytes, but for git's and Nexus's own.
func files(dir string) (map[string]string, error) {
	all := map[string]string{}
	return all, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && (d.Name() == ".git" || d.Name() == ".nexus") {
			return fs.SkipDir
		}
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		all[filepath.ToSlash(path[len(dir)+1:])] = string(data)
		return err
	})
}

func (v *vault) files() map[string]string {
	v.Helper()
	all, err := files(v.dir)
	ok(v, err)
	return all
}
