package change

import (
	"nexus/internal/fault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/store"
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
		if gitstore.IsRuleFile(s.Path) && !s.keepsBytes() {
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

// IgnoredError is the refusal of a file that git ignores.
func IgnoredError(file string) error {
	return fault.New(fault.Invalid, "git ignores %s, so no history of it could be kept", file).
		WithHint("Choose another path, or ask the owner to change the rule that git check-ignore -v shows.")
}

// OutOfGit returns why a file that git takes no notice of cannot be changed, or nil if it is not one.
func (p *Plan) OutOfGit(file string) error {
	w := p.WorkTree()
	switch {
	case !p.KeepsOut(file):
		return nil
	case w.Absent(file):
		return store.LeftOutError(file)
	case w.Overlooked(file):
		return fault.New(fault.Invalid,
			"git is told to overlook changes to %s, so no history of them could be kept", file).
			WithHint("The owner can end that with git update-index --no-assume-unchanged or --no-skip-worktree.")
	}
	return IgnoredError(file)
}

// checkGit keeps out of git what was out, and in git what was in.
func (p *Plan) checkGit() error {
	for _, s := range p.Steps() {
		isMove := s.From != "" || s.MovesAway()
		if isMove || s.Role == Generated {
			continue
		}
		if err := p.checkStepInGit(s); err != nil {
			return err
		}
	}
	return p.checkMovesInGit()
}

func (p *Plan) checkStepInGit(s *Step) error {
	refusal := p.OutOfGit(s.Path)
	switch {
	case refusal == nil:
		return nil
	case s.Role.needsZone():
		return refusal
	case s.Role == Mended:
		p.private[s.Path] = true
	case !p.Action.Adopts:
		p.Warn("uncommitted", s.Path, "it is saved, but git ignores it, so no other clone will have it")
	}
	return nil
}

// keepMendedPrivate is checkGit for the files that a generator has mended.
func (p *Plan) keepMendedPrivate() error {
	for _, s := range p.Steps() {
		if s.Role == Mended && s.From == "" && s.To == "" && p.KeepsOut(s.Path) {
			p.private[s.Path] = true
		}
	}
	return nil
}

// StaysPrivate reports whether a checked plan moves or mends a file that is out of git.
func (p *Plan) StaysPrivate(file string) bool { return p.private[file] }
