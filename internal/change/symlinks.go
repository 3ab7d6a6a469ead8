package change

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/text/message"
)

// checkSymlinks refuses a move after which a symlink in a folder would lead elsewhere.
func (p *Plan) checkSymlinks() error {
	for _, c := range p.carriedFiles() {
		if !c.rides || c.rev != "" {
			continue
		}
		target, err := os.Readlink(p.files().Path(c.from))
		if err != nil {
			continue // it is none
		}
		meant := p.leadsTo(c.from, target)
		if folder, moves := p.folderOf(meant + anyFile); moves {
			meant = folder.To + meant[len(folder.From):]
		}
		if p.leadsTo(c.to, target) != meant {
			folder, _ := p.folderOf(c.from)
			why := message.New("the symlink %s would no longer lead to %s", c.from, meant)
			return cannotMoveWhole(folder.From, why).WithHint("Move or remove the link first.")
		}
	}
	return nil
}

// warnOfSymlinks names those that stay behind, and lead to what moves.
func (p *Plan) warnOfSymlinks(moves []move) {
	for _, f := range p.Before.Files() {
		if f.Rev != "" || p.carriedFrom[f.Path] != nil {
			continue
		}
		target, err := os.Readlink(p.files().Path(f.Path))
		if err != nil {
			continue // it is none
		}
		leadsTo := p.leadsTo(f.Path, target)
		_, movesWithFolder := p.folderOf(leadsTo + anyFile)
		movesItself := slices.ContainsFunc(moves, func(m move) bool { return m.from == leadsTo })
		if movesWithFolder || movesItself {
			p.Warn("broken-link", f.Path,
				"this symlink leads to %s, which has moved; Nexus does not mend symlinks", leadsTo)
		}
	}
}

// leadsTo returns a symlink's target from the vault's root.
func (p *Plan) leadsTo(link, target string) string {
	if !filepath.IsAbs(target) {
		return path.Join(path.Dir(link), filepath.ToSlash(target))
	}
	return filepath.ToSlash(strings.TrimPrefix(target, p.Before.Root+string(filepath.Separator)))
}

// FollowSymlink follows a symlink that a name resolved to, so that zones judge the real file.
func (p *Plan) FollowSymlink(file string) (string, error) {
	if f := p.After.File(file); f != nil && f.Rev != "" {
		return file, nil
	}
	return p.Before.Locate(file)
}
