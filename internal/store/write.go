package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"nexus/internal/disk"
	"nexus/internal/fault"
	"nexus/internal/gitstore"
	"nexus/internal/logfile"
	"nexus/internal/note"
)

// ErrMoved means that another program saved a file between its being read and
// replaced. Nothing was changed, so the caller can plan again.
var ErrMoved = errors.New("another program changed a file at that moment")

// The trailers by which a commit names its entry.
const (
	IDTrailer  = "Nexus-Id"
	SumTrailer = "Nexus-Sum"
)

// Edit replaces one file. Nil bytes mean no file, and an empty file is not nil.
type Edit struct {
	Path          string
	Before, After []byte
	// Private files are written and logged, but stay out of the commit.
	Private bool
}

// Found is a file that someone else changed, to be committed as it is. Old is
// what git has, and New its rev now.
type Found struct{ Path, Old, New string }

// Change is one entry with its files.
type Change struct {
	Entry *logfile.Entry
	Edits []Edit
	Found []Found
	// Log is the path of the log. Archive is where a full one goes; when it is
	// empty the log is only appended to.
	Log, Archive string
	// Join is set when the edits bring in another clone's commit. One that only
	// moves the branch forward is not logged, or two clones would never come to rest.
	Join gitstore.Join
}

// foundBudget bounds the bytes of found files that a record carries.
const foundBudget = 32 << 20

// Write applies a change, and reports whether git has taken the commit. After
// an error the vault is as it was.
func (tx *Tx) Write(c Change) (committed bool, err error) {
	if err := tx.Idle(); err != nil {
		return false, err
	}
	r, err := tx.newRecord(c)
	if err != nil {
		return false, err
	}
	// Whatever needs space is done before the commit point.
	defer os.RemoveAll(tx.State("tmp"))
	staged := make([]disk.Staged, len(r.Files))
	var group errgroup.Group
	group.SetLimit(16)
	for i, f := range r.Files {
		if !f.Found && f.New != "" {
			group.Go(func() (err error) {
				staged[i], err = disk.Stage(tx.State("tmp"), tx.Path(string(f.Path)), f.data, 0o666)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return false, cannotWrite(err)
	}
	if err := r.save(tx); err != nil {
		return false, cannotWrite(err)
	}
	for i, f := range r.Files {
		if err := tx.replace(f, staged[i]); err != nil {
			return false, tx.rollBack(r, r.Files[:i], err)
		}
	}
	if err := tx.finish(r); err != nil {
		return false, tx.rollBack(r, r.Files, err)
	}
	if err := tx.flush(gitWait); err != nil {
		tx.Warnings = slices.DeleteFunc(tx.Warnings, func(f fault.Finding) bool { return f.Rule == "uncommitted" })
		tx.Warnings = append(tx.Warnings, fault.Warning("uncommitted", "", "saved and logged; the commit follows with a later command, because %v", err))
	}
	return len(tx.pending) == 0, nil
}

func rev(data []byte) string {
	if data == nil {
		return ""
	}
	return note.Rev(data)
}

// Read returns a file's bytes, which are nil only if there is no file.
func (s Store) Read(path string) ([]byte, error) {
	data, exists, err := disk.Read(s.Path(path))
	if exists && data == nil {
		data = []byte{}
	}
	return data, err
}

func (tx *Tx) newRecord(c Change) (*record, error) {
	e := c.Entry
	r := &record{Version: recordVersion, ID: e.ID, Author: e.Agent, Time: e.Time, Entry: e.Format(), Log: c.Log, Join: c.Join,
		Message: fmt.Sprintf("%s: %s\n\n%s: %s\n%s: %s\n", e.Action, e.Subject(), IDTrailer, e.ID, SumTrailer, e.Sum())}
	edits, err := tx.withLog(c)
	edited := map[string]bool{}
	for _, edit := range edits {
		edited[edit.Path] = true
	}
	budget := foundBudget
	for _, found := range c.Found {
		f := &file{Path: quoted(found.Path), Old: found.Old, New: found.New, Found: true, Lazy: found.New != "", Superseded: edited[found.Path]}
		if f.Lazy && (budget > 0 || f.Superseded) {
			if data, _ := tx.Read(found.Path); rev(data) == f.New {
				f.data, f.Size, f.Lazy, budget = data, len(data), false, budget-len(data)
			}
		}
		r.Files = append(r.Files, f)
	}
	for _, edit := range edits {
		r.Files = append(r.Files, &file{Path: quoted(edit.Path), Old: rev(edit.Before), New: rev(edit.After),
			Size: len(edit.After), data: edit.After, before: edit.Before, Ignored: edit.Private || c.Join.Commit == "" && tx.Ignored(edit.Path)})
	}
	return r, err
}

// withLog returns the edits in the order in which they are applied. Removals
// lead, so that a change of case alone works where the file system ignores case.
// The log comes last, after its archive.
func (tx *Tx) withLog(c Change) ([]Edit, error) {
	edits := slices.Clone(c.Edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		if (a.After == nil) == (b.After == nil) {
			return 0
		} else if a.After == nil {
			return -1
		}
		return 1
	})
	if c.Join.Forward != "" {
		return edits, nil
	}
	before, err := tx.Read(c.Log)
	if err != nil {
		return nil, cannotWrite(err)
	}
	log := before
	if i := slices.IndexFunc(edits, func(e Edit) bool { return e.Path == c.Log }); i >= 0 {
		before, log = edits[i].Before, edits[i].After
		edits = slices.Delete(edits, i, i+1)
	}
	if len(log) > logfile.MaxBytes && c.Archive != "" {
		archive, next := logfile.Rotate(log, c.Archive, c.Entry.Time)
		existing, _ := tx.Read(archive)
		edits, log = append(edits, Edit{Path: archive, Before: existing, After: log}), next
	}
	return append(edits, Edit{Path: c.Log, Before: before, After: logfile.Append(log, c.Entry)}), nil
}

// replace looks once more at the last moment, since Obsidian takes no lock.
func (tx *Tx) replace(f *file, staged disk.Staged) error {
	if f.Found {
		return nil
	}
	current, err := tx.Read(string(f.Path))
	switch {
	case err != nil:
		return err
	case rev(current) != f.Old:
		return ErrMoved
	case f.New == "":
		return disk.Remove(tx.Path(string(f.Path)))
	}
	return staged.Commit()
}

// put sets a file to data, or with nil removes it.
func (tx *Tx) put(path string, data []byte) error {
	if data == nil {
		return disk.Remove(tx.Path(path))
	}
	staged, err := disk.Stage(tx.State("tmp"), tx.Path(path), data, 0o666)
	if err != nil {
		return err
	}
	return staged.Commit()
}

func (tx *Tx) syncFolders(files []*file) {
	synced := map[string]bool{}
	for _, f := range files {
		if dir := filepath.Dir(tx.Path(string(f.Path))); !f.Found && !synced[dir] {
			synced[dir] = true
			disk.SyncDir(dir)
		}
	}
}

func (tx *Tx) finish(r *record) error {
	tx.syncFolders(r.Files)
	if err := r.markApplied(); err != nil {
		return err
	}
	tx.pending = append(tx.pending, r)
	return nil
}

// rollBack undoes the files that were written before a failure. If it cannot,
// the record stays, and the next command rolls the change forward.
func (tx *Tx) rollBack(r *record, written []*file, cause error) error {
	var err error
	for _, f := range slices.Backward(written) {
		if current, _ := tx.Read(string(f.Path)); err == nil && !f.Found && rev(current) == f.New {
			err = tx.put(string(f.Path), f.before)
		}
	}
	if tx.syncFolders(written); err == nil {
		err = disk.Remove(r.path)
		disk.SyncDir(filepath.Dir(r.path))
	}
	switch {
	case err != nil:
		return fault.New(fault.Failed, "the change is half written: %v", errors.Join(cause, err)).
			WithHint("It is saved, and the next command completes it. Do not repeat it.")
	case errors.Is(cause, ErrMoved):
		return cause
	}
	return cannotWrite(cause)
}
