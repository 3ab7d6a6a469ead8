package replica

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/disk"
	"nexus/internal/fault"
	"nexus/internal/filename"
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
	ledger  store.Ledger
	history []vault.Entry
	// needless lists the commits that were found to need no entry, in a cache file.
	needless, needlessFile string
}

// NewAudit reads both.
func NewAudit(v *vault.Snapshot, tx *store.Tx) (a *Audit, err error) {
	a = &Audit{layout: &v.Schema.Layout, needlessFile: tx.Cache("audited")}
	known, _, _ := disk.Read(a.needlessFile) // without it they are looked at again
	a.needless = string(known)
	a.repo, _ = tx.Repo()
	a.ledger, err = tx.Ledger()
	if err != nil {
		return nil, err
	}
	a.history, err = v.Log()
	return a, err
}

// peoplesCommits returns those that people have made or reworked since the vault's first entry.
func (a *Audit) peoplesCommits() []string {
	var commits []string
	began := a.beginsAsVault()
	for _, c := range a.ledger {
		began = began || c.ID != ""
		if began && c.ByPerson {
			commits = append(commits, c.Commit)
		}
	}
	return commits
}

// beginsAsVault is true of a shallow clone, or of a history that was squashed.
func (a *Audit) beginsAsVault() bool {
	if len(a.ledger) == 0 || a.ledger[0].ID != "" {
		return false
	}
	first, err := a.repo.Tree(a.ledger[0].Commit)
	return err == nil && slices.ContainsFunc(entriesIn(a.layout, first, nil), func(e logfile.Entry) bool { return !e.Foreign })
}

// Unlogged returns the commits made with real git that may need an entry. An
// entry takes its id from its commit, so two clones that both log one agree.
func (a *Audit) Unlogged() []string {
	commits := a.peoplesCommits()
	if len(commits) == 0 {
		return nil
	}
	settled := map[string]bool{}
	for i := range a.history {
		settled[a.history[i].ID] = true
	}
	for _, c := range a.ledger {
		settled[c.ID] = true
	}
	for id := range strings.FieldsSeq(a.needless) {
		settled[id] = true
	}
	return slices.DeleteFunc(commits, func(commit string) bool { return settled[note.ShortRev(commit)] })
}

// Describe makes a plan the entry for what a commit changed and the log does not
// tell. It may have swept up entries, or be an amended or rebased copy of one.
func (a *Audit) Describe(p *change.Plan, id string) error {
	commit, err := a.repo.Commit(id)
	if err != nil {
		return err
	}
	edge, err := a.repo.ShallowEdge()
	if err != nil || len(commit.Parents) == 0 || slices.Contains(edge, id) {
		return err
	}
	s, err := a.spanOf(commit)
	if err != nil {
		return err
	}
	changes := a.untold(p, s)
	if len(changes) == 0 || a.wasLoggedBeforeRebase(changes) {
		a.needless += note.ShortRev(id) + "\n"
		_ = disk.WriteCache(a.needlessFile, []byte(a.needless)) // only a cache
		return nil
	}
	for _, c := range pairMoves(changes, reader(s.from), reader(s.to)) {
		p.Lines = append(p.Lines, change.Classify(c, reader(s.from), reader(s.to)))
	}
	subject, _, _ := strings.Cut(commit.Message, "\n")
	p.ID, p.Action, p.Now = note.ShortRev(id), commitAction, commit.When.In(p.Now.Location())
	p.Message = fault.Clip(fmt.Sprintf("%s (by %s)", subject, commit.Author), 500)
	if commit.Trailer(store.IDTrailer) != "" {
		p.Message = fault.Clip("Amended or rebased: "+subject, 500)
	}
	if len(note.FindSecrets([]byte(p.Message))) > 0 {
		p.Message = ""
	}
	return p.ExcuseClips(reader(s.from))
}

const commitAction = "commit"

// spanOf leaves out of a merge what it took whole from another parent.
func (a *Audit) spanOf(commit gitstore.Commit) (span, error) {
	trees := make([]gitstore.Tree, 1+len(commit.Parents))
	for i, id := range append([]string{commit.ID}, commit.Parents...) {
		var err error
		trees[i], err = a.repo.Tree(id)
		if err != nil {
			return span{}, err
		}
	}
	s, err := newSpan(a.layout, trees[1], trees[0])
	for _, other := range trees[2:] {
		s.entries = nil
		s.differences = slices.DeleteFunc(s.differences, func(d gitstore.Difference) bool {
			theirs, _ := other.Lookup(d.Path) // if it cannot be read, the change is logged
			return theirs == d.New || onlyRegionDiffers(d.Path, other, s.to)
		})
	}
	return s, err
}

func onlyRegionDiffers(file string, a, b gitstore.Tree) bool {
	if !filename.IsNote(file) {
		return false
	}
	one, other := reader(a)(file), reader(b)(file)
	_, generated := note.Region(one)
	return generated && other != nil && bytes.Equal(note.SetRegion(one, ""), note.SetRegion(other, ""))
}

// untold compares a commit with what its parent and its own entries say that it should hold.
func (a *Audit) untold(p *change.Plan, s span) (changes []logfile.Change) {
	told := map[string]logfile.Change{}
	for _, e := range s.entries {
		for _, c := range e.Changes {
			if e.Action == commitAction || c.Kind == logfile.Accepted {
				continue
			}
			if _, refilled := told[c.From]; c.From != "" && (!refilled || told[c.From].From == "") {
				told[c.From] = logfile.Change{Kind: logfile.Removed, Path: c.From}
			}
			told[c.Path] = c
		}
	}
	touched := map[string]bool{}
	for _, d := range s.differences {
		touched[d.Path] = true
		line, hasLine := told[d.Path]
		c := logfile.Change{Path: d.Path, Old: revIn(s.from, d.Path, d.Old), New: revIn(s.to, d.Path, d.New)}
		switch {
		case a.layout.Place(d.Path) == schema.Log, c.Old == c.New, onlyRegionDiffers(d.Path, s.from, s.to):
		case !hasLine:
			changes = append(changes, c)
		case line.Kind != logfile.Generated && !hasRev(s.to, d.Path, line.New):
			c.Old = line.New
			changes = append(changes, c)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(told)) {
		// An amendment took the file's change out. If that is still on disk, it is only not committed.
		line := told[file]
		onDisk, _ := p.Before.Read(file)
		if touched[file] || line.Kind == logfile.Generated || hasRev(s.to, file, line.New) || note.SameRev(change.Rev(onDisk), line.New) || p.KeepsOut(file) {
			continue
		}
		e, _ := s.to.Lookup(file)
		changes = append(changes, logfile.Change{Path: file, Old: line.New, New: revIn(s.to, file, e)})
	}
	return changes
}

// wasLoggedBeforeRebase reports whether the log has these changes from a commit that is no longer on the branch.
func (a *Audit) wasLoggedBeforeRebase(changes []logfile.Change) bool {
	onBranch := map[string]bool{}
	for _, c := range a.ledger {
		onBranch[note.ShortRev(c.Commit)] = true
	}
	type line struct{ path, rev string }
	logged := map[line]bool{}
	for i := range a.history {
		if e := &a.history[i]; e.Action == commitAction && !onBranch[e.ID] {
			for _, c := range e.Changes {
				logged[line{c.Path, c.New}], logged[line{path: c.From}] = true, true
			}
		}
	}
	return !slices.ContainsFunc(changes, func(c logfile.Change) bool { return !logged[line{c.Path, note.ShortRev(c.New)}] })
}
