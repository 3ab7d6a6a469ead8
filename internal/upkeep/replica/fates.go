package replica

import (
	"maps"
	"slices"

	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/commitspan"
)

// This file settles where each file goes, and join.go what it then holds.

// fate is where each side has one file of the base.
// A side that has none has an empty path, as has the base for a new file.
type fate struct{ base, ours, theirs string }

// arrival is a version and the path that it is to have.
type arrival struct {
	path string
	content
	// isNew is set where this clone did not have that file at that path.
	isNew bool
}

// merge takes each changed file out of its place before it puts any back, since two may have swapped names.
func (m *pull) merge() error {
	var staying, coming []arrival
	for _, f := range m.fates() {
		next, err := m.mergeOne(f)
		switch {
		case err != nil:
			return err
		case !next.isPresent():
		case next.isNew:
			coming = append(coming, next)
		default:
			staying = append(staying, next)
		}
	}
	for _, a := range slices.Concat(staying, coming) { // where two want one name, this clone's file keeps it
		if err := m.land(a); err != nil {
			return err
		}
	}
	return nil
}

// fates follows each file that the other clone changed, whatever names the two have given it or reused.
func (m *pull) fates() (all []fate) {
	var ours, theirs moves
	if len(m.outgoing.Differences) > 0 { // with no change here, none has to follow its file
		ours, theirs = movesIn(m.outgoing), movesIn(m.incoming)
	}
	for _, d := range m.incoming.Differences {
		if d.Old.Exists() {
			all = append(all, fate{base: d.Path, ours: ours.placeOf(d.Path), theirs: theirs.placeOf(d.Path)})
		}
		stayedHere := d.Old.Exists() && theirs.placeOf(d.Path) == d.Path
		wasMovedHere := theirs.from[d.Path] != ""
		if d.New.Exists() && !stayedHere && !wasMovedHere {
			all = append(all, fate{theirs: d.Path})
		}
	}
	return all
}

// moves are one side's. from holds the old path by the new one, and to the reverse.
type moves struct{ from, to map[string]string }

func movesIn(span commitspan.Span) moves {
	m := moves{from: span.Moves(), to: map[string]string{}}
	for file, origin := range m.from {
		m.to[origin] = file
	}
	return m
}

// placeOf returns where the side has a file of the base, or "" if it moved another into its place.
func (m moves) placeOf(file string) string {
	switch {
	case m.to[file] != "":
		return m.to[file]
	case m.from[file] != "":
		return ""
	}
	return file
}

// sides are the three versions of one file.
type sides struct{ base, ours, theirs content }

func (m *pull) sidesOf(f fate) (s sides, err error) {
	if s.base, err = contentOf(m.base, f.base); err != nil {
		return s, err
	}
	if s.ours, err = contentOf(m.ours, f.ours); err != nil {
		return s, err
	}
	s.theirs, err = contentOf(m.theirs, f.theirs)
	return s, err
}

// mergeOne takes a file out of its place, and returns what is to become of it.
func (m *pull) mergeOne(f fate) (arrival, error) {
	s, err := m.sidesOf(f)
	if err != nil {
		return arrival{}, err
	}
	if s.ours.isPresent() {
		m.result[f.ours] = content{staysOnDisk: !s.theirs.isPresent() && isWindowState(f.base)}
	}
	if !s.base.isPresent() {
		return arrival{path: f.theirs, content: s.theirs, isNew: true}, nil
	}
	if !s.ours.isPresent() || !s.theirs.isPresent() {
		return m.afterRemoval(f, s), nil
	}
	file := m.pathOf(f)
	joined, err := m.joined(file, s)
	return arrival{path: file, content: joined, isNew: file != f.ours}, err
}

// afterRemoval keeps a file that one side removed only if the other changed it.
func (m *pull) afterRemoval(f fate, s sides) arrival {
	if isWindowState(f.base) {
		return arrival{}
	}
	if s.theirs.isPresent() {
		what := message.New("this clone removed it and the other changed it, so it is back")
		m.tellUnlessGenerated(f.theirs, s.base, what)
		return arrival{path: f.theirs, content: s.theirs, isNew: true}
	}
	isUntouched := s.ours.Entry == s.base.Entry && f.ours == f.base
	if !s.ours.isPresent() || isUntouched {
		return arrival{}
	}
	what := message.New("the other clone removed it and this one changed it, so it stays")
	m.tellUnlessGenerated(f.ours, s.base, what)
	return arrival{path: f.ours, content: s.ours}
}

func (m *pull) tellUnlessGenerated(file string, base content, what message.Message) {
	data, _ := m.read(base) // if it cannot be read, it is told of
	if _, generated := note.Region(data); !generated {
		m.tell(file, what)
	}
}

// pathOf follows the other clone's move, unless this one moved the file too.
func (m *pull) pathOf(f fate) string {
	if f.ours == f.base {
		return f.theirs
	}
	if f.theirs != f.base && f.theirs != f.ours {
		m.tell(f.ours, message.New("the other clone moved it to %s; it stays here", f.theirs))
	}
	return f.ours
}

// land puts a file at a path that this clone may have given to another.
func (m *pull) land(a arrival) error {
	occupant, err := m.here(a.path)
	if err != nil {
		return err
	}
	m.result[a.path], err = m.joined(a.path, sides{ours: occupant, theirs: a.content})
	return err
}

// separateFilesFromFolders lets a folder keep a name that the other side gave to a file, which goes beside it.
func (m *pull) separateFilesFromFolders() error {
	if m.isFastForward() {
		return nil
	}
	isFile, err := m.filesAfter()
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(isFile)) {
		for _, folder := range filename.FoldersAbove(file) {
			if !isFile[file] || !isFile[folder] {
				continue
			}
			if err := m.yieldToFolder(folder); err != nil {
				return err
			}
			isFile[folder] = false
		}
	}
	return nil
}

// filesAfter tells of each path whether the merge leaves a file there.
func (m *pull) filesAfter() (map[string]bool, error) {
	all, err := m.ours.All()
	if err != nil {
		return nil, err
	}
	isFile := map[string]bool{}
	for _, d := range all {
		isFile[d.Path] = true
	}
	for file, c := range m.result {
		isFile[file] = c.isPresent()
	}
	return isFile, nil
}

func (m *pull) yieldToFolder(file string) error {
	displaced, err := m.here(file)
	if err != nil {
		return err
	}
	beside, err := m.keepCopy(file, displaced)
	if err != nil {
		return err
	}
	m.result[file] = content{}
	m.tell(file, message.New("one clone has a folder of this name and the other a file, which is now %s", beside))
	return nil
}
