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

// RepairLog plans the return of the entries that a wrongly resolved merge lost
// or garbled, or that git revert took along with their change. What someone removed in any other way stays a finding for the owner.
func (a *Audit) RepairLog(p *change.Plan) error {
	damaged := map[string]string{} // the sum that each id should have
	for _, r := range custody.Rewrites(a.history, a.ledger) {
		damaged[r.ID] = r.Sum
	}
	log := p.Before.File(a.layout.Log)
	marked := log != nil && log.Note().ConflictLine > 0
	if len(damaged) == 0 && !marked {
		return nil
	}
	var lost []logfile.Entry
	for _, id := range slices.Backward(a.peoplesCommits()) {
		found, err := a.lostIn(id, damaged)
		if err != nil {
			return err
		}
		lost = append(lost, found...)
	}
	if len(lost) == 0 && !marked {
		return nil
	}
	slices.SortStableFunc(lost, func(x, y logfile.Entry) int { return x.Time.Compare(y.Time) })
	p.LogsAnyway, p.Message = true, fmt.Sprintf("Repair %s after a merge or a revert: %s restored", path.Base(a.layout.Log), message.Count(len(lost), lang.Entries))
	return p.Update(a.layout.Log, change.Generated, func(data []byte) ([]byte, error) { return logfile.Repair(data, lost), nil })
}

// lostIn returns the damaged entries that the parents of a merge or a revert had whole and it has not.
func (a *Audit) lostIn(id string, damaged map[string]string) (lost []logfile.Entry, err error) {
	commit, err := a.repo.Commit(id)
	if err != nil || len(commit.Parents) < 2 && !strings.Contains(commit.Message, "This reverts commit ") {
		return nil, err
	}
	merged, err := a.repo.Tree(id)
	for _, parentID := range commit.Parents {
		var parent gitstore.Tree
		var dropped, added []gitstore.Difference
		if err == nil {
			parent, err = a.repo.Tree(parentID)
		}
		if err == nil {
			dropped, err = parent.Since(merged)
		}
		if err == nil {
			added, err = merged.Since(parent)
		}
		if err != nil {
			return nil, err
		}
		survived := map[string]bool{}
		for _, e := range commitspan.EntriesIn(a.layout, merged, added) {
			survived[e.Sum()] = true
		}
		for _, e := range commitspan.EntriesIn(a.layout, parent, dropped) {
			if sum := e.Sum(); damaged[e.ID] == sum && !survived[sum] {
				lost = append(lost, e)
				delete(damaged, e.ID)
			}
		}
	}
	return lost, nil
}
