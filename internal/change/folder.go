package change

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// Folders returns the folders that the plan moves. One may end where it began, if it left another that moves.
func (p *Plan) Folders() []logfile.Folder {
	return slices.DeleteFunc(slices.Clone(p.folders), p.staysPut)
}

func (p *Plan) staysPut(f logfile.Folder) bool {
	return f.From == f.To && !slices.ContainsFunc(p.folders, func(other logfile.Folder) bool {
		return other.From != other.To && (filename.Under(f.From, other.From) || filename.Under(f.To, other.To))
	})
}

// HasFolder reports whether the plan leaves a folder at a path, even one that is empty or has only hidden files.
func (p *Plan) HasFolder(folder string) bool {
	if folder == "." || len(p.After.Under(folder)) > 0 {
		return true
	}
	onDisk, there := p.folderOnDisk(folder)
	return there && disk.IsFolder(p.files().Path(onDisk))
}

func (p *Plan) files() store.Store { return store.Store{Root: p.Before.Root} }

// folderOnDisk returns where a folder of the plan still is. There is none at a path that one has left.
func (p *Plan) folderOnDisk(folder string) (onDisk string, there bool) {
	onDisk = folder
	var arrived logfile.Folder // the innermost that it lies in
	for _, f := range p.folders {
		if filename.Within(folder, f.To) && len(f.To) > len(arrived.To) {
			onDisk, arrived = f.From+folder[len(f.To):], f
		}
	}
	leftByItself := func(f logfile.Folder) bool { return filename.Within(onDisk, f.From) && len(f.From) > len(arrived.From) }
	return onDisk, !slices.ContainsFunc(p.folders, leftByItself)
}

// MoveFolder moves a folder itself, and all that is still in it but the files
// for which stays is true. It returns those files' new paths by their old ones.
func (p *Plan) MoveFolder(from, to string, stays func(file string) bool) (map[string]string, error) {
	if err := p.checkMovable(from); err != nil {
		return nil, err
	}
	contents, err := p.contents(from)
	if err != nil {
		return nil, err
	}
	moved := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(contents)) {
		if stays(file) {
			continue
		}
		moved[file] = to + file[len(from):]
		if err := p.moveContent(file, moved[file], contents[file]); err != nil {
			return nil, err
		}
	}
	p.noteFolder(from, to)
	return moved, nil
}

func cannotMoveWhole(folder, format string, args ...any) *fault.Error {
	return fault.Within(fault.New(fault.Invalid, format, args...), "cannot move %s whole", folder)
}

// checkMovable refuses what git would lose track of.
func (p *Plan) checkMovable(folder string) error {
	w := p.WorkTree()
	if w.Tracks(folder) {
		return cannotMoveWhole(folder, "it is a submodule").WithHint("Move it with git mv.")
	}
	if w.InNested(folder) {
		return Ignored(folder)
	}
	for _, tracked := range w.TrackedIn(folder) {
		switch {
		case tracked.Mode == gitstore.Submodule:
			return cannotMoveWhole(folder, "%s is a submodule", tracked.Path).WithHint("Move that with git mv first.")
		case w.Absent(tracked.Path):
			return store.LeftOutError(tracked.Path)
		}
	}
	return nil
}

// contents returns each file that the plan has in a folder. One that it has not touched comes with what the disk says of it.
func (p *Plan) contents(folder string) (map[string]*disk.Item, error) {
	files := map[string]*disk.Item{}
	for _, item := range p.files().Contents(folder) {
		switch {
		case item.Err != nil:
			return nil, cannotMoveWhole(folder, "%v", item.Err).WithHint("Mend its permissions.")
		case path.Base(item.Path) == ".git":
			return nil, cannotMoveWhole(folder, "%s is a worktree of another repository", path.Dir(item.Path)).
				WithHint("Move that with git worktree move first.")
		case p.byPath[item.Path] == nil && p.carriedFrom[item.Path] == nil:
			files[item.Path] = &item
		}
	}
	for _, s := range p.steps {
		if s.New != nil && filename.Under(s.Path, folder) {
			files[s.Path] = nil
		}
	}
	for file := range p.carriedTo {
		if filename.Under(file, folder) {
			files[file] = nil
		}
	}
	return files, nil
}

func (p *Plan) moveContent(from, to string, item *disk.Item) error {
	if p.Taken(to) && !filename.Same(from, to) {
		return fault.New(fault.Conflict, "%s exists", to).WithHint("Choose another name, or merge the two and remove one.")
	}
	f := p.After.File(from)
	if item == nil || f != nil && f.Rev != "" {
		return p.Move(from, to, Exact)
	}
	rider := &carried{move: move{from: from, to: from, rides: true}, file: f}
	if f == nil && !item.Symlink && !item.Special && item.Size <= note.MaxSourceBytes && !p.KeepsOut(from) {
		data, err := p.files().Read(from)
		if err != nil {
			return err
		}
		rider.rev = Rev(data)
	}
	p.carry(rider, to)
	return nil
}

func (p *Plan) noteFolder(from, to string) {
	onDisk, there := p.folderOnDisk(from)
	noted := false
	for i, f := range p.folders {
		if filename.Within(f.To, from) {
			p.folders[i].To = to + f.To[len(from):]
			noted = noted || f.To == from
		}
	}
	if !noted && there && disk.IsFolder(p.files().Path(onDisk)) {
		p.folders = append(p.folders, logfile.Folder{From: onDisk, To: to})
	}
}

// folderOf returns the innermost moving folder that a file on disk lies in.
func (p *Plan) folderOf(file string) (folder logfile.Folder, found bool) {
	for _, f := range p.folders {
		if filename.Under(file, f.From) && len(f.From) > len(folder.From) && !p.staysPut(f) {
			folder, found = f, true
		}
	}
	return folder, found
}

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
		was, will := p.leadsTo(c.from, target), p.leadsTo(c.to, target)
		folder, _ := p.folderOf(c.from)
		if moving, moves := p.folderOf(was + anyFile); moves {
			was = moving.To + was[len(moving.From):]
		}
		if was != will {
			return cannotMoveWhole(folder.From, "the symlink %s would no longer lead to %s", c.from, was).WithHint("Move or remove the link first.")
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
		if _, moving := p.folderOf(leadsTo + anyFile); moving || slices.ContainsFunc(moves, func(m move) bool { return m.from == leadsTo }) {
			p.Warn("broken-link", f.Path, "this symlink leads to %s, which has moved; Nexus does not mend symlinks", leadsTo)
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
