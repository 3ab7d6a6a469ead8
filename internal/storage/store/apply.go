package store

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
)

// application is one run through a record's steps, the first or a recovery's.
type application struct {
	*Tx
	*record
	// settle brings one file to its new state.
	settle func(*file) error
	// recovering runs step aside where someone has taken a name meanwhile.
	recovering bool
	// undo holds the reverse of each step that was taken.
	undo []func() error
}

// run removes, then renames, then writes. So a change of case alone works where
// the disk ignores case, and a folder can give its name to a file.
func (a *application) run() error {
	if a.stage() == begun {
		if err := a.remove(); err != nil {
			return err
		}
		if err := a.park(); err != nil {
			return err
		}
	}
	if err := a.unpark(); err != nil {
		return err
	}
	if err := a.write(); err != nil {
		return err
	}
	a.syncFolders()
	a.workTree = nil
	return a.mark(applied)
}

func (a *application) remove() error {
	for _, f := range a.Files {
		if !f.isRemoval() {
			continue
		}
		if !f.Found {
			if err := a.settle(f); err != nil {
				return err
			}
		}
		if a.isMerge() { // git leaves no empty folder behind either
			a.prune(string(f.Path))
		}
	}
	return nil
}

// prune removes a folder and those above it, as far as they are empty.
func (s Store) prune(file string) {
	if !disk.IsFolder(s.Path(file)) {
		file = path.Dir(file)
	}
	for file != "." && disk.IsFolder(s.Path(file)) && os.Remove(s.Path(file)) == nil {
		file = path.Dir(file)
	}
}

func (a *application) write() error {
	for _, f := range a.Files {
		var err error
		switch {
		case f.As.Mode == gitstore.Submodule:
			err = os.MkdirAll(a.Path(string(f.Path)), 0o777)
		case !f.Found && !f.isRemoval():
			disk.RemoveEmpty(a.Path(string(f.Path)))
			err = a.settle(f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *application) syncFolders() {
	folders := map[string]bool{}
	for _, f := range a.Files {
		if !f.Found {
			folders[path.Dir(string(f.Path))] = true
		}
	}
	for _, r := range a.Renames {
		folders[path.Dir(string(r.From))] = true
		folders[path.Dir(string(r.To))] = true
	}
	for folder := range folders {
		disk.SyncDir(a.Path(folder))
	}
}

// current returns what is at a file's path: a symlink's target where a merge has to do with one, and nil for a folder.
func (tx *Tx) current(f *file) ([]byte, error) {
	at := tx.Path(string(f.Path))
	mergesLink := f.WasLink || f.As.Mode == gitstore.Symlink
	if mergesLink && disk.IsSymlink(at) {
		return tx.ReadLink(string(f.Path))
	}
	data, err := tx.Read(string(f.Path))
	if err != nil && disk.IsFolder(at) {
		return nil, nil
	}
	return data, err
}

// ReadLink returns a symlink's target as git stores it.
func (s Store) ReadLink(path string) ([]byte, error) {
	target, err := os.Readlink(s.Path(path))
	return []byte(filepath.ToSlash(target)), err
}

// stageFile puts a file's next content beside the vault. A mode of 0 keeps the one that like has.
func (tx *Tx) stageFile(path, like string, data []byte, mode gitstore.Mode) (disk.Staged, error) {
	how := disk.Staging{Dir: tx.StatePath("tmp"), Path: tx.Path(path), Like: tx.Path(like), Mode: 0o666}
	if mode == gitstore.Symlink && tx.repo.HasSymlinks() {
		return how.Link(string(data))
	}
	staged, err := how.Write(data)
	if err == nil && mode.IsFile() {
		_ = staged.SetExecutable(mode == gitstore.Executable) // some file systems have no modes
	}
	return staged, err
}

// filesInFlight bounds the files that are staged or stored at one time.
const filesInFlight = 16

func (tx *Tx) stageAll(r *record) (map[*file]disk.Staged, error) {
	all := map[*file]disk.Staged{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(filesInFlight)
	for _, f := range r.Files {
		if f.Found || f.isRemoval() {
			continue
		}
		group.Go(func() error {
			staged, err := tx.stageFile(string(f.Path), f.origin(), f.data, f.As.Mode)
			mu.Lock()
			defer mu.Unlock()
			all[f] = staged
			return err
		})
	}
	return all, group.Wait()
}

// put sets a file to data, or with nil removes it.
func (tx *Tx) put(path string, data []byte, mode gitstore.Mode) error {
	if data == nil {
		return disk.Remove(tx.Path(path))
	}
	staged, err := tx.stageFile(path, path, data, mode)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// applyOrRollBack is a record's first run. If it cannot take back a failed one,
// the record stays, and the next command rolls the change forward.
func (tx *Tx) applyOrRollBack(r *record, staged map[*file]disk.Staged) error {
	a := &application{Tx: tx, record: r}
	a.settle = func(f *file) error { return a.replace(f, staged[f]) }
	cause := a.run()
	if cause == nil {
		tx.pending = append(tx.pending, r)
		return nil
	}
	if err := a.rollBack(); err != nil {
		return fault.New(fault.Failed, "the change is half written: %v", errors.Join(cause, err)).
			WithHint("It is saved, and the next command completes it. Do not repeat it.")
	}
	if errors.Is(cause, ErrMoved) {
		return cause
	}
	return cannotWrite(cause)
}

// replace looks once more at the last moment, since Obsidian takes no lock.
func (a *application) replace(f *file, staged disk.Staged) error {
	current, err := a.current(f)
	if err != nil {
		return err
	}
	if rev(current) != f.Old {
		return ErrMoved
	}
	if f.isRemoval() {
		err = disk.Remove(a.Path(string(f.Path)))
	} else if err = a.makeFolder(path.Dir(string(f.Path))); err == nil {
		err = staged.Commit()
	}
	if err != nil {
		return err
	}
	a.undo = append(a.undo, func() error { return a.restore(f) })
	return nil
}

func (a *application) restore(f *file) error {
	if current, _ := a.current(f); rev(current) != f.New { // someone's later save stays
		return nil
	}
	var mode gitstore.Mode
	switch {
	case f.WasLink:
		mode = gitstore.Symlink
	case f.Executable:
		mode = gitstore.Executable
	}
	disk.RemoveEmpty(a.Path(string(f.Path)))
	return a.put(string(f.Path), f.before, mode)
}

func (a *application) rollBack() error {
	defer a.syncFolders()
	for _, reverse := range slices.Backward(a.undo) {
		if err := reverse(); err != nil {
			return err
		}
	}
	defer disk.SyncDir(filepath.Dir(a.path))
	return disk.Remove(a.path)
}
