package store

import (
	"maps"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
)

// position is the zero one where git cannot be read, which a commit then reports.
func (tx *Tx) position() (at gitstore.Position) {
	if tx.repo != nil {
		at, _ = tx.repo.Position()
	}
	return at
}

// Branch returns the full name of the branch that the turn is on, or "".
func (tx *Tx) Branch() string { return tx.at.Branch }

// onOldCommit reports whether a person is looking at a commit that no branch is
// on. A write would rest on the past, and keep git from leaving it.
func (tx *Tx) onOldCommit() bool {
	if tx.at.Branch != "" || tx.at.Commit == "" {
		return false
	}
	branches, err := tx.repo.Branches()
	return err == nil && !slices.Contains(slices.Collect(maps.Values(branches)), tx.at.Commit)
}

// checkPosition keeps what git has just switched from being taken for somebody's edit.
func (tx *Tx) checkPosition(c Change) error {
	restsOnHead := len(c.Found) > 0 || c.Join.Commit != ""
	if tx.repo != nil && restsOnHead && len(tx.pending) == 0 {
		tx.repo.AwaitOthers(gitWait)
	}
	now := tx.position()
	switch {
	case now == tx.at:
		return nil
	case now.Branch != tx.at.Branch:
		return fault.New(fault.Busy, "git checked out another branch or commit meanwhile").
			WithHint("Nothing was changed. Try again.")
	}
	tx.at = now
	tx.workTree = nil
	if restsOnHead {
		return ErrMoved
	}
	return nil
}

// isHere reports whether a record belongs to what is checked out. One whose
// branch is gone, or that had none, goes to a branch that has the commit it rests on.
func (tx *Tx) isHere(r *record) bool {
	var unknown gitstore.Position
	if r.At == unknown || tx.at == unknown {
		return true
	}
	if tx.at.Branch == "" {
		return r.At.Commit == tx.at.Commit
	}
	if r.At.Branch == tx.at.Branch {
		return true
	}
	branches, err := tx.repo.Branches()
	if _, stillThere := branches[r.At.Branch]; err != nil || stillThere {
		return false
	}
	ledger, _ := tx.Ledger()
	isItsParent := func(c Committed) bool { return c.Commit == r.At.Commit }
	return r.At.Commit == "" || slices.ContainsFunc(ledger, isItsParent)
}

// lacksBranch reports whether a record's branch is gone, or it had none.
func (tx *Tx) lacksBranch(r *record) bool {
	branches, _ := tx.repo.Branches()
	return branches[r.At.Branch] == ""
}

// Elsewhere counts, by branch, the entries whose commit waits for another one to be checked out.
func (tx *Tx) Elsewhere() map[string]int {
	counts := map[string]int{}
	for _, r := range tx.elsewhere {
		if tx.lacksBranch(r) {
			counts["one that has commit "+r.At.Commit]++
		} else {
			counts[strings.TrimPrefix(r.At.Branch, "refs/heads/")]++
		}
	}
	return counts
}

// CarriedOver returns a test for whether a file is as a waiting entry of another
// branch left it. A checkout carries such files along, and they are nobody's edit.
func (tx *Tx) CarriedOver() func(path, rev string) bool {
	type version struct{ path, rev string }
	left := map[version]bool{}
	for _, r := range tx.elsewhere {
		if tx.lacksBranch(r) && r.At.Commit != "" { // nothing else will commit them
			continue
		}
		for _, f := range r.Files {
			left[version{string(f.Path), f.New}] = true
			if f.From != "" {
				left[version{string(f.From), ""}] = true
			}
		}
	}
	return func(path, rev string) bool { return left[version{path, rev}] }
}

// bringBack writes the waiting changes again if a stash, a reset or a forced
// checkout has taken them off the disk. They were acknowledged, and are to be committed.
func (tx *Tx) bringBack() error {
	if len(tx.pending) == 0 || tx.isOnDisk(tx.pending[len(tx.pending)-1]) {
		return nil
	}
	for i, r := range tx.pending {
		if err := r.load(); err != nil {
			return err
		}
		for _, f := range r.Files {
			if err := tx.bringBackFile(r, f, tx.pending[i+1:]); err != nil {
				return err
			}
		}
	}
	tx.workTree = nil
	tx.warn("recovery", "", "git had taken %s off the disk before the commit; that is back",
		message.Count(len(tx.pending), lang.Entries))
	return nil
}

func (tx *Tx) isOnDisk(r *record) bool {
	log, err := tx.Read(r.Log)
	written := r.file(r.Log)
	if err != nil || written == nil || logfile.Has(log, r.ID) || rev(log) == written.New {
		return true
	}
	return r.Forward != "" && rev(log) != written.Old // which has no entry to look for
}

func (tx *Tx) bringBackFile(r *record, f *file, later []*record) error {
	current, err := tx.current(f)
	if err != nil {
		return err
	}
	if f.From != "" && r.file(string(f.From)) == nil {
		err := tx.moveAgain(f, current)
		tx.prune(string(f.From))
		if err != nil {
			return err
		}
	}
	isLaterVersion := func(next *record) bool {
		version := next.file(string(f.Path))
		return version != nil && current != nil && version.New == rev(current)
	}
	if f.Found || slices.ContainsFunc(later, isLaterVersion) {
		return nil
	}
	return tx.catchUp(r, f)
}

// moveAgain takes a moved file from its old place, if git has put it back there. atNewPlace is what its path holds.
func (tx *Tx) moveAgain(f *file, atNewPlace []byte) error {
	atOldPlace, _ := tx.Read(string(f.From))
	if atOldPlace == nil || rev(atOldPlace) != f.Old {
		return nil
	}
	if atNewPlace == nil {
		return tx.renameInto(string(f.From), string(f.Path))
	}
	return disk.Remove(tx.Path(string(f.From)))
}
