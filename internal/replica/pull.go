package replica

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	policy "nexus/agents-policy"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/internal/gitstore"
	"nexus/internal/logfile"
	"nexus/internal/note"
	"nexus/internal/relink"
	"nexus/internal/store"
	"nexus/schema"
)

type pull struct {
	*change.Plan
	tx                 *store.Tx
	repo               *gitstore.Repo
	base, ours, theirs gitstore.Tree
	// result holds each file's new bytes, and nil for one that goes.
	result map[string][]byte
	// both lists the files that both sides changed.
	both []string
}

// Pull plans the merge of a fetched commit, and returns the files that both
// sides changed. It never leaves conflict markers: where lines clash, ours stay
// and theirs go into a copy beside them.
func Pull(p *change.Plan, tx *store.Tx, commit string) (both []string, err error) {
	m, err := newPull(p, tx, commit)
	if m == nil {
		return nil, err
	}
	if err := m.merge(); err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(m.result)) {
		if err := m.put(file); err != nil {
			return nil, err
		}
	}
	return m.both, nil
}

// newPull returns nil if there is nothing to merge.
func newPull(p *change.Plan, tx *store.Tx, commit string) (_ *pull, err error) {
	m := &pull{Plan: p, tx: tx, result: map[string][]byte{}}
	if m.repo, err = tx.Repo(); err != nil {
		return nil, err
	}
	head, err := m.repo.Head()
	if err != nil {
		return nil, err
	}
	base, err := m.repo.MergeBase(head, commit)
	if err != nil || base == commit {
		return nil, err
	}
	for id, tree := range map[*string]*gitstore.Tree{&base: &m.base, &head: &m.ours, &commit: &m.theirs} {
		if *tree, err = m.repo.Tree(*id); err != nil {
			return nil, err
		}
	}
	if p.Join.Commit = commit; base == head {
		p.Join.Forward = head
	}
	return m, nil
}

func (m *pull) changes(side gitstore.Tree) ([]logfile.Change, error) {
	differences, err := side.Since(m.base)
	changes := make([]logfile.Change, len(differences))
	for i, d := range differences {
		changes[i] = logfile.Change{Path: d.Path, Old: d.Old, New: d.New}
	}
	return pairMoves(changes, reader(m.base), reader(side)), err
}

func (m *pull) merge() error {
	ourChanges, err := m.changes(m.ours)
	if err != nil {
		return err
	}
	theirChanges, err := m.changes(m.theirs)
	if err != nil {
		return err
	}
	byOrigin := map[string]logfile.Change{}
	for _, c := range ourChanges {
		byOrigin[cmp.Or(c.From, c.Path)] = c
	}
	for _, c := range theirChanges {
		origin := cmp.Or(c.From, c.Path)
		ours, changed := byOrigin[origin]
		here := cmp.Or(ours.Path, origin)
		base, baseErr := m.base.Read(origin)
		mine, ourErr := m.ours.Read(here)
		data, theirErr := m.theirs.Read(c.Path)
		if err := cmp.Or(baseErr, ourErr, theirErr); err != nil {
			return err
		}
		_, generated := note.Region(base)
		switch {
		case data == nil && (!changed || mine == nil):
			m.result[here] = nil
		case data == nil:
			m.tell(here, generated, "the other clone removed it and this one changed it, so it stays")
		case mine == nil && base != nil:
			m.tell(c.Path, generated, "this clone removed it and the other changed it, so it is back")
			err = m.place(c.Path, nil, nil, data)
		case c.From != "" && ours.From == "":
			m.result[here] = nil
			err = m.place(c.Path, base, mine, data)
		default:
			if c.From != "" && c.Path != here {
				m.tell(here, false, "the other clone moved it to "+c.Path+"; it stays here")
			}
			err = m.join(here, base, mine, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// place puts a file at a path that this clone may have given to another.
func (m *pull) place(file string, base, ours, theirs []byte) error {
	occupant, err := m.ours.Read(file)
	if err == nil {
		err = m.join(file, base, ours, theirs)
	}
	if err != nil || occupant == nil {
		return err
	}
	return m.join(file, nil, occupant, m.result[file])
}

func (m *pull) join(file string, base, ours, theirs []byte) error {
	switch {
	case ours == nil, base != nil && bytes.Equal(ours, base), bytes.Equal(ours, theirs):
		m.result[file] = theirs
		return nil
	case base != nil && bytes.Equal(theirs, base):
		m.result[file] = ours
		return nil
	}
	merged, err := MergeFile(m.Before.Schema, file, base, ours, theirs)
	if err != nil {
		return err
	}
	if file == "SCHEMA.md" && merged.Clean {
		_, err := schema.Parse(merged.Data)
		merged.Clean = err == nil
	} else if _, problem := note.ParseFields(merged.Data); problem.Text != "" && filename.IsNote(file) { // such as one key added twice
		_, before := note.ParseFields(ours)
		merged.Clean = merged.Clean && before.Text != ""
	}
	m.result[file], m.both = merged.Data, append(m.both, file)
	if merged.Appended {
		m.Warn("merge", file, "both clones added to its end, and it has both additions")
	} else if !merged.Clean {
		beside := store.ConflictCopy(file, note.ShortRev(note.Rev(theirs)))
		m.result[file], m.result[beside] = ours, theirs
		m.Lines = append(m.Lines, logfile.Change{Kind: logfile.Created, Path: beside, New: note.Rev(theirs)})
		if m.Before.Schema.Layout.Place(file) == schema.Raw { // the other clone's log seals other bytes under this name
			m.Lines = append(m.Lines, logfile.Change{Kind: logfile.Accepted, Path: file, New: note.Rev(ours)})
		}
		m.tell(file, false, "both clones changed the same lines; this clone's version stays, and the other is in "+beside)
	}
	return nil
}

// tell warns the caller, and the owner through the entry.
func (m *pull) tell(file string, generated bool, what string) {
	if !generated {
		m.Warn("merge-conflict", file, "%s", what)
		if m.For = policy.Owner; len(m.Message) < change.MaxMessageBytes/2 {
			m.Message += "\n" + file + ": " + what
		}
	}
}

func (m *pull) put(file string) error {
	first, _, _ := strings.Cut(filename.Fold(file), "/")
	real, err := m.Before.Locate(file)
	if err != nil || !filepath.IsLocal(file) || !filename.Same(real, file) || first == ".nexus" || strings.Contains("/"+filename.Fold(file)+"/", "/.git/") {
		return fault.New(fault.Failed, "the remote has a file that cannot be written here: %s", file).WithHint("Nothing was merged.")
	}
	// A disk that ignores case shows a file that is being renamed under both names.
	if data, listed := m.result[real]; real != file && listed && data == nil {
		m.Absent(file)
	}
	current, err := m.Read(file)
	if err != nil {
		return err
	}
	data, err := m.repo.Checkout(file, m.result[file])
	if err != nil {
		return err
	}
	if recorded, err := m.ours.Lookup(file); err != nil || !m.tx.Baseline().Matches(file, recorded, current) {
		return cmp.Or(err, error(fault.New(fault.Busy, "the remote changed %s, which holds an edit that is not committed here", file).
			WithHint("Nothing was merged. nexus sync says what keeps it out of git.")))
	}
	return m.Put(file, data, change.Generated)
}

// MakeWay plans new names for this clone's new sources whose names a fetched
// commit gave to other bytes, so that each citation keeps its source. It returns
// the lines that seal the other clone's files under the old names.
func MakeWay(p *change.Plan, tx *store.Tx, commit string) (seals []logfile.Change, err error) {
	m, err := newPull(p, tx, commit)
	if p.Join = (gitstore.Join{}); m == nil {
		return nil, err
	}
	differences, err := m.theirs.Since(m.base)
	p.Proposing = true // no agent's zones allow this, and the owner's do
	for _, d := range differences {
		mine := p.Before.File(d.Path)
		if err != nil || d.Old != "" || mine == nil || mine.Place != schema.Raw || mine.Rev == d.New {
			continue
		}
		ext := path.Ext(d.Path)
		err = relink.Move(p, d.Path, strings.TrimSuffix(d.Path, ext)+"-"+commit[:6]+ext, "")
		seals = append(seals, logfile.Change{Kind: logfile.Accepted, Path: d.Path, New: d.New})
	}
	return seals, err
}
