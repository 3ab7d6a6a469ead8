package replica

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/custody"
	"nexus/internal/fault"
	"nexus/internal/gitstore"
	"nexus/internal/logfile"
	"nexus/internal/note"
	"nexus/internal/store"
	"nexus/schema"
	"nexus/vault"
)

// Audit is the log beside the commits of the branch.
type Audit struct {
	repo    *gitstore.Repo
	layout  *schema.Layout
	ledger  []store.Committed
	history []vault.Entry
}

// NewAudit reads both.
func NewAudit(v *vault.Snapshot, tx *store.Tx) (*Audit, error) {
	a := &Audit{layout: &v.Schema.Layout}
	var err error
	if a.repo, err = tx.Repo(); err != nil {
		return nil, err
	}
	if a.ledger, err = tx.Ledger(); err != nil {
		return nil, err
	}
	a.history, err = v.Log()
	return a, err
}

// foreign returns the commits that people have made since the vault's first entry.
func (a *Audit) foreign() []string {
	var commits []string
	began := false
	for _, c := range a.ledger {
		if began = began || c.ID != ""; began && c.ID == "" {
			commits = append(commits, c.Commit)
		}
	}
	return commits
}

// Unlogged returns the commits made with real git that have no entry. An entry
// takes its id from its commit, so two clones that both log one agree.
func (a *Audit) Unlogged() []string {
	commits := a.foreign()
	if len(commits) == 0 {
		return nil
	}
	logged := map[string]bool{}
	for i := range a.history {
		logged[a.history[i].ID] = true
	}
	for _, c := range a.ledger {
		logged[c.ID] = true
	}
	return slices.DeleteFunc(commits, func(commit string) bool { return logged[note.ShortRev(commit)] })
}

// Describe makes a plan the entry for a commit, unless the log tells of its
// changes already: it swept up entries, or it is a merge or a rebased copy.
func (a *Audit) Describe(p *change.Plan, id string) error {
	commit, err := a.repo.Commit(id)
	if err != nil || len(commit.Parents) != 1 {
		return err
	}
	tree, err := a.repo.Tree(id)
	if err != nil {
		return err
	}
	parent, err := a.repo.Tree(commit.Parents[0])
	if err != nil {
		return nil //nolint:nilerr // the edge of a shallow clone
	}
	differences, err := tree.Since(parent)
	if err != nil {
		return err
	}
	told := a.told(tree, parent, differences)
	var changes []logfile.Change
	for _, d := range differences {
		if a.layout.Place(d.Path) != schema.Log && !told(d) {
			changes = append(changes, logfile.Change{Path: d.Path, Old: d.Old, New: d.New})
		}
	}
	for _, c := range pairMoves(changes, reader(parent), reader(tree)) {
		p.Lines = append(p.Lines, change.Classify(c, reader(parent), reader(tree)))
	}
	subject, _, _ := strings.Cut(commit.Message, "\n")
	p.ID, p.Action, p.Now = note.ShortRev(id), "commit", commit.When.In(p.Now.Location())
	if p.Message = fault.Clip(fmt.Sprintf("%s (by %s)", subject, commit.Author), 500); len(note.FindSecrets([]byte(p.Message))) > 0 {
		p.Message = ""
	}
	return p.ExcuseClips(reader(parent))
}

func reader(tree gitstore.Tree) func(string) []byte {
	return func(file string) []byte { data, _ := tree.Read(file); return data }
}

// told returns a test for whether the log has a line for a commit's change.
func (a *Audit) told(tree, parent gitstore.Tree, differences []gitstore.Difference) func(gitstore.Difference) bool {
	type line struct{ path, old, new string }
	carried, copied := map[line]bool{}, map[line]bool{}
	if slices.ContainsFunc(differences, func(d gitstore.Difference) bool { return d.Path == a.layout.Log }) {
		earlier := map[string]bool{}
		for _, e := range logfile.Parse(string(reader(parent)(a.layout.Log)), time.UTC) {
			earlier[e.ID] = true
		}
		for _, e := range a.entriesIn(tree, differences) {
			for _, c := range e.Changes {
				if !earlier[e.ID] {
					carried[line{path: c.Path, new: c.New}], carried[line{path: c.From}] = true, true
					carried[line{path: c.Path, new: string(c.Kind)}] = true
				}
			}
		}
	}
	for i := range a.history {
		if a.history[i].Action == "commit" {
			for _, c := range a.history[i].Changes {
				copied[line{c.Path, c.Old, c.New}] = true
			}
		}
	}
	all := !slices.ContainsFunc(differences, func(d gitstore.Difference) bool {
		return !copied[line{d.Path, note.ShortRev(d.Old), note.ShortRev(d.New)}]
	})
	return func(d gitstore.Difference) bool {
		return all || carried[line{path: d.Path, new: note.ShortRev(d.New)}] || carried[line{path: d.Path, new: string(logfile.Generated)}]
	}
}

// entriesIn reads the log of a tree, and the archives among differences.
func (a *Audit) entriesIn(tree gitstore.Tree, differences []gitstore.Difference) []logfile.Entry {
	entries := logfile.Parse(string(reader(tree)(a.layout.Log)), time.UTC)
	for _, d := range differences {
		if d.Path != a.layout.Log && d.New != "" && a.layout.Place(d.Path) == schema.Log {
			entries = append(entries, logfile.Parse(string(reader(tree)(d.Path)), time.UTC)...)
		}
	}
	return entries
}

// RepairLog plans the return of the entries that a wrongly resolved merge lost
// or garbled. What someone removed in any other way stays a finding for the owner.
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
	for _, id := range slices.Backward(a.foreign()) {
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
	p.Always, p.Message = true, fmt.Sprintf("Repair %s after a merge: %s restored", path.Base(a.layout.Log), fault.Count(len(lost), "entry"))
	return p.Update(a.layout.Log, change.Generated, func(data []byte) ([]byte, error) { return logfile.Repair(data, lost), nil })
}

// lostIn returns the damaged entries that a merge's parents had whole and it has not.
func (a *Audit) lostIn(id string, damaged map[string]string) (lost []logfile.Entry, err error) {
	commit, err := a.repo.Commit(id)
	if err != nil || len(commit.Parents) < 2 {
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
		for _, e := range a.entriesIn(merged, added) {
			survived[e.Sum()] = true
		}
		for _, e := range a.entriesIn(parent, dropped) {
			if sum := e.Sum(); damaged[e.ID] == sum && !survived[sum] {
				lost = append(lost, e)
				delete(damaged, e.ID)
			}
		}
	}
	return lost, nil
}
