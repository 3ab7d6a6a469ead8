// Package replica keeps clones level: it fetches, merges and pushes.
package replica

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/storage/action"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/commitspan"
	"nexus/internal/upkeep/refactor"
	"nexus/schema"
)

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
	// both lists the files that both sides changed, and copies the original of each conflict copy.
	both   []string
	copies map[string]string
}

// content is a version of a file: what a tree has at a path, or the bytes of a merge. The zero value is no file.
type content struct {
	gitstore.Entry
	tree   gitstore.Tree
	path   string
	merged []byte
	// staysOnDisk is set for a file that only leaves git.
	staysOnDisk bool
}

func (c content) exists() bool { return c.Mode != 0 }

func filterOf(c content) gitstore.Filter {
	return gitstore.Filter{Name: c.tree.Conversion(c.path).Filter}
}

// Pull plans the merge of a fetched commit, and returns the files that both
// sides changed. It never leaves conflict markers: where lines clash, ours stay
// and theirs go into a copy beside them.
func Pull(p *change.Plan, tx *store.Tx, commit string) (both []string, err error) {
	m, err := newPull(p, tx, commit)
	if m == nil {
		return nil, err
	}
	m.outgoing, err = commitspan.New(&p.Before.Schema.Layout, m.base, m.ours)
	if err != nil {
		return nil, err
	}
	for _, stage := range []func() error{m.merge, m.separateFilesFromFolders, m.checkOut} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return m.both, nil
}

// newPull returns nil if there is nothing to merge.
func newPull(p *change.Plan, tx *store.Tx, commit string) (_ *pull, err error) {
	m := &pull{Plan: p, tx: tx, join: gitstore.Join{Commit: commit}, result: map[string]content{}, copies: map[string]string{}}
	m.repo, err = tx.Repo()
	if err != nil {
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
	if base == head {
		m.join.Forward = head
	}
	for tree, id := range map[*gitstore.Tree]string{&m.base: base, &m.ours: head, &m.theirs: commit} {
		*tree, err = m.repo.Tree(id)
		if err != nil {
			return nil, err
		}
	}
	m.incoming, err = commitspan.New(&p.Before.Schema.Layout, m.base, m.theirs)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func contentOf(tree gitstore.Tree, file string) (content, error) {
	if file == "" {
		return content{}, nil
	}
	e, err := tree.Lookup(file)
	return content{Entry: e, tree: tree, path: file}, err
}

// here returns what this clone has at a path, as far as the merge has come.
func (m *pull) here(file string) (content, error) {
	if c, changed := m.result[file]; changed {
		return c, nil
	}
	return contentOf(m.ours, file)
}

// read returns a version as a person would see it, whatever git made of it for storing.
func (m *pull) read(c content) ([]byte, error) {
	if !c.Exists() {
		return c.merged, nil
	}
	data, err := c.tree.Read(c.path)
	if err != nil && m.predatesItsFilter(c) {
		return m.repo.Blob(c.Blob)
	}
	return data, err
}

// predatesItsFilter reports whether the log knows a blob as a file's own bytes,
// which were stored before the file was given a filter.
func (m *pull) predatesItsFilter(c content) bool {
	own, _ := m.Before.Log() // without it the filter's failure stands
	for _, entries := range [][]logfile.Entry{m.incoming.Entries, own} {
		for _, e := range entries {
			for _, line := range e.Changes {
				if !action.Commit.Is(e.Action) && note.SameRev(line.New, c.Blob) {
					return true
				}
			}
		}
	}
	return false
}

// fate is where each side has one file of the base. A side that has none has an empty path, as has the base for a new file.
type fate struct{ base, ours, theirs string }

// arrival is a version and the path that it is to have.
type arrival struct {
	path string
	content
	// isNew is set where this clone did not have that file at that path.
	isNew bool
}

// fates follows each file that the other clone changed, whatever names the two have given it or reused.
func (m *pull) fates() (all []fate) {
	var ourOrigins, theirOrigins map[string]string
	if len(m.outgoing.Differences) > 0 {
		ourOrigins, theirOrigins = m.outgoing.Moves(), m.incoming.Moves()
	}
	ourPlace, theirPlace := places(ourOrigins), places(theirOrigins)
	for _, d := range m.incoming.Differences {
		if d.Old.Exists() {
			all = append(all, fate{d.Path, ourPlace(d.Path), theirPlace(d.Path)})
		}
		isOldFile := d.Old.Exists() && theirPlace(d.Path) == d.Path
		if d.New.Exists() && theirOrigins[d.Path] == "" && !isOldFile {
			all = append(all, fate{theirs: d.Path})
		}
	}
	return all
}

// places returns where a side has a file of the base, or "" if it moved another into its place.
func places(origins map[string]string) func(file string) string {
	movedTo := map[string]string{}
	for file, origin := range origins {
		movedTo[origin] = file
	}
	return func(file string) string {
		if movedTo[file] == "" && origins[file] != "" {
			return ""
		}
		return cmp.Or(movedTo[file], file)
	}
}

// merge takes each changed file out of its place before it puts any back, since two may have swapped names.
func (m *pull) merge() error {
	var arrivals []arrival
	for _, f := range m.fates() {
		next, err := m.mergeOne(f)
		if err != nil {
			return err
		}
		if next.exists() {
			arrivals = append(arrivals, next)
		}
	}
	for _, isNew := range []bool{false, true} { // where two want one name, this clone's file keeps it
		for _, a := range arrivals {
			if a.isNew != isNew {
				continue
			}
			if err := m.land(a.path, a.content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *pull) mergeOne(f fate) (next arrival, err error) {
	base, baseErr := contentOf(m.base, f.base)
	ours, ourErr := contentOf(m.ours, f.ours)
	theirs, theirErr := contentOf(m.theirs, f.theirs)
	if err := cmp.Or(baseErr, ourErr, theirErr); err != nil {
		return next, err
	}
	if ours.exists() {
		m.result[f.ours] = content{staysOnDisk: !theirs.exists() && isWindowState(f.base)}
	}
	untouched := ours.Entry == base.Entry && f.ours == f.base
	switch {
	case !base.exists():
		return arrival{f.theirs, theirs, true}, nil
	case !theirs.exists() && (untouched || !ours.exists()), isWindowState(f.base) && (!ours.exists() || !theirs.exists()):
		return next, nil
	case !theirs.exists():
		m.tellUnlessGenerated(f.ours, base, "the other clone removed it and this one changed it, so it stays")
		return arrival{f.ours, ours, false}, nil
	case !ours.exists():
		m.tellUnlessGenerated(f.theirs, base, "this clone removed it and the other changed it, so it is back")
		return arrival{f.theirs, theirs, true}, nil
	}
	next.path = f.ours
	if f.ours == f.base {
		next.path = f.theirs
	} else if f.theirs != f.base && f.theirs != f.ours {
		m.tell(f.ours, "the other clone moved it to "+f.theirs+"; it stays here")
	}
	next.isNew = next.path != f.ours
	next.content, err = m.joined(next.path, base, ours, theirs)
	return next, err
}

// land puts a file at a path that this clone may have given to another.
func (m *pull) land(file string, arriving content) error {
	occupant, err := m.here(file)
	if err == nil {
		m.result[file], err = m.joined(file, content{}, occupant, arriving)
	}
	return err
}

// joined returns two versions as one, or else ours, with theirs put beside it.
func (m *pull) joined(file string, base, ours, theirs content) (content, error) {
	switch {
	case !ours.exists(), ours.Exists() && (ours.Entry == base.Entry || ours.Entry == theirs.Entry):
		return theirs, nil
	case theirs.Exists() && theirs.Entry == base.Entry, isWindowState(file):
		return ours, nil
	case ours.Mode == gitstore.Submodule && theirs.Mode == gitstore.Submodule:
		m.tell(file, "both clones moved this submodule on; it stays at this clone's commit, and the other's is "+theirs.Blob)
		return ours, nil
	case !ours.Mode.IsFile() || !theirs.Mode.IsFile():
		return ours, m.putBeside(file, ours, theirs)
	}
	mode := ours.Mode
	if mode == base.Mode {
		mode = theirs.Mode
	}
	var versions [3][]byte
	for i, c := range []content{base, ours, theirs} {
		var err error
		versions[i], err = m.read(c)
		if err != nil {
			return ours, err
		}
	}
	// One side changed only the mode, or a cipher gave the same text another blob.
	switch {
	case bytes.Equal(versions[1], versions[2]), base.exists() && bytes.Equal(versions[0], versions[2]):
		ours.Mode = mode
		return ours, nil
	case base.exists() && bytes.Equal(versions[0], versions[1]):
		theirs.Mode = mode
		return theirs, nil
	}
	merged, err := MergeFile(m.Before.Schema, file, versions[0], versions[1], versions[2])
	m.both = append(m.both, file)
	if err != nil || !merged.Clean {
		return ours, cmp.Or(err, m.putBeside(file, ours, theirs))
	}
	if merged.BothAdded {
		m.Warn("merge", file, "both clones added lines at one place, and it has both additions")
	}
	// It is owed whichever filter a side gave it.
	source := ours
	if !filterOf(ours).MayHide() {
		source = theirs
	}
	return content{Entry: gitstore.Entry{Mode: mode}, tree: source.tree, path: source.path, merged: merged.Data}, nil
}

// putBeside keeps their version of a file that cannot be merged.
func (m *pull) putBeside(file string, ours, theirs content) error {
	const stays = "both clones changed the same lines; this clone's version stays, and the other is in "
	if isObsidians(file) { // where nobody would come across a copy
		m.tell(file, stays+"commit "+note.ShortRev(m.join.Commit))
		return nil
	}
	beside, err := m.keepCopy(file, theirs)
	if err != nil {
		return err
	}
	if m.Before.Schema.Layout.Place(file) == schema.Raw { // the other clone's log seals other bytes under this name
		data, err := m.read(ours)
		if err != nil {
			return err
		}
		m.Lines = append(m.Lines, logfile.Change{Kind: logfile.Accepted, Path: file, New: note.Rev(data)})
	}
	m.tell(file, stays+beside)
	return nil
}

// keepCopy puts a version into a conflict copy, whose path it returns.
func (m *pull) keepCopy(file string, version content) (string, error) {
	data, err := m.read(version)
	if err != nil {
		return "", err
	}
	beside := store.ConflictCopy(file, note.ShortRev(note.Rev(data)))
	m.result[beside], m.copies[beside] = version, file
	m.Lines = append(m.Lines, logfile.Change{Kind: logfile.Created, Path: beside, New: note.Rev(data)})
	return beside, nil
}

func isObsidians(file string) bool {
	return strings.HasPrefix(file, ".obsidian") && strings.Contains(file, "/")
}

// isWindowState reports whether a file only says how one machine shows the vault. Each clone keeps its own.
func isWindowState(file string) bool {
	name := path.Base(file)
	return name == ".DS_Store" || name == "Thumbs.db" ||
		isObsidians(file) && strings.Count(file, "/") == 1 && (strings.HasPrefix(name, "workspace") && name != "workspaces.json" || name == "cache")
}

// tell warns the caller, and the owner through the entry.
func (m *pull) tell(file, what string) {
	m.Warn("merge-conflict", file, "%s", what)
	m.For = policy.Owner
	if len(m.Message) < change.MaxMessageBytes/2 {
		m.Message += "\n" + file + ": " + what
	}
}

func (m *pull) tellUnlessGenerated(file string, base content, what string) {
	data, _ := m.read(base) // if it cannot be read, it is told of
	if _, generated := note.Region(data); !generated {
		m.tell(file, what)
	}
}

// MakeWay plans new names for this clone's new sources whose names a fetched
// commit gave to other bytes, so that each citation keeps its source. It returns
// the lines that seal the other clone's files under the old names.
func MakeWay(p *change.Plan, tx *store.Tx, commit string) (seals []logfile.Change, err error) {
	m, err := newPull(p, tx, commit)
	if m == nil {
		return nil, err
	}
	p.Proposing = true // no agent's zones allow this, and the owner's do
	for _, d := range m.incoming.Differences {
		mine := p.Before.File(d.Path)
		if d.Old.Exists() || mine == nil || mine.Rev == "" || mine.Place != schema.Raw || p.KeepsOut(d.Path) || commitspan.HasRev(m.theirs, d.Path, mine.Rev) {
			continue
		}
		ext := path.Ext(d.Path)
		aside := refactor.MoveRequest{Page: d.Path, To: strings.TrimSuffix(d.Path, ext) + "-" + commit[:6] + ext}
		if err := aside.Plan(p); err != nil {
			return nil, err
		}
		seals = append(seals, logfile.Change{Kind: logfile.Accepted, Path: d.Path, New: commitspan.RevIn(m.theirs, d.Path, d.New)})
	}
	return seals, nil
}
