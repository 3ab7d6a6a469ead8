package outside

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/model/custody"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/commitspan"
)

// damaged holds, by its id, the sum that each lost or garbled entry should have.
type damaged map[string]string

// RepairLog plans the return of the entries that a wrongly resolved merge lost or garbled, or that git
// revert took along with their change. What someone removed in any other way stays a finding for the owner.
func (a *Audit) RepairLog(p *change.Plan) error {
	lost, err := a.lostEntries()
	if err != nil {
		return err
	}
	log := p.Before.File(a.layout.Log)
	hasConflictMarkers := log != nil && log.Note().ConflictLine > 0
	if len(lost) == 0 && !hasConflictMarkers {
		return nil
	}
	p.LogsAnyway = true
	p.Message = fmt.Sprintf("Repair %s after a merge or a revert: %s restored",
		path.Base(a.layout.Log), message.Count(len(lost), lang.Entries))
	return p.Update(a.layout.Log, change.Generated, func(data []byte) ([]byte, error) {
		return logfile.Repair(data, lost), nil
	})
}

// lostEntries returns them oldest first, as they were before the damage.
func (a *Audit) lostEntries() (lost []logfile.Entry, err error) {
	wanted := damaged{}
	for _, r := range custody.Rewrites(a.history, a.ledger) {
		wanted[r.ID] = r.Sum
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	for _, id := range slices.Backward(a.peoplesCommits()) {
		found, err := a.lostIn(id, wanted)
		if err != nil {
			return nil, err
		}
		lost = append(lost, found...)
	}
	slices.SortStableFunc(lost, func(x, y logfile.Entry) int { return x.Time.Compare(y.Time) })
	return lost, nil
}

// lostIn returns the wanted entries that the parents of a merge or a revert had whole and it has not.
// They are then wanted no more.
func (a *Audit) lostIn(id string, wanted damaged) (lost []logfile.Entry, err error) {
	commit, err := a.repo.Commit(id)
	if err != nil || !isMergeOrRevert(commit) {
		return nil, err
	}
	trees, err := a.trees(append([]string{id}, commit.Parents...))
	if err != nil {
		return nil, err
	}
	result, parents := trees[0], trees[1:]
	for _, parent := range parents {
		dropped, err := a.entriesOnlyIn(parent, result)
		if err != nil {
			return nil, err
		}
		for _, e := range dropped {
			if wanted[e.ID] == e.Sum() {
				lost = append(lost, e)
				delete(wanted, e.ID)
			}
		}
	}
	return lost, nil
}

func isMergeOrRevert(commit gitstore.Commit) bool {
	return len(commit.Parents) > 1 || strings.Contains(commit.Message, "This reverts commit ")
}

// entriesOnlyIn returns the entries that one tree has and another lacks, or has in other words.
func (a *Audit) entriesOnlyIn(one, other gitstore.Tree) ([]logfile.Entry, error) {
	onlyInOne, err := one.Since(other)
	if err != nil {
		return nil, err
	}
	onlyInOther, err := other.Since(one)
	if err != nil {
		return nil, err
	}
	inOther := map[string]bool{}
	for _, e := range commitspan.EntriesIn(a.layout, other, onlyInOther) {
		inOther[e.Sum()] = true
	}
	entries := commitspan.EntriesIn(a.layout, one, onlyInOne)
	return slices.DeleteFunc(entries, func(e logfile.Entry) bool { return inOther[e.Sum()] }), nil
}
