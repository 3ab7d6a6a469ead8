package gitstore

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/fault"
)

// Upstream is the branch of a remote that the checked-out one follows.
type Upstream struct{ Remote, Branch string }

func (u Upstream) String() string { return u.Remote + "/" + u.Branch }

// Upstream returns the branch's upstream. One that has none follows its namesake on origin, or on the only remote.
func (r *Repo) Upstream() (Upstream, error) {
	if !Installed() {
		return Upstream{}, fault.New(fault.Failed, "git is not installed, and only git reaches a remote")
	}
	branch, err := r.Branch()
	if err != nil || branch == "" {
		return Upstream{}, cmp.Or(err, error(fault.New(fault.Failed, "git's HEAD is detached").WithHint("Check out a branch.")))
	}
	branch = strings.TrimPrefix(branch, "refs/heads/")
	remote, _ := r.Git("config", "branch."+branch+".remote")
	merge, _ := r.Git("config", "branch."+branch+".merge")
	listed, err := r.Git("remote")
	if remotes := strings.Fields(listed); remote == "" && slices.Contains(remotes, "origin") {
		remote = "origin"
	} else if remote == "" && len(remotes) == 1 {
		remote = remotes[0]
	}
	if err == nil && remote == "" {
		err = fault.New(fault.Failed, "the vault has no remote to sync with").WithHint("Add one: git remote add origin URL")
	}
	return Upstream{remote, cmp.Or(strings.TrimPrefix(merge, "refs/heads/"), branch)}, err
}

// Fetch returns the upstream's commit, or "" if it has none yet.
func (r *Repo) Fetch(u Upstream) (string, error) {
	if _, err := r.Git("-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch", "--quiet", "--prune", "--", u.Remote); err != nil {
		return "", fault.New(fault.Failed, "cannot fetch from %s: %v", u.Remote, err).WithHint("Your work is committed here; sync again later.")
	}
	commit, _ := r.Git("rev-parse", "--verify", "--quiet", "refs/remotes/"+u.String())
	return commit, nil
}

// Push sends the branch. It never forces.
func (r *Repo) Push(u Upstream) error {
	if _, err := r.Git("push", "--quiet", "--set-upstream", "--", u.Remote, "HEAD:refs/heads/"+u.Branch); err != nil {
		return fault.New(fault.Failed, "cannot push to %s: %v", u.Remote, err).WithHint("Your work is committed here; sync again later.")
	}
	return nil
}

// MergeBase returns the last commit that two share. It refuses what only git itself can check out.
func (r *Repo) MergeBase(ours, theirs string) (string, error) {
	base, _ := r.Git("merge-base", ours, theirs)
	if base == "" {
		return "", fault.New(fault.Failed, "the remote holds another history than this vault's").WithHint("Start a second machine from git clone, and run nexus init in the clone.")
	}
	changes, err := r.Git("diff-tree", "-r", "--no-renames", base, theirs)
	for line := range strings.Lines(changes) {
		modes, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if from, to := modes[1:7], modes[8:14]; from[:3] != "100" && from != "000000" || to != "100644" && to != "000000" && to != from || from == "100755" && to == "100644" {
			return "", fault.New(fault.Failed, "the remote's %s is a symlink, a submodule or an executable", name).WithHint("Run git pull --no-rebase once, and sync again.")
		}
	}
	return base, err
}

// Checkout returns the bytes that a blob has in the working tree, which differ for a file kept in Git LFS.
func (r *Repo) Checkout(path string, blob []byte) ([]byte, error) {
	if !bytes.HasPrefix(blob, []byte("version https://git-lfs")) {
		return blob, nil
	}
	return r.output(blob, "lfs", "smudge", "--", path)
}

// MergeText merges two versions line by line with the installed git. With union
// it keeps both sides of a clash; otherwise it marks them, and clean is false.
func MergeText(base, ours, theirs []byte, union bool) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "nexus-merge")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	for name, data := range map[string][]byte{"base": base, "ours": ours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, false, err
		}
	}
	args := []string{"merge-file", "--stdout", "ours", "base", "theirs"}
	if union {
		args = slices.Insert(args, 1, "--union")
	}
	merged, err = (&Repo{root: dir}).output(nil, args...)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.ExitCode() > 0 && exit.ExitCode() < 128 {
		return merged, false, nil
	}
	return append([]byte{}, merged...), true, err
}
