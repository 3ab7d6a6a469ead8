package replica

import (
	"bytes"

	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

// joined returns two versions as one, or else ours, with theirs put beside it.
func (m *pull) joined(file string, s sides) (content, error) {
	switch {
	case !s.ours.isPresent(), s.ours.isStoredAs(s.base), s.ours.isStoredAs(s.theirs):
		return s.theirs, nil
	case s.theirs.isStoredAs(s.base), isWindowState(file):
		return s.ours, nil
	case s.ours.Mode == gitstore.Submodule && s.theirs.Mode == gitstore.Submodule:
		m.tell(file, message.New(
			"both clones moved this submodule on; it stays at this clone's commit, and the other's is %s",
			s.theirs.Blob))
		return s.ours, nil
	case !s.ours.Mode.IsFile() || !s.theirs.Mode.IsFile():
		return s.ours, m.putBeside(file, s)
	}
	return m.joinedFiles(file, s)
}

// joinedFiles goes by the bytes of two regular files. Those can be the
// same where one side changed only the mode, or a cipher gave the text another blob.
func (m *pull) joinedFiles(file string, s sides) (content, error) {
	v, err := m.readSides(s)
	if err != nil {
		return content{}, err
	}
	isUnchanged := func(data []byte) bool { return s.base.isPresent() && bytes.Equal(v.base, data) }
	switch {
	case bytes.Equal(v.ours, v.theirs), isUnchanged(v.theirs):
		return s.ours.withMode(s.mode()), nil
	case isUnchanged(v.ours):
		return s.theirs.withMode(s.mode()), nil
	}
	merged, err := v.merge(m.Before.Schema, file)
	if err != nil {
		return content{}, err
	}
	m.both = append(m.both, file)
	if !merged.Clean {
		return s.ours, m.putBeside(file, s)
	}
	if merged.BothAdded {
		m.Warn("merge", file, "both clones added lines at one place, and it has both additions")
	}
	return s.mergedAs(merged.Data), nil
}

func (m *pull) readSides(s sides) (v versions, err error) {
	if v.base, err = m.read(s.base); err != nil {
		return v, err
	}
	if v.ours, err = m.read(s.ours); err != nil {
		return v, err
	}
	v.theirs, err = m.read(s.theirs)
	return v, err
}

// mode returns ours if this clone changed it, and else theirs.
func (s sides) mode() gitstore.Mode {
	if s.ours.Mode == s.base.Mode {
		return s.theirs.Mode
	}
	return s.ours.Mode
}

func (c content) withMode(mode gitstore.Mode) content {
	c.Mode = mode
	return c
}

// mergedAs returns the content of a merge, which is owed whichever filter a side gave the file.
func (s sides) mergedAs(data []byte) content {
	filtered := s.theirs
	if s.ours.filter().MayHide() {
		filtered = s.ours
	}
	return content{Entry: gitstore.Entry{Mode: s.mode()}, tree: filtered.tree, path: filtered.path, merged: data}
}

// putBeside keeps their version of a file that cannot be merged.
func (m *pull) putBeside(file string, s sides) error {
	if isObsidians(file) { // where nobody would come across a copy
		m.tell(file, message.New(
			"both clones changed the same lines; this clone's version stays, and the other is in commit %s",
			note.ShortRev(m.join.Commit)))
		return nil
	}
	beside, err := m.keepCopy(file, s.theirs)
	if err != nil {
		return err
	}
	if m.Before.Schema.Layout.Place(file) == schema.Raw { // the other clone's log seals other bytes under this name
		data, err := m.read(s.ours)
		if err != nil {
			return err
		}
		m.Lines = append(m.Lines, logfile.Change{Kind: logfile.Accepted, Path: file, New: note.Rev(data)})
	}
	m.tell(file, message.New(
		"both clones changed the same lines; this clone's version stays, and the other is in %s", beside))
	return nil
}

// keepCopy puts a version into a conflict copy, whose path it returns.
func (m *pull) keepCopy(file string, version content) (string, error) {
	data, err := m.read(version)
	if err != nil {
		return "", err
	}
	rev := note.Rev(data)
	beside := store.ConflictCopy(file, note.ShortRev(rev))
	m.result[beside] = version
	m.copies[beside] = file
	m.Lines = append(m.Lines, logfile.Change{Kind: logfile.Created, Path: beside, New: rev})
	return beside, nil
}

func (m *pull) isCopy(file string) bool { return m.copies[file] != "" }
