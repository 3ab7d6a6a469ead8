package outside

import (
	"fmt"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/commitspan"
	"nexus/schema"
	"nexus/vault"
)

// Audit is the log beside the commits of the branch.
type Audit struct {
	repo    *gitstore.Repo
	layout  *schema.Layout
	ledger  store.Ledger
	history []vault.Entry
	// needless lists, one a line, the commits that were found to need no entry. It is cached in needlessFile.
	needless     string
	needlessFile string
}

// NewAudit reads both.
func NewAudit(v *vault.Snapshot, tx *store.Tx) (a *Audit, err error) {
	a = &Audit{layout: &v.Schema.Layout, needlessFile: tx.CachePath("audited")}
	known, _, _ := disk.Read(a.needlessFile) // without it they are looked at again
	a.needless = string(known)
	a.repo, _ = tx.Repo() // if there is none, the ledger says why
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
	if err != nil {
		return false
	}
	isByNexus := func(e logfile.Entry) bool { return !e.Foreign }
	return slices.ContainsFunc(commitspan.EntriesIn(a.layout, first, nil), isByNexus)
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
	spans, err := a.spansOf(commit)
	if err != nil {
		return err
	}
	var lines []logfile.Change
	for _, s := range spans {
		lines = append(lines, a.linesFor(p, s)...)
	}
	unlined := spans[0].WithoutRevs()
	text := messageFor(commit, unlined)
	if len(lines)+len(unlined) == 0 || a.wasLoggedBeforeRebase(lines, text) {
		a.markNeedless(id)
		return nil
	}
	p.ID = note.ShortRev(id)
	p.Action = action.Commit
	p.Now = commit.When.In(p.Now.Location())
	p.Message = text
	p.Lines = lines
	p.LogsAnyway = true
	return p.ExcuseClips(commitspan.Reader(spans[0].From))
}

func (a *Audit) markNeedless(commit string) {
	a.needless += note.ShortRev(commit) + "\n"
	_ = disk.WriteCache(a.needlessFile, []byte(a.needless)) // only a cache
}

// messageFor also names the files whose change has no line.
func messageFor(commit gitstore.Commit, unlined []string) string {
	subject, _, _ := strings.Cut(commit.Message, "\n")
	text := note.Clip(fmt.Sprintf("%s (by %s)", subject, commit.Author), 500)
	if commit.Trailer(store.IDTrailer) != "" {
		text = note.Clip("Amended or rebased: "+subject, 500)
	}
	if len(note.FindSecrets([]byte(text))) > 0 {
		text = ""
	}
	if len(unlined) > 0 {
		text += "\nSymlink, submodule or mode: " + note.OneLine(message.List(unlined, 10).String())
	}
	return note.Tidy(text)
}

// wasLoggedBeforeRebase reports whether the log has these lines, or with none
// this message, from a commit that is no longer on the branch.
func (a *Audit) wasLoggedBeforeRebase(lines []logfile.Change, text string) bool {
	onBranch := map[string]bool{}
	for _, c := range a.ledger {
		onBranch[note.ShortRev(c.Commit)] = true
	}
	type version struct{ path, rev string } // with no rev, the file is gone
	logged := map[version]bool{}
	sameMessage := false
	for i := range a.history {
		e := &a.history[i]
		if !action.Commit.Is(e.Action) || onBranch[e.ID] {
			continue
		}
		sameMessage = sameMessage || e.Message == text
		for _, c := range e.Changes {
			logged[version{c.Path, c.New}] = true
			logged[version{path: c.From}] = true
		}
	}
	if len(lines) == 0 {
		return sameMessage
	}
	for _, c := range lines {
		hasArrived := logged[version{c.Path, note.ShortRev(c.New)}]
		hasLeft := c.From == "" || logged[version{path: c.From}]
		if !hasArrived || !hasLeft {
			return false
		}
	}
	return true
}
