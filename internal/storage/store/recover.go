package store

import (
	"os"
	"path"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
)

// recover rolls forward the record that a crash interrupted, and commits those
// that were waiting for git.
func (tx *Tx) recover() error {
	names := tx.recordNames()
	if len(names) == 0 {
		return nil
	}
	defer os.RemoveAll(tx.StatePath("tmp"))
	for _, name := range names {
		r, err := readRecord(tx.StatePath("wal/" + name))
		if err != nil {
			return tx.cannotFinish(name, err)
		}
		belongs := tx.isHere(r)
		// What is parked is hidden, so it does not wait for its branch.
		if r.stage() != applied && (belongs || len(r.Renames) > 0) {
			if err := tx.CheckIdle(); err != nil {
				return err
			}
			if err := tx.rollForward(r); err != nil {
				return tx.cannotFinish(name, err)
			}
		}
		if belongs {
			tx.pending = append(tx.pending, r)
		} else {
			tx.elsewhere = append(tx.elsewhere, r)
		}
	}
	if tx.CheckReady() != nil {
		return nil
	}
	if err := tx.bringBack(); err != nil {
		return tx.cannotFinish(names[len(names)-1], err)
	}
	_ = tx.flush(0) // the next write reports why git cannot take them
	return nil
}

func (tx *Tx) cannotFinish(name string, cause error) error {
	return fault.New(fault.Failed, "cannot finish the change recorded in %s: %v", tx.StatePath("wal/"+name), cause).
		WithHint("Mend the cause and run any command. To give the change up, move that file away; it holds the text.")
}

func (tx *Tx) rollForward(r *record) error {
	if err := r.load(); err != nil {
		return err
	}
	a := &application{Tx: tx, record: r, recovering: true}
	a.settle = func(f *file) error { return tx.catchUp(r, f) }
	return a.run()
}

// catchUp gives a file its new bytes, and keeps what someone has saved there meanwhile.
func (tx *Tx) catchUp(r *record, f *file) error {
	name := string(f.Path)
	current, err := tx.current(f)
	switch {
	case err != nil:
		return err
	case rev(current) == f.Old, current == nil && f.From != "":
		return tx.put(name, f.data, f.As.Mode)
	case rev(current) == f.New:
		return nil
	case name == r.Log && r.isMerge():
		return tx.put(name, logfile.Merge(nil, f.data, current), 0)
	case name == r.Log && logfile.Has(current, r.ID):
		return nil
	case name == r.Log:
		return tx.put(name, note.AppendBlock(current, r.Entry), 0)
	case f.isRemoval():
		tx.warn("recovery", name, "edited after an interrupted removal, so it was kept")
		return nil
	case f.Generated:
		return nil
	}
	return tx.putBeside(r, f)
}

// putBeside saves a file's new bytes as a conflict copy. Git takes the copy only if it would store it as the original.
func (tx *Tx) putBeside(r *record, f *file) error {
	name := string(f.Path)
	beside := ConflictCopy(name, r.ID)
	tx.warn("recovery", name, "edited after an interrupted write; that edit stays, and the version by %s is in %s",
		r.Author, beside)
	if tx.repo != nil && (f.Ignored || tx.WorkTree().LosesFilter(name, beside)) {
		if err := tx.repo.Exclude([]string{beside}); err != nil {
			return err
		}
	}
	return tx.put(beside, f.data, f.As.Mode)
}

// ConflictCopy names the file that keeps a second version beside the one at p.
func ConflictCopy(p, id string) string {
	ext := path.Ext(p)
	if ext == path.Base(p) { // a dot file stays one
		ext = ""
	}
	return strings.TrimSuffix(p, ext) + conflictMark + id + ")" + ext
}

const conflictMark = " (nexus conflict "

// IsConflictCopy reports whether ConflictCopy made a name.
func IsConflictCopy(p string) bool { return strings.Contains(path.Base(p), conflictMark) }
