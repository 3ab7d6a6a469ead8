package change

import (
	"maps"
	"path"
	"slices"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Folders returns the folders that the plan moves. One may end where it began, if it left another that moves.
func (p *Plan) Folders() []logfile.Folder {
	return slices.DeleteFunc(slices.Clone(p.folders), p.staysPut)
}

func (p *Plan) staysPut(f logfile.Folder) bool {
	movesAroundIt := func(other logfile.Folder) bool {
		holdsIt := filename.Under(f.From, other.From) || filename.Under(f.To, other.To)
		return holdsIt && other.From != other.To
	}
	return f.From == f.To && !slices.ContainsFunc(p.folders, movesAroundIt)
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
			arrived = f
			onDisk = f.From + folder[len(f.To):]
		}
	}
	leftByItself := func(f logfile.Folder) bool {
		return filename.Within(onDisk, f.From) && len(f.From) > len(arrived.From)
	}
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

func cannotMoveWhole(folder string, why message.Message) *fault.Error {
	return fault.New(fault.Invalid, "cannot move %s whole: %s", folder, why)
}

// checkMovable refuses what git would lose track of.
func (p *Plan) checkMovable(folder string) error {
	w := p.WorkTree()
	if w.Tracks(folder) {
		return cannotMoveWhole(folder, message.New("it is a submodule")).WithHint("Move it with git mv.")
	}
	if w.InNested(folder) {
		return IgnoredError(folder)
	}
	for _, tracked := range w.TrackedIn(folder) {
		switch {
		case tracked.Mode == gitstore.Submodule:
			return cannotMoveWhole(folder, message.New("%s is a submodule", tracked.Path)).
				WithHint("Move that with git mv first.")
		case w.Absent(tracked.Path):
			return store.LeftOutError(tracked.Path)
		}
	}
	return nil
}

// contents returns each file that the plan has in a folder.
// One that it has not touched comes with what the disk says of it.
func (p *Plan) contents(folder string) (map[string]*disk.Item, error) {
	files := map[string]*disk.Item{}
	for _, item := range p.files().Contents(folder) {
		switch {
		case item.Err != nil:
			return nil, cannotMoveWhole(folder, message.New("%v", item.Err)).WithHint("Mend its permissions.")
		case path.Base(item.Path) == ".git":
			why := message.New("%s is a worktree of another repository", path.Dir(item.Path))
			return nil, cannotMoveWhole(folder, why).WithHint("Move that with git worktree move first.")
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

// moveContent moves one file of a folder. Item is nil for one that the plan has touched.
func (p *Plan) moveContent(from, to string, item *disk.Item) error {
	if p.Taken(to) && !filename.Same(from, to) {
		return fault.New(fault.Conflict, "%s exists", to).
			WithHint("Choose another name, or merge the two and remove one.")
	}
	f := p.After.File(from)
	hasRev := f != nil && f.Rev != ""
	if item == nil || hasRev {
		return p.Move(from, to, Exact)
	}
	rider := &carried{move: move{from: from, to: from, rides: true}, file: f}
	isHidden := f == nil
	if isHidden && canHaveRev(item) && !p.KeepsOut(from) {
		data, err := p.files().Read(from)
		if err != nil {
			return err
		}
		rider.rev = Rev(data)
	}
	p.carry(rider, to)
	return nil
}

func canHaveRev(item *disk.Item) bool {
	return !item.Symlink && !item.Special && item.Size <= note.MaxSourceBytes
}

// noteFolder adds a folder's move to the list, and has those that were moved into it follow.
func (p *Plan) noteFolder(from, to string) {
	onDisk, there := p.folderOnDisk(from)
	isNoted := slices.ContainsFunc(p.folders, func(f logfile.Folder) bool { return f.To == from })
	for i, f := range p.folders {
		if filename.Within(f.To, from) {
			p.folders[i].To = to + f.To[len(from):]
		}
	}
	if !isNoted && there && disk.IsFolder(p.files().Path(onDisk)) {
		p.folders = append(p.folders, logfile.Folder{From: onDisk, To: to})
	}
}

// folderOf returns the innermost moving folder that a file on disk lies in.
func (p *Plan) folderOf(file string) (folder logfile.Folder, found bool) {
	for _, f := range p.folders {
		isCloser := filename.Under(file, f.From) && len(f.From) > len(folder.From)
		if isCloser && !p.staysPut(f) {
			folder, found = f, true
		}
	}
	return folder, found
}
