package gitstore

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Installed reports whether there is a git binary to pack and merge with.
func Installed() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// Git runs the installed git on this repository and returns its trimmed output.
func (r *Repo) Git(args ...string) (string, error) { return r.run(nil, args...) }

func (r *Repo) run(stdin []byte, args ...string) (string, error) {
	out, err := r.output(stdin, args...)
	return strings.TrimSpace(string(out)), err
}

func (r *Repo) output(stdin []byte, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = r.root, bytes.NewReader(stdin)
	// Inside a hook of another repository, these would point git at that one.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return out, err
}

func (r *Repo) hashObject(path string, data []byte, flags ...string) (string, error) {
	return r.run(data, append([]string{"hash-object", "--stdin", "--path=" + path}, flags...)...)
}

// looseLimit is how many loose objects are let gather: about 300 writes.
const looseLimit = 2048

// WantsPacking estimates the loose objects from one folder in 256, as git does.
func (r *Repo) WantsPacking() bool {
	sample, _ := os.ReadDir(filepath.Join(r.common, "objects", "17"))
	return len(sample) > looseLimit/256 && r.config.Section("gc").Option("auto") != "0" && Installed()
}

// Pack has git pack the loose objects. go-git's own repacking loses staged blobs.
func (r *Repo) Pack() error {
	_, err := r.Git("-c", fmt.Sprint("gc.auto=", looseLimit), "-c", "gc.autoDetach=false", "-c", "gc.packRefs=false", "gc", "--auto", "--quiet")
	return err
}
