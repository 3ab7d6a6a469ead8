package undo

import (
	"slices"
	"strings"

	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/message"
)

// onlyRenamed reports whether an entry did no more to a file than change names within its lines,
// which can be changed back in a file that has had other edits since.
func (u undo) onlyRenamed(c logfile.Change) bool {
	return c.Kind == logfile.Mended || c.Kind == logfile.Changed && action.Of(u.entry.Action).OnlyRenames
}

// restoreLines gives back each line that the entry changed. If one has changed again, it leaves the file and says so.
func (u undo) restoreLines(c logfile.Change) error {
	data, err := u.p.Read(c.Path)
	if err != nil || data == nil {
		return err
	}
	before, errBefore := u.versions.Read(u.entry.ID, c.Path, c.Old)
	after, errAfter := u.versions.Read(u.entry.ID, c.Path, c.New)
	if errBefore == nil && errAfter == nil {
		if restored, isWhole := reverted(string(data), string(before), string(after)); isWhole {
			return u.p.Put(c.Path, []byte(restored), u.roleOf(c))
		}
	}
	if c.Kind != logfile.Mended {
		return u.losesWork(c.Path, message.New("%s has changed since", c.Path))
	}
	u.p.Warn("broken-link", c.Path, "it has changed since, so its links stay as entry %s left them", u.entry.ID)
	return nil
}

// reverted undoes, in a later text, the change of some lines between two versions that have as many.
func reverted(text, before, after string) (_ string, isWhole bool) {
	lines, old, changed := strings.Split(text, "\n"), strings.Split(before, "\n"), strings.Split(after, "\n")
	if len(old) != len(changed) {
		return "", false
	}
	at := 0
	for i, line := range changed {
		if line == old[i] {
			continue
		}
		found := slices.Index(lines[at:], line)
		if found < 0 {
			return "", false
		}
		at += found + 1
		lines[at-1] = old[i]
	}
	return strings.Join(lines, "\n"), true
}
