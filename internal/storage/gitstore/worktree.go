package gitstore

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitrules"
)

// WorkTree is what git makes of the files on disk: which it keeps out, and how
// it stores the others. It reads each rule file and the index once, when they
// come up. It is safe for concurrent use.
type WorkTree struct {
	repo *Repo
	// planned holds rule files as a change will leave them. Nil removes one.
	planned map[string][]byte

	ignores    func() *gitrules.Ignores
	attributes func() *gitrules.Attributes
	index      func() *index
	sparse     func() gitrules.Sparse
	nested     sync.Map // by folder
}

// WorkTree returns the working tree as of now.
func (r *Repo) WorkTree() *WorkTree {
	return r.workTree(nil, sync.OnceValue(func() *index {
		ix, err := r.listIndex()
		if err == nil && ix.exists {
			return ix
		}
		return r.indexOfHead() // a commit says what is wrong with the real one
	}))
}

// WorkTreeWithoutRepo returns the working tree of a folder that has no repository yet. The user's own rules hold there.
func WorkTreeWithoutRepo(root string) *WorkTree {
	dir := filepath.Join(root, ".git")
	r := &Repo{folders: folders{root, dir, dir}}
	r.gitVersion = sync.OnceValue(r.askVersion)
	listing, err := r.output(nil, "config", "--list", "--null")
	r.config = listedConfig(listing)
	if err != nil {
		r.config, _ = r.readConfig() // opening the repository will report it
	}
	return r.workTree(nil, func() *index { return &index{} })
}

func (r *Repo) indexOfHead() *index {
	head, _ := r.Head()
	updates, _ := r.everything(head)
	return (&index{}).with(updates, nil)
}

func (r *Repo) workTree(planned map[string][]byte, ix func() *index) *WorkTree {
	w := &WorkTree{repo: r, planned: planned, index: ix}
	w.attributes = sync.OnceValue(func() *gitrules.Attributes { return r.attributesFrom(w.ruleFile) })
	w.ignores = sync.OnceValue(func() *gitrules.Ignores {
		users := r.usersRules("core.excludesfile", "ignore")
		return gitrules.NewIgnores(r.dialect(), w.ruleFile, users, w.ruleFile(ExcludeFile))
	})
	w.sparse = sync.OnceValue(func() gitrules.Sparse {
		return gitrules.NewSparse(r.dialect(), readRules(r.sparseFile()))
	})
	return w
}

// ExcludeFile names the clone's own ignore rules, wherever its git folder is.
const ExcludeFile = ".git/info/exclude"

// IsRuleFile reports whether a path is that of a .gitignore or a .gitattributes.
func IsRuleFile(file string) bool {
	return path.Base(file) == gitrules.IgnoreFile || path.Base(file) == gitrules.AttributesFile
}

// With returns the working tree as it will be with these rule files. Nil bytes remove one.
func (w *WorkTree) With(ruleFiles map[string][]byte) *WorkTree {
	if len(ruleFiles) == 0 {
		return w
	}
	planned := maps.Clone(ruleFiles)
	for file, data := range w.planned {
		if _, replaced := planned[file]; !replaced {
			planned[file] = data
		}
	}
	return w.repo.workTree(planned, w.index)
}

func (r *Repo) onDisk(file string) string {
	if file == ExcludeFile {
		return filepath.Join(r.common, "info", "exclude")
	}
	return filepath.Join(r.root, filepath.FromSlash(file))
}

func (at folders) sparseFile() string { return filepath.Join(at.dir, "info", "sparse-checkout") }

// readRules goes on without a file that it cannot read, as git does.
func readRules(file string) []byte {
	data, _, _ := disk.Read(file)
	return data
}

// ruleFile reads as git does: no symlink in the working tree, and from the
// commit what a sparse checkout has left out.
func (w *WorkTree) ruleFile(file string) []byte {
	if data, planned := w.planned[file]; planned {
		return data
	}
	if disk.IsSymlink(w.repo.onDisk(file)) && file != ExcludeFile {
		return nil
	}
	data := readRules(w.repo.onDisk(file))
	if data == nil && w.repo.isSparse() && w.Absent(file) {
		if head, err := w.repo.HeadTree(); err == nil {
			return head.ruleFile(file)
		}
	}
	return data
}

func (r *Repo) usersRules(setting, defaultName string) []byte {
	if file, set := r.config[setting]; set {
		return readRules(expand(file, r.root))
	}
	return readRules(userFile(defaultName))
}

func (r *Repo) dialect() gitrules.Dialect {
	return gitrules.Dialect{
		FoldCase:   r.config.isOn("core.ignorecase"),
		LooseStars: func() bool { return r.gitVersion().before(2, 52) },
	}
}

func (r *Repo) attributesFrom(source gitrules.Source) *gitrules.Attributes {
	var system []byte
	if os.Getenv("GIT_ATTR_NOSYSTEM") == "" {
		system = readRules("/etc/gitattributes")
	}
	info := readRules(filepath.Join(r.common, "info", "attributes"))
	return gitrules.NewAttributes(r.dialect(), source, info, system, r.usersRules("core.attributesfile", "attributes"))
}

// gitPath returns a path as git spells it. On macOS git composes file names.
func (r *Repo) gitPath(file string) string {
	if runtime.GOOS == "darwin" && r.config.isOn("core.precomposeunicode") {
		return norm.NFC.String(file)
	}
	return file
}

// Tracks reports whether the index has a file.
func (w *WorkTree) Tracks(file string) bool {
	_, tracked := w.index().entry(w.repo.gitPath(file))
	return tracked
}

// IsStaged reports whether the index has exactly these bytes for a file.
func (w *WorkTree) IsStaged(file string, blob []byte) bool {
	e, tracked := w.index().entry(w.repo.gitPath(file))
	return tracked && e.blob() == w.repo.objectID(blobKind, blob)
}

// IgnoredAs returns the file or folder by which the ignore rules cover a path, tracked or not, or "".
func (w *WorkTree) IgnoredAs(file string) string { return w.ignores().IgnoredAs(w.repo.gitPath(file)) }

// Ignored reports whether git does not track a file, and ignores it or leaves it to a repository within the vault.
func (w *WorkTree) Ignored(file string) bool {
	return (w.IgnoredAs(file) != "" || w.InNested(file)) && !w.Tracks(file)
}

// InNested reports whether a file lies in a submodule, checked out or not, or in another repository within this one.
func (w *WorkTree) InNested(file string) bool {
	folder := path.Dir(file)
	if folder == "." {
		return false
	}
	if known, ok := w.nested.Load(folder); ok {
		return known.(bool)
	}
	e, tracked := w.index().entry(w.repo.gitPath(folder))
	// Git goes on tracking a folder in which someone makes a repository.
	isOwnRepository := disk.Exists(w.repo.onDisk(folder+"/.git")) && !w.tracksIn(folder)
	isSubmodule := tracked && e.mode() == Submodule
	nested := isSubmodule || isOwnRepository || w.InNested(folder)
	w.nested.Store(folder, nested)
	return nested
}

func (w *WorkTree) tracksIn(folder string) bool {
	return len(w.index().under(w.repo.gitPath(folder)+"/")) > 0
}

// Overlooked reports whether someone told git to take no notice of a file, with
// --assume-unchanged or --skip-worktree, or by a sparse checkout.
func (w *WorkTree) Overlooked(file string) bool {
	e, tracked := w.index().entry(w.repo.gitPath(file))
	switch {
	case !tracked:
		return false
	case e.skipsWorktree() && w.repo.isSparse(): // git takes notice again once the file is there
		return !disk.Exists(w.repo.onDisk(file))
	}
	return e.skipsWorktree() || e.flags()&assumeUnchangedFlag != 0
}

// Absent reports whether git has a file that it keeps out of the working tree.
func (w *WorkTree) Absent(file string) bool {
	return w.Overlooked(file) && !disk.Exists(w.repo.onDisk(file))
}

// Wants reports whether a checkout would write a file.
func (w *WorkTree) Wants(file string) bool {
	if w.Tracks(file) {
		return !w.Absent(file)
	}
	return !w.repo.isSparse() || w.sparse().Includes(file)
}

// MayBeSparse is a quick look at whether a sparse checkout was ever set up at root.
func MayBeSparse(root string) bool {
	at, err := locate(root)
	return err == nil && disk.Exists(at.sparseFile())
}

// Tracked is a path in the index.
type Tracked struct {
	Path string
	Mode Mode
}

// TrackedIn lists the index under a folder, or with "." all of it.
func (w *WorkTree) TrackedIn(folder string) []Tracked {
	entries := w.index().entries
	if folder != "." {
		entries = w.index().under(w.repo.gitPath(folder) + "/")
	}
	tracked := make([]Tracked, len(entries))
	for i, e := range entries {
		tracked[i] = Tracked{string(e.path), e.mode()}
	}
	return tracked
}

// Unmerged reports whether the index has conflicts that a person is still to resolve.
func (w *WorkTree) Unmerged() bool { return w.index().unmerged() }

// Exclusions returns the clone's own ignore rules with these paths added. A folder's ends in a slash.
func (w *WorkTree) Exclusions(paths []string) []byte {
	return []byte(string(w.ruleFile(ExcludeFile)) + "\n" + exclusionLines(paths))
}

// Exclude adds paths to the clone's own ignore rules.
func (r *Repo) Exclude(paths []string) error {
	return appendLines(r.onDisk(ExcludeFile), exclusionLines(paths))
}

func exclusionLines(paths []string) string {
	var lines strings.Builder
	for _, file := range paths {
		lines.WriteString(gitrules.Literal(file) + "\n")
	}
	return lines.String()
}

// HasSymlinks reports whether git checks a symlink out as one, and not as a file that holds its target.
func (r *Repo) HasSymlinks() bool { return !r.config.isOff("core.symlinks") }

// KeepsModes reports whether git goes by the executable bit on disk.
func (r *Repo) KeepsModes() bool {
	return !r.config.isOff("core.filemode") && runtime.GOOS != "windows"
}

// ModeFor returns the mode that git add gives a regular file which had the earlier one.
func (r *Repo) ModeFor(earlier Mode, executable bool) Mode {
	switch {
	case earlier == Symlink && !r.HasSymlinks():
		return Symlink
	case r.KeepsModes() && executable:
		return Executable
	case !r.KeepsModes() && earlier.IsFile():
		return earlier
	}
	return Regular
}
