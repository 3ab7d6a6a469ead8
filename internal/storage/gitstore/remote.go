package gitstore

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
)

// Upstream is the branch of a remote that a local one follows.
type Upstream struct {
	Remote, Branch string
	// Local is the full name of the branch that follows it.
	Local string
}

func (u Upstream) String() string { return u.Remote + "/" + u.Branch }

const branchPrefix = "refs/heads/"

// Upstream returns the branch's upstream. One that has none follows its namesake on origin, or on the only remote.
func (r *Repo) Upstream() (Upstream, error) {
	if !Installed() {
		return Upstream{}, fault.New(fault.Failed, "git is not installed, and only git reaches a remote")
	}
	at, err := r.Position()
	if err != nil {
		return Upstream{}, err
	}
	if at.Branch == "" {
		return Upstream{}, fault.New(fault.Failed, "git's HEAD is detached").WithHint("Check out a branch.")
	}
	name := strings.TrimPrefix(at.Branch, branchPrefix)
	followed := strings.TrimPrefix(r.config["branch."+name+".merge"], branchPrefix)
	u := Upstream{Remote: r.config["branch."+name+".remote"], Branch: cmp.Or(followed, name), Local: at.Branch}
	listed, err := r.answer("remote")
	if err != nil {
		return u, err
	}
	if u.Remote == "" {
		u.Remote = defaultRemote(strings.Fields(listed))
	}
	if u.Remote == "" {
		return u, fault.New(fault.Failed, "the vault has no remote to sync with").
			WithHint("Add one: git remote add origin URL")
	}
	return u, r.checkPushesTo(u, name)
}

// defaultRemote returns origin, or else the only remote, or else "".
func defaultRemote(remotes []string) string {
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	if len(remotes) == 1 {
		return remotes[0]
	}
	return ""
}

// checkPushesTo stops a sync from publishing a branch where git push would not.
func (r *Repo) checkPushesTo(u Upstream, local string) error {
	pushedTo := cmp.Or(r.config["branch."+local+".pushremote"], r.config["remote.pushdefault"], u.Remote)
	if pushedTo != u.Remote {
		return fault.New(fault.Failed,
			"git pulls this branch from %s and pushes it to %s, and a sync needs one remote", u.Remote, pushedTo).
			WithHint("To sync with %s, run: git config branch.%s.pushRemote %[1]s", u.Remote, local)
	}
	if u.Branch == local || slices.Contains([]string{"upstream", "tracking"}, r.config["push.default"]) {
		return nil
	}
	// A clone's only branch may well have another name there. Beside a namesake of the upstream, this one is a draft.
	branches, err := r.Branches()
	if branches[branchPrefix+u.Branch] != "" {
		return fault.New(fault.Failed, "the branch %s follows %s, and a sync would publish it there", local, u).
			WithHint("To sync it under its own name, run: git branch --unset-upstream")
	}
	return err
}

// Fetch returns the upstream's commit, or "" if it has none yet.
func (r *Repo) Fetch(ctx context.Context, u Upstream) (string, error) {
	if err := r.fetch(ctx, u); err != nil {
		return "", err
	}
	commit, _ := r.answer("rev-parse", "--verify", "--quiet", r.fetchedRef(u))
	if commit == "" {
		return "", nil
	}
	if _, err := r.answer("merge-base", u.Local, commit); saidNo(err) && r.IsShallow() { // the two meet beyond its edge
		if err := r.fetch(ctx, u, "--unshallow"); err != nil {
			return "", err
		}
	}
	r.fetchContent(ctx, u, commit)
	return commit, ctx.Err()
}

// fetchedRef is where the upstream's commit is kept. A branch may follow a bare URL, which has no refs of its own.
func (r *Repo) fetchedRef(u Upstream) string {
	if r.config["remote."+u.Remote+".url"] == "" {
		return "refs/nexus/upstream/" + u.Branch
	}
	return "refs/remotes/" + u.String()
}

// fetch names the branch, since a shallow clone is set up to fetch only the one that it began with.
func (r *Repo) fetch(ctx context.Context, u Upstream, flags ...string) error {
	wanted := "+" + branchPrefix + u.Branch + "*:" + r.fetchedRef(u) + "*" // a pattern may match nothing
	args := slices.Concat([]string{"fetch", "--quiet", "--prune"}, flags, []string{"--", u.Remote, wanted})
	err := r.reach(ctx, args, "gc.auto=0", "maintenance.auto=false")
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return syncLater(fault.New(fault.Failed, "cannot fetch from %s: %v", u.Remote, err))
}

func syncLater(refusal *fault.Error) error {
	return refusal.WithHint("Your work is committed here; sync again later.")
}

// reach runs a command that waits for the network.
func (r *Repo) reach(ctx context.Context, args []string, settings ...string) error {
	_, err := r.runUntil(ctx, call{args: args, settings: settings, usesNetwork: true})
	return err
}

// fetchContent gets at once, and before the vault is locked, what a partial
// clone or LFS would fetch file by file. Whatever it misses, the merge still asks for.
func (r *Repo) fetchContent(ctx context.Context, u Upstream, commit string) {
	if head, _ := r.Head(); head == commit || r.isSparse() {
		return
	}
	if r.config.isOn("remote." + u.Remote + ".promisor") {
		diff := []string{"diff", "--shortstat", "--no-renames", "--no-textconv", "--no-ext-diff", "HEAD..." + commit}
		_ = r.reach(ctx, diff)
	}
	if disk.Exists(filepath.Join(r.common, "lfs", "objects")) && os.Getenv("GIT_LFS_SKIP_SMUDGE") == "" {
		_ = r.reach(ctx, []string{"lfs", "fetch", u.Remote, commit})
	}
}

// Push sends the branch. It never forces.
func (r *Repo) Push(ctx context.Context, u Upstream) error {
	refspec := u.Local + ":" + branchPrefix + u.Branch
	err := r.reach(ctx, []string{"push", "--quiet", "--set-upstream", "--", u.Remote, refspec})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return syncLater(fault.New(fault.Failed, "cannot push to %s: %v", u.Remote, err))
}

// MergeBase returns the last commit that two share.
func (r *Repo) MergeBase(ours, theirs string) (string, error) {
	base, err := r.answer("merge-base", ours, theirs)
	if saidNo(err) {
		return "", fault.New(fault.Failed, "the remote holds another history than this vault's").
			WithHint("Start a second machine from git clone, and run nexus init in the clone.")
	}
	return base, err
}

// MergeText merges two versions line by line with the installed git. Where they
// clash it writes git's markers, and clean is false.
func MergeText(base, ours, theirs []byte) (merged []byte, clean bool, err error) {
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
	merged, err = folders{root: dir}.output(nil, "merge-file", "--stdout", "ours", "base", "theirs")
	if countsClashes(err) {
		return merged, false, nil
	}
	return append([]byte{}, merged...), true, err
}

// countsClashes reports whether git merge-file's exit code is a number of clashes, and no failure.
func countsClashes(err error) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && exit.ExitCode() > 0 && exit.ExitCode() < fatalExit
}
