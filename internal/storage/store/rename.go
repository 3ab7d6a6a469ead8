package store

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"

	"nexus/internal/storage/disk"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
)

// rename moves a file or a whole folder, which so keeps all that it has besides
// its bytes. Where names are swapped, or differ only in case, it goes by way of
// a parking place. Both halves can be repeated after a crash.
type rename struct {
	From quoted `json:"from"`
	Via  quoted `json:"via,omitempty"`
	To   quoted `json:"to"`
}

// renamePlanner finds the fewest renames that put each moved file in its place.
type renamePlanner struct {
	Store
	// leaving holds the files that are moved or removed.
	leaving        map[string]bool
	folders        []logfile.Folder
	whole, vacated []rename
}

func (tx *Tx) planRenames(r *record, folders []logfile.Folder) (renames, vacated []rename) {
	p := renamePlanner{Store: tx.Store, leaving: map[string]bool{}}
	for _, f := range r.Files {
		if f.From != "" || f.isRemoval() {
			p.leaving[f.origin()] = true
		}
	}
	// The deepest comes first, since it leaves the others.
	folders = slices.Clone(folders)
	slices.SortFunc(folders, func(a, b logfile.Folder) int { return len(b.From) - len(a.From) })
	p.folders = folders
	for _, folder := range folders {
		p.folder(folder.From, folder.To)
	}
	for _, f := range r.Files {
		if f.From != "" && p.carriedTo(string(f.From)) != string(f.Path) {
			renames = append(renames, rename{From: f.From, To: f.Path})
		}
	}
	renames = append(renames, p.whole...)
	for i := range renames {
		if !p.needsParking(string(renames[i].To), len(renames)) {
			continue
		}
		folder := outsideOf(folders, string(renames[i].From))
		renames[i].Via = quoted(path.Join(folder, fmt.Sprintf(".nexus-moving-%s-%d", r.ID, i)))
	}
	return renames, p.vacated
}

// folder renames a folder as one if nothing stays in it and its new name is free, and otherwise what is in it.
func (p *renamePlanner) folder(from, to string) {
	planned := func(r rename) bool { return string(r.From) == from }
	if slices.ContainsFunc(p.whole, planned) || slices.ContainsFunc(p.vacated, planned) {
		return
	}
	if p.isFree(to, from) && p.empties(from) {
		p.whole = append(p.whole, rename{From: quoted(from), To: quoted(to)})
		return
	}
	p.vacated = append(p.vacated, rename{From: quoted(from), To: quoted(to)})
	for _, name := range disk.List(p.Path(from)) {
		child := from + "/" + name
		if !disk.IsFolder(p.Path(child)) {
			continue
		}
		if name == ".git" { // which has no edits, and is never taken apart
			p.whole = append(p.whole, rename{From: quoted(child), To: quoted(to + "/" + name)})
		} else {
			p.folder(child, to+"/"+name)
		}
	}
}

// isFree is also true where what has the name moves away, or the disk shows the old name under the new one.
func (p *renamePlanner) isFree(to, from string) bool {
	there, err := os.Lstat(p.Path(to))
	movesAway := func(f logfile.Folder) bool { return filename.Within(to, f.From) && p.empties(to) }
	if err != nil || p.leaving[to] || slices.ContainsFunc(p.folders, movesAway) {
		return true
	}
	here, err := os.Lstat(p.Path(from))
	return err == nil && os.SameFile(here, there)
}

func (p *renamePlanner) empties(folder string) bool {
	return !slices.ContainsFunc(p.Contents(folder), func(item disk.Item) bool { return !p.leaving[item.Path] })
}

// Contents lists a folder's files at any depth, hidden ones too, by their paths in the vault.
// A repository's own files are left out.
func (s Store) Contents(folder string) []disk.Item {
	items := disk.Walk(s.Path(folder), func(within, name string) bool {
		return name == ".git" && disk.IsFolder(s.Path(folder+"/"+within+name))
	})
	for i := range items {
		items[i].Path = folder + "/" + items[i].Path
	}
	return items
}

// carriedTo returns where a file ends up if it has no rename of its own.
func (p *renamePlanner) carriedTo(file string) string {
	for _, r := range p.whole {
		if filename.Under(file, string(r.From)) {
			return string(r.To) + file[len(r.From):]
		}
	}
	return file
}

func (p *renamePlanner) needsParking(to string, renames int) bool {
	if disk.Exists(p.Path(to)) {
		return true
	}
	besideAFoldersRename := renames > 1 && len(p.whole) > 0
	inAFolderThatMoves := p.carriedTo(to) != to
	wasFile := func(folder string) bool { return p.leaving[folder] }
	return besideAFoldersRename || inAFolderThatMoves || slices.ContainsFunc(filename.FoldersAbove(to), wasFile)
}

// outsideOf returns the nearest folder above a path that does not move itself.
func outsideOf(folders []logfile.Folder, file string) string {
	for _, folder := range folders { // the outermost is last
		if filename.Under(file, folder.From) {
			file = folder.From
		}
	}
	return path.Dir(file)
}

// park takes what moves out of its old place.
func (a *application) park() error {
	for _, folder := range a.Vacated {
		a.makeSuccessor(folder)
	}
	for _, r := range a.Renames {
		from := string(r.From)
		next := string(cmp.Or(r.Via, r.To))
		if a.recovering && (disk.Exists(a.Path(next)) || !disk.Exists(a.Path(from))) {
			continue
		}
		if err := a.move(from, next); err != nil {
			return err
		}
	}
	if len(a.Renames) == 0 {
		return nil
	}
	a.syncFolders()
	if err := a.mark(parked); err != nil {
		return err
	}
	a.undo = append(a.undo, func() error { return a.mark(begun) })
	return nil
}

// makeSuccessor makes the folder that a vacated one's files go to, with the old one's mode, if its name is free.
func (a *application) makeSuccessor(vacated rename) {
	to := string(vacated.To)
	inTheWay := func(r rename) bool {
		return filename.Within(to, string(r.From)) || filename.Within(to, string(r.To))
	}
	if disk.Exists(a.Path(to)) || slices.ContainsFunc(a.Renames, inTheWay) {
		return
	}
	if err := a.makeFolder(to); err == nil {
		disk.CarryOver(a.Path(string(vacated.From)), a.Path(to))
	}
}

// unpark puts what is parked in its new place, a folder before what goes into it.
func (a *application) unpark() error {
	for _, folder := range a.Vacated {
		disk.RemoveEmpty(a.Path(string(folder.From)))
	}
	notParked := func(r rename) bool { return r.Via == "" || !disk.Exists(a.Path(string(r.Via))) }
	waiting := slices.DeleteFunc(slices.Clone(a.Renames), notParked)
	slices.SortStableFunc(waiting, func(x, y rename) int { return len(x.To) - len(y.To) })
	for _, r := range waiting {
		to := string(r.To)
		disk.RemoveEmpty(a.Path(to))
		if a.recovering && disk.Exists(a.Path(to)) {
			to = ConflictCopy(to, a.ID)
			a.warn("recovery", string(r.To), "made after an interrupted move; what %s moved there is in %s",
				a.Author, to)
		}
		if err := a.move(string(r.Via), to); err != nil {
			return err
		}
	}
	return nil
}

// move replaces nothing.
func (a *application) move(from, to string) error {
	if disk.Exists(a.Path(to)) || !disk.Exists(a.Path(from)) {
		return ErrMoved
	}
	if err := a.makeFolder(path.Dir(to)); err != nil {
		return err
	}
	if err := a.renameInto(from, to); err != nil {
		return err
	}
	a.undo = append(a.undo, func() error { return a.renameInto(to, from) })
	return nil
}

// makeFolder is os.MkdirAll that a rollback takes back, so that no name is left taken.
func (a *application) makeFolder(folder string) error {
	if folder == "." || disk.Exists(a.Path(folder)) {
		return nil
	}
	if err := a.makeFolder(path.Dir(folder)); err != nil {
		return err
	}
	a.undo = append(a.undo, func() error {
		disk.RemoveEmpty(a.Path(folder))
		return nil
	})
	return os.Mkdir(a.Path(folder), 0o777)
}

func (s Store) renameInto(from, to string) error {
	if err := os.MkdirAll(s.Path(path.Dir(to)), 0o777); err != nil {
		return err
	}
	return disk.Rename(s.Path(from), s.Path(to))
}
