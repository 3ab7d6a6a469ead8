package gitstore

import (
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
)

// Way is how Nexus writes a repository.
type Way uint8

// The ways.
const (
	Direct     Way = iota // it is plain, and Nexus writes git's files itself
	ThroughGit            // the installed git is asked
	Refused               // git is missing or cannot do it, so nothing may change
)

// Access is the way for one repository, and why.
type Access struct {
	Way Way
	// Reasons name what keeps the repository from being plain.
	Reasons []string
	// Refusal is set when the way is Refused.
	Refusal error
}

// Access returns how the repository is written. Even in a plain one, git is
// asked about each file that has a filter; [WorkTree.Filters] lists those.
func (r *Repo) Access() Access { return r.access }

// decide is the one place that chooses the way.
func (r *Repo) decide() {
	r.reader = newDirectReader(r.folders)
	hasGit, err := r.loadConfig()
	r.access.Reasons = r.peculiarities(hasGit)
	switch {
	case err != nil:
		r.access.Way = Refused
		r.access.Refusal = err
	case len(r.access.Reasons) == 0:
		r.access.Way = Direct
	case hasGit:
		r.access.Way = ThroughGit
		r.reader = &gitReader{folders: r.folders}
	default:
		r.access.Way = Refused
		r.access.Refusal = needsGit("the repository has " + strings.Join(r.access.Reasons, " and "))
	}
}

func needsGit(cause string) error {
	return fault.New(fault.Failed, "%s, which takes git, and git is not installed", cause).
		WithHint("Nothing was changed. Install git, or put it on the PATH.")
}

// loadConfig asks git where there is one: only git knows all its files, and whether it trusts this repository.
func (r *Repo) loadConfig() (hasGit bool, err error) {
	listing, err := r.output(nil, "config", "--list", "--null")
	r.config = listedConfig(listing)
	if _, seen := r.config["core.repositoryformatversion"]; err == nil && !seen {
		// Git leaves out, in silence, the settings of a repository that it rejects.
		_, err = r.output(nil, "rev-parse", "--git-dir")
	}
	if err == nil {
		return true, nil
	}
	var readErr error
	r.config, readErr = r.readConfig()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.ExitCode() == fatalExit {
		return true, r.rejection(err)
	}
	if readErr != nil {
		return false, fault.New(fault.Failed, "git's config cannot be read: %v", readErr).
			WithHint("Nothing was changed. Mend that line.")
	}
	return false, nil
}

func (r *Repo) rejection(cause error) error {
	if strings.Contains(cause.Error(), "safe.directory") {
		return fault.New(fault.Failed,
			"git does not trust the repository, because another user owns it (safe.directory)").
			WithHint("Nothing was changed. If you trust it, run: git config --global --add safe.directory %s",
				filepath.ToSlash(r.root))
	}
	return fault.New(fault.Failed, "git cannot use the repository: %v", cause).
		WithHint("Nothing was changed. git status says more.")
}

// harmlessExtensions are those that change nothing for a direct write, with the value under which that holds.
var harmlessExtensions = map[string]string{
	"objectformat": "sha1", "refstorage": "files", "worktreeconfig": "", "relativeworktrees": "", "noop": "",
}

func isHarmless(extension, value string) bool {
	harmless, known := harmlessExtensions[extension]
	return known && (harmless == "" || strings.EqualFold(value, harmless))
}

// peculiarities lists what a direct write would get wrong.
func (r *Repo) peculiarities(hasGit bool) (reasons []string) {
	for _, key := range slices.Sorted(maps.Keys(r.config)) {
		value := r.config[key]
		extension, isExtension := strings.CutPrefix(key, "extensions.")
		switch {
		case extension == "partialclone", strings.HasSuffix(key, ".promisor") && r.config.isOn(key):
			reasons = append(reasons, "a partial clone's missing objects")
		case isExtension && !isHarmless(extension, value):
			reasons = append(reasons, extension+" = "+value)
		case !hasGit && strings.HasPrefix(key, "includeif."):
			reasons = append(reasons, "settings behind includeIf")
		}
	}
	slices.Sort(reasons)
	reasons = slices.Compact(reasons)
	for _, feature := range []struct {
		present bool
		name    string
	}{
		{r.signs(), "signed commits"},
		{r.isSparse(), "a sparse checkout"},
		{r.hasSplitIndex(), "a split index"},
		{r.isShared(), "core.sharedRepository"},
		{disk.Exists(filepath.Join(r.common, "objects", "info", "alternates")), "objects in another repository"},
	} {
		if feature.present {
			reasons = append(reasons, feature.name)
		}
	}
	return reasons
}

func (r *Repo) signs() bool { return r.config.isOn("commit.gpgsign") }

func (r *Repo) isSparse() bool { return r.config.isOn("core.sparsecheckout") }

func (r *Repo) isShared() bool {
	return r.config.isOn("core.sharedrepository") && r.config["core.sharedrepository"] != "umask"
}

func (r *Repo) isSHA256() bool {
	return strings.EqualFold(r.config["extensions.objectformat"], "sha256")
}

// IsShallow reports whether the clone lacks its older history.
func (r *Repo) IsShallow() bool { return disk.Exists(filepath.Join(r.common, "shallow")) }

// hasSplitIndex reads the index only beside a shared one, which may be a leftover.
func (r *Repo) hasSplitIndex() bool {
	isSharedIndex := func(name string) bool { return strings.HasPrefix(name, "sharedindex.") }
	if !slices.ContainsFunc(disk.List(r.dir), isSharedIndex) {
		return false
	}
	_, err := r.readIndex()
	return errors.Is(err, errForeignIndex)
}

// Hooks lists the commit hooks that git would run, and that Nexus does not.
func (r *Repo) Hooks() (names []string) {
	folder := filepath.Join(r.common, "hooks")
	if custom := r.config["core.hookspath"]; custom != "" {
		folder = expand(custom, r.root)
	}
	for _, name := range []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"} {
		if disk.Exists(filepath.Join(folder, name)) {
			names = append(names, name)
		}
	}
	return names
}
