package store

import (
	"fmt"
	"os"
	"path"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/logfile"
	"nexus/internal/note"
)

// recover rolls forward the record that a crash interrupted, and commits those
// that were waiting for git.
func (tx *Tx) recover() error {
	names := tx.recordNames()
	if len(names) == 0 {
		return nil
	}
	defer os.RemoveAll(tx.State("tmp"))
	for _, name := range names {
		r, err := readRecord(tx.State("wal/" + name))
		switch {
		case err != nil:
		case path.Ext(name) == applied:
			tx.pending = append(tx.pending, r)
		default:
			if err := tx.Idle(); err != nil {
				return err
			}
			err = tx.rollForward(r)
		}
		if err != nil {
			return fault.New(fault.Failed, "cannot finish the change recorded in %s: %v", tx.State("wal/"+name), err).
				WithHint("Mend the cause and run any command. To give the change up, move that file away; it holds the text.")
		}
	}
	_ = tx.flush(0) // the next write reports why git cannot take them
	return nil
}

func (tx *Tx) rollForward(r *record) error {
	if err := r.load(); err != nil {
		return err
	}
	for _, f := range r.Files {
		if f.Found {
			continue
		}
		name := string(f.Path)
		current, err := tx.Read(name)
		switch {
		case err != nil, rev(current) == f.New:
		case rev(current) == f.Old:
			err = tx.put(name, f.data)
		case name == r.Log && r.Commit != "":
			err = tx.put(name, logfile.Merge(nil, f.data, current))
		case name == r.Log && logfile.Has(current, r.ID):
		case name == r.Log:
			err = tx.put(name, note.AppendBlock(current, r.Entry))
		case f.New == "":
			tx.Warnings = append(tx.Warnings, fault.Warning("recovery", name, "edited after an interrupted removal, so it was kept"))
		default:
			beside := ConflictCopy(name, r.ID)
			err = tx.put(beside, f.data)
			tx.Warnings = append(tx.Warnings, fault.Warning("recovery", name,
				"edited after an interrupted write; that edit stays, and the version by %s is in %s", r.Author, beside))
		}
		if err != nil {
			return err
		}
	}
	return tx.finish(r)
}

// ConflictCopy names the file that keeps a second version beside the one at p.
func ConflictCopy(p, id string) string {
	return fmt.Sprintf("%s (nexus conflict %s)%s", strings.TrimSuffix(p, path.Ext(p)), id, path.Ext(p))
}
