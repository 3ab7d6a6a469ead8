package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"nexus/internal/storage/disk"
)

// fatalExit is git's exit code when it gives up.
const fatalExit = 128

var errNotInstalled = errors.New("git is not installed")

// Installed reports whether there is a git binary.
func Installed() bool {
	program, err := exec.LookPath("git")
	if runtime.GOOS == "darwin" && program == "/usr/bin/git" {
		// With no developer tools behind it, this one only opens a window that offers them.
		tools := []string{
			"/Library/Developer/CommandLineTools/usr/bin/git",
			"/var/db/xcode_select_link",
			"/Applications/Xcode.app",
		}
		return slices.ContainsFunc(tools, disk.Exists)
	}
	return err == nil
}

// call is one run of the installed git.
type call struct {
	args []string
	// settings are KEY=VALUE, for this run alone.
	settings, env []string
	stdin         io.Reader
	usesNetwork   bool
}

// redirecting variables would point git at another repository, as they do inside one of its hooks.
var redirecting = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG",
}

func (at folders) command(ctx context.Context, c call) *exec.Cmd {
	var args []string
	for _, setting := range c.settings {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	cmd.Dir = at.root
	cmd.Stdin = c.stdin
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirecting, name)
	})
	cmd.Env = slices.Concat(inherited, []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(at.root)}, c.env)
	return cmd
}

// run is for the steps of a transaction, which are not given up halfway.
func (at folders) run(c call) ([]byte, error) { return at.runUntil(context.Background(), c) }

// runUntil stops git when ctx ends.
func (at folders) runUntil(ctx context.Context, c call) ([]byte, error) {
	if !Installed() {
		return nil, errNotInstalled
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	cmd := at.command(ctx, c)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if c.usesNetwork {
		cmd.Cancel = func() error { return interrupt(cmd.Process) }
		cmd.WaitDelay = 2 * time.Second // for ssh, which may outlive git and hold its output open
	}
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrWaitDelay) { // git itself succeeded
		err = nil
	}
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", c.args[0], err, strings.TrimSpace(stderr.String()))
	}
	return out, err
}

// interrupt lets git take its lock files away, where the system can ask that of it.
func interrupt(git *os.Process) error {
	if runtime.GOOS == "windows" {
		return git.Kill()
	}
	return git.Signal(os.Interrupt)
}

func (at folders) output(stdin []byte, args ...string) ([]byte, error) {
	return at.run(call{args: args, stdin: bytes.NewReader(stdin)})
}

// answer runs git for one line of text.
func (at folders) answer(args ...string) (string, error) {
	out, err := at.run(call{args: args})
	return strings.TrimSpace(string(out)), err
}

// saidNo reports whether git exited with 1, by which a query says that there is no such thing.
func saidNo(err error) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && exit.ExitCode() == 1
}

type version struct{ major, minor int }

// before is false of the zero version.
func (v version) before(major, minor int) bool {
	if v.major == major {
		return v.minor < minor
	}
	return v.major > 0 && v.major < major
}

// askVersion returns the zero version where there is no git.
func (at folders) askVersion() (v version) {
	text, _ := at.answer("version")
	_, _ = fmt.Sscanf(text, "git version %d.%d", &v.major, &v.minor)
	return v
}

const (
	// looseLimit is how many loose objects are let gather: about 300 writes.
	looseLimit = 2048
	// packLimit is git's own for the number of packs.
	packLimit = 50
)

// WantsPacking estimates the loose objects from one folder in 256, as git does.
func (r *Repo) WantsPacking() bool {
	objects := filepath.Join(r.common, "objects")
	loose := 256 * len(disk.List(filepath.Join(objects, "17")))
	packs := 0
	for _, name := range disk.List(filepath.Join(objects, "pack")) {
		if strings.HasSuffix(name, ".pack") {
			packs++
		}
	}
	piledUp := loose > looseLimit || packs > packLimit
	allowed := r.config["gc.auto"] != "0" && r.access.Way != Refused
	return piledUp && allowed && Installed()
}

// sparingMemory keeps git from mapping all the packs at once, as it would in the middle of a large import.
var sparingMemory = []string{
	"core.packedGitWindowSize=4m", "core.packedGitLimit=16m", "core.deltaBaseCacheLimit=16m", "pack.deltaCacheSize=16m",
}

// Pack has git pack the loose objects. go-git's own repacking loses staged blobs.
func (r *Repo) Pack() error {
	settings := []string{fmt.Sprint("gc.auto=", looseLimit), "gc.autoDetach=false", "gc.packRefs=false"}
	settings = append(settings, sparingMemory...)
	_, err := r.run(call{settings: settings, args: []string{"gc", "--auto", "--quiet"}})
	return err
}
