package change

import (
	"path"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
)

// checkMovesInGit sees that no move changes what git knows of a file, or how git stores it.
func (p *Plan) checkMovesInGit() error {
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
	if err := p.checkLeftBehind(after); err != nil {
		return err
	}
	if err := p.checkExclusions(moves); err != nil {
		return err
	}
	p.warnOfSymlinks(moves)
	return p.checkSymlinks()
}

func (p *Plan) checkMoveInGit(m move, after *gitstore.WorkTree) error {
	refusal := p.OutOfGit(m.from)
	p.private[m.to] = refusal != nil
	if refusal != nil {
		return p.keepOutOfGit(m, after, refusal)
	}
	if err := p.checkStaysInGit(m, after); err != nil {
		return err
	}
	return p.checkKeepsFilter(m, after)
}

// keepOutOfGit lets a file that is out of git move only with its folder, and unedited. Refusal says why it is out.
func (p *Plan) keepOutOfGit(m move, after *gitstore.WorkTree, refusal error) error {
	before := p.WorkTree()
	arrival := p.byPath[m.to]
	isEdited := arrival != nil && arrival.Role == Asked
	if isEdited || before.Overlooked(m.from) {
		return refusal
	}
	folder, withFolder := p.folderOf(m.from)
	if !withFolder {
		return fault.New(fault.Invalid, "git ignores %s, and a move keeps out of git what was out", m.from).
			WithHint("To bring it in, write its text to the new path, or move it by hand.")
	}
	if p.wouldEnterGit(m, after) {
		p.exclude(m, folder)
	}
	return nil
}

// wouldEnterGit reports whether nothing would keep an ignored file out at its new path.
func (p *Plan) wouldEnterGit(m move, after *gitstore.WorkTree) bool {
	return !p.WorkTree().InNested(m.from) && after.IgnoredAs(m.to) == ""
}

func (p *Plan) checkStaysInGit(m move, after *gitstore.WorkTree) error {
	switch {
	case after.Absent(m.to):
		return store.LeftOutError(m.to)
	case after.InNested(m.to):
		return IgnoredError(m.to)
	case !after.Ignored(m.to):
		return nil
	}
	wasAddedByForce := p.WorkTree().IgnoredAs(m.from) != ""
	if wasAddedByForce || p.Undoes {
		return nil
	}
	return IgnoredError(m.to)
}

func (p *Plan) checkKeepsFilter(m move, after *gitstore.WorkTree) error {
	filter := filterOf(p.WorkTree(), m.from)
	keepsIt := filter.Name == "" || filterOf(after, m.to) == filter
	if keepsIt || p.Undoes {
		return nil
	}
	_, withFolder := p.folderOf(m.from)
	mayBeExposed := filter.Encrypts() || filter.MayHide() && withFolder
	isTooLargeToStoreAnew := m.rides && p.carriedTo[m.to].rev == ""
	if mayBeExposed || isTooLargeToStoreAnew {
		return adviseFilter(fault.New(fault.Invalid,
			"git stores %s through the filter %s, and would store %s without it", m.from, filter.Name, m.to))
	}
	p.Warn("filter", m.to, "git now stores it without the filter %s, which its old path had", filter.Name)
	return nil
}

func filterOf(w *gitstore.WorkTree, file string) gitstore.Filter {
	return gitstore.Filter{Name: w.Conversion(file).Filter}
}

func adviseFilter(refusal *fault.Error) error {
	return refusal.WithHint("Ask the owner to give that path the filter in the .gitattributes at the vault's root.")
}

// checkLeftBehind refuses to take a .gitattributes away from the files that stay.
func (p *Plan) checkLeftBehind(after *gitstore.WorkTree) error {
	for from := range p.carriedFrom {
		if !gitstore.IsRuleFile(from) {
			continue
		}
		for _, f := range p.After.Under(path.Dir(from)) {
			filter := filterOf(p.WorkTree(), f.Path)
			stays := !p.isMoved(f.Path) && p.Before.File(f.Path) != nil
			if stays && filter.Name != "" && filterOf(after, f.Path) != filter {
				return adviseFilter(fault.New(fault.Invalid,
					"git stores %s through the filter %s, and would store it without it", f.Path, filter.Name))
			}
		}
	}
	return nil
}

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

// checkExclusions sees that the new exclusions work, since any .gitignore overrules them.
func (p *Plan) checkExclusions(moves []move) error {
	if len(p.excluded) == 0 {
		return nil
	}
	after := p.WorkTreeAfter()
	for _, m := range moves {
		if p.private[m.to] && p.wouldEnterGit(m, after) {
			return fault.New(fault.Invalid, "git ignores %s, and a .gitignore would let it in as %s", m.from, m.to).
				WithHint("Ask the owner to ignore the new path too.")
		}
	}
	p.Warn("ignored", "",
		"%s stays out of git by a new line in .git/info/exclude, which holds in this clone only; "+
			"put it in .gitignore for the others",
		message.List(p.excluded, 5))
	return nil
}
