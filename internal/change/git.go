package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
)

// inGit is what a plan knows of how git takes its files.
type inGit struct {
	// tx is the turn that the plan is made in, which has git open already. A dry run has none.
	tx       *store.Tx
	workTree *gitstore.WorkTree
	// private says, of each file that is moved or mended, whether it stays out of git.
	private map[string]bool
	// excluded is what git must be told to ignore, so that it does.
	excluded []string
}

// WorkTree returns what git makes of the files before the change.
func (p *Plan) WorkTree() *gitstore.WorkTree {
	if p.tx != nil {
		return p.tx.WorkTree()
	}
	if p.workTree == nil {
		p.workTree = p.files().WorkTree()
	}
	return p.workTree
}

// WorkTreeAfter is WorkTree under the ignore and attribute rules that the plan leaves.
func (p *Plan) WorkTreeAfter() *gitstore.WorkTree {
	rules := map[string][]byte{}
	for from := range p.carriedFrom {
		if gitstore.IsRuleFile(from) {
			rules[from] = nil
		}
	}
	for to, c := range p.carriedTo {
		if gitstore.IsRuleFile(to) {
			rules[to], _ = p.files().Read(c.from) // git too goes on without one that it cannot read
		}
	}
	for _, s := range p.steps {
		if gitstore.IsRuleFile(s.Path) && !same(s.Old, s.New) {
			rules[s.Path] = s.New
		}
	}
	if len(p.excluded) > 0 {
		rules[gitstore.ExcludeFile] = p.WorkTree().Exclusions(p.excluded)
	}
	return p.WorkTree().With(rules)
}

// KeepsOut reports whether git takes no notice of a file as things stand.
func (p *Plan) KeepsOut(file string) bool {
	w := p.WorkTree()
	if p.tx != nil {
		return p.tx.KeepsOut(w, file)
	}
	return w.Ignored(file) || w.Overlooked(file)
}

// Unpublished returns a test for the files that git ignores once the plan is
// applied. Nothing that Nexus commits may tell of them.
func (p *Plan) Unpublished() func(file string) bool {
	after := p.WorkTreeAfter()
	return func(file string) bool {
		if private, decided := p.private[file]; decided {
			return private
		}
		return after.Ignored(file)
	}
}

// Ignored is the refusal of a file that git ignores.
func Ignored(file string) error {
	return fault.New(fault.Invalid, "git ignores %s, so no history of it could be kept", file).
		WithHint("Choose another path, or ask the owner to change the rule that git check-ignore -v shows.")
}

// OutOfGit returns why a file that git takes no notice of cannot be changed, or nil if it is not one.
func (p *Plan) OutOfGit(file string) error {
	switch w := p.WorkTree(); {
	case !p.KeepsOut(file):
		return nil
	case w.Absent(file):
		return store.LeftOutError(file)
	case w.Overlooked(file):
		return fault.New(fault.Invalid, "git is told to overlook changes to %s, so no history of them could be kept", file).
			WithHint("The owner can end that with git update-index --no-assume-unchanged or --no-skip-worktree.")
	}
	return Ignored(file)
}

// checkGit keeps out of git what was out, and in git what was in.
func (p *Plan) checkGit() error {
	for _, s := range p.Steps() {
		if s.From != "" || s.To != "" && s.New == nil || s.Role == Generated {
			continue
		}
		refusal := p.OutOfGit(s.Path)
		switch {
		case refusal == nil:
		case s.Role >= Exact:
			return refusal
		case s.Role == Mended:
			p.private[s.Path] = true
		case !p.Action.Adopts:
			p.Warn("uncommitted", s.Path, "it is saved, but git ignores it, so no other clone will have it")
		}
	}
	moves := p.moves()
	if len(moves) == 0 {
		return nil
	}
	after := p.WorkTreeAfter()
	for _, m := range moves {
		if err := p.checkMoveInGit(m, after); err != nil {
			return err
		}
	}
	if err := cmp.Or(p.checkLeftBehind(after), p.checkExclusions(moves)); err != nil {
		return err
	}
	p.warnOfSymlinks(moves)
	return p.checkSymlinks()
}

func (p *Plan) checkMoveInGit(m move, after *gitstore.WorkTree) error {
	before := p.WorkTree()
	folder, withFolder := p.folderOf(m.from)
	refusal := p.OutOfGit(m.from)
	p.private[m.to] = refusal != nil
	switch edited := p.byPath[m.to] != nil && p.byPath[m.to].Role == Asked; {
	case refusal != nil && (edited || before.Overlooked(m.from)):
		return refusal
	case refusal != nil && !withFolder:
		return fault.New(fault.Invalid, "git ignores %s, and a move keeps out of git what was out", m.from).
			WithHint("To bring it in, write its text to the new path, or move it by hand.")
	case refusal != nil && !before.InNested(m.from) && after.IgnoredAs(m.to) == "":
		p.exclude(m, folder)
		return nil
	case refusal != nil:
		return nil
	case after.Absent(m.to):
		return store.LeftOutError(m.to)
	case after.InNested(m.to), after.Ignored(m.to) && before.IgnoredAs(m.from) == "" && !p.Undoes: // one that was added by force stays in
		return Ignored(m.to)
	}
	filter := gitstore.Filter{Name: before.Conversion(m.from).Filter}
	switch {
	case filter.Name == "" || after.Conversion(m.to).Filter == filter.Name || p.Undoes:
	case filter.Encrypts(), filter.MayHide() && withFolder, m.rides && p.carriedTo[m.to].rev == "": // the last is too large to store anew
		return losesFilter(m.from, m.to, filter)
	default:
		p.Warn("filter", m.to, "git now stores it without the filter %s, which its old path had", filter.Name)
	}
	return nil
}

func losesFilter(from, to string, filter gitstore.Filter) error {
	return fault.New(fault.Invalid, "git stores %s through the filter %s, and would store %s without it", from, filter.Name, to).
		WithHint("Ask the owner to give that path the filter in the .gitattributes at the vault's root.")
}

// checkLeftBehind refuses to take a .gitattributes away from the files that stay.
func (p *Plan) checkLeftBehind(after *gitstore.WorkTree) error {
	for from := range p.carriedFrom {
		if !gitstore.IsRuleFile(from) {
			continue
		}
		for _, f := range p.After.Under(path.Dir(from)) {
			filter := gitstore.Filter{Name: p.WorkTree().Conversion(f.Path).Filter}
			if filter.Name != "" && !p.isMoved(f.Path) && p.Before.File(f.Path) != nil && after.Conversion(f.Path).Filter != filter.Name {
				return losesFilter(f.Path, "it", filter)
			}
		}
	}
	return nil
}

// StaysPrivate reports whether a checked plan moves or mends a file that is out of git.
func (p *Plan) StaysPrivate(file string) bool { return p.private[file] }

// exclude has git ignore, at its new place, as much as the old rule covered within the folder.
func (p *Plan) exclude(m move, folder logfile.Folder) {
	covered := p.WorkTree().IgnoredAs(m.from)
	target := folder.To + "/"
	if strings.HasPrefix(covered, folder.From+"/") {
		target = folder.To + covered[len(folder.From):]
	}
	// A folder that is there already has files of its own.
	if !strings.HasPrefix(m.to, target) || p.Before.IsFolder(target) {
		target = m.to
	}
	if !slices.Contains(p.excluded, target) {
		p.excluded = append(p.excluded, target)
	}
}

func (p *Plan) checkExclusions(moves []move) error {
	if len(p.excluded) == 0 {
		return nil
	}
	after := p.WorkTreeAfter()
	for _, m := range moves {
		if p.private[m.to] && !p.WorkTree().InNested(m.from) && after.IgnoredAs(m.to) == "" {
			return fault.New(fault.Invalid, "git ignores %s, and a .gitignore would let it in as %s", m.from, m.to).
				WithHint("Ask the owner to ignore the new path too.")
		}
	}
	p.Warn("ignored", "", "%s stays out of git by a new line in .git/info/exclude, which holds in this clone only; put it in .gitignore for the others",
		message.List(p.excluded, 5))
	return nil
}

// NamedFile is a file that a plan was asked to change, with the rev that it starts from.
type NamedFile struct {
	Path string `json:"path"`
	// Base is empty where there was no file.
	Base string `json:"base"`
}

// NamedFiles returns both ends of what a checked plan was asked to change, as far as git knows of it.
func (p *Plan) NamedFiles() (files []NamedFile) {
	for _, s := range p.Steps() {
		if s.Role >= Granted && !p.private[s.Path] && !p.private[s.To] {
			files = append(files, NamedFile{s.Path, Rev(s.Old)})
		}
	}
	for _, c := range p.carriedFiles() {
		if !p.private[c.to] && !c.rides {
			files = append(files, NamedFile{c.from, c.rev})
		}
		if !p.private[c.to] && !c.rides && p.carriedFrom[c.to] == nil {
			files = append(files, NamedFile{Path: c.to})
		}
	}
	return files
}

// InMovedFolder reports whether a path lies at either end of a folder's move.
func (p *Plan) InMovedFolder(file string) bool {
	return slices.ContainsFunc(p.Folders(), func(f logfile.Folder) bool {
		return filename.Under(file, f.From) || filename.Under(file, f.To)
	})
}
