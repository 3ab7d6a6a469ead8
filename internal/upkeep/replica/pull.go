package replica

import (
	"path"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/commitspan"
	"nexus/internal/upkeep/refactor"
	"nexus/schema"
)

// pull is the merge of a fetched commit, as it is planned.
type pull struct {
	*change.Plan
	tx                 *store.Tx
	repo               *gitstore.Repo
	join               gitstore.Join
	base, ours, theirs gitstore.Tree
	// incoming is what the other clone did since the base, and outgoing what this one did.
	incoming, outgoing commitspan.Span
	// result holds what becomes of each path that changes here.
	result map[string]content
	// both lists the files that both sides changed.
	both []string
	// copies holds the original of each conflict copy.
	copies map[string]string
}

// planMerge plans the merge of a fetched commit, and returns the files that both
// sides changed. It never leaves conflict markers: where lines clash, ours stay
// and theirs go into a copy beside them.
func planMerge(p *change.Plan, tx *store.Tx, commit string) (both []string, err error) {
	m, err := newPull(p, tx, commit)
	if err != nil || m == nil {
		return nil, err
	}
	if m.outgoing, err = commitspan.New(&p.Before.Schema.Layout, m.base, m.ours); err != nil {
		return nil, err
	}
	if err := m.merge(); err != nil {
		return nil, err
	}
	if err := m.separateFilesFromFolders(); err != nil {
		return nil, err
	}
	if err := m.checkOut(); err != nil {
		return nil, err
	}
	return m.both, nil
}

// newPull returns nil if there is nothing to merge.
func newPull(p *change.Plan, tx *store.Tx, commit string) (*pull, error) {
	repo, err := tx.Repo()
	if err != nil {
		return nil, err
	}
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	base, err := repo.MergeBase(head, commit)
	if err != nil || base == commit {
		return nil, err
	}
	m := &pull{
		Plan:   p,
		tx:     tx,
		repo:   repo,
		join:   gitstore.Join{Commit: commit},
		result: map[string]content{},
		copies: map[string]string{},
	}
	if base == head {
		m.join.Forward = head
	}
	if m.base, err = repo.Tree(base); err != nil {
		return nil, err
	}
	if m.ours, err = repo.Tree(head); err != nil {
		return nil, err
	}
	if m.theirs, err = repo.Tree(commit); err != nil {
		return nil, err
	}
	if m.incoming, err = commitspan.New(&p.Before.Schema.Layout, m.base, m.theirs); err != nil {
		return nil, err
	}
	return m, nil
}

// isFastForward reports whether this clone has done nothing since the base.
func (m *pull) isFastForward() bool { return m.join.Forward != "" }

// tell warns the caller, and the owner through the entry.
func (m *pull) tell(file string, what message.Message) {
	m.Warn("merge-conflict", file, "%s", what)
	m.For = policy.Owner
	if len(m.Message) < change.MaxMessageBytes/2 {
		m.Message += "\n" + file + ": " + what.String()
	}
}

// planWayForSources plans new names for this clone's new sources whose names a fetched
// commit gave to other bytes, so that each citation keeps its source. It returns
// the lines that seal the other clone's files under the old names.
func planWayForSources(p *change.Plan, tx *store.Tx, commit string) (seals []logfile.Change, err error) {
	m, err := newPull(p, tx, commit)
	if err != nil || m == nil {
		return nil, err
	}
	p.Proposing = true // no agent's zones allow this, and the owner's do
	for _, d := range m.incoming.Differences {
		if d.Old.Exists() || !m.hasRivalSource(d.Path) {
			continue
		}
		ext := path.Ext(d.Path)
		aside := strings.TrimSuffix(d.Path, ext) + "-" + commit[:6] + ext
		if err := (refactor.MoveRequest{Page: d.Path, To: aside}).Plan(p); err != nil {
			return nil, err
		}
		theirRev := commitspan.RevIn(m.theirs, d.Path, d.New)
		seals = append(seals, logfile.Change{Kind: logfile.Accepted, Path: d.Path, New: theirRev})
	}
	return seals, nil
}

// hasRivalSource reports whether this clone has a source in git at a path where the other has other bytes.
func (m *pull) hasRivalSource(file string) bool {
	mine := m.Before.File(file)
	if mine == nil || mine.Rev == "" || mine.Place != schema.Raw {
		return false
	}
	return !m.KeepsOut(file) && !commitspan.HasRev(m.theirs, file, mine.Rev)
}
