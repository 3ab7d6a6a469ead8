package undo

import (
	"slices"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/reference"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/remove"
)

// aside returns where a file waits between clear and restore. Only the plan ever has that path.
func aside(file string) string { return ".undo/" + note.Rev([]byte(file)) }

// clear removes what the entry created, and sets aside what it moved.
func (u undo) clear() error {
	if err := u.eachLine(u.clearFile); err != nil {
		return err
	}
	innermostFirst := slices.Clone(u.entry.Folders)
	slices.SortFunc(innermostFirst, func(a, b logfile.Folder) int { return len(b.To) - len(a.To) })
	for _, f := range innermostFirst {
		if err := u.clearFolder(f); err != nil {
			return err
		}
	}
	return nil
}

func (u undo) clearFile(c logfile.Change) error {
	switch c.Kind {
	case logfile.Created:
		// A link may be older than its page, and so only warns. A citation is later work.
		if f := u.p.Before.File(c.Path); f != nil && len(u.p.Before.Citers(f)) > 0 {
			remove.RefuseIfLinked(u.p, c.Path)
		} else {
			remove.WarnOfLinks(u.p, c.Path)
		}
		return u.p.Put(c.Path, nil, change.Exact)
	case logfile.Moved:
		return u.p.Move(c.Path, aside(c.Path), change.Exact)
	}
	return nil
}

// clearFolder sets a moved folder aside with what has no line. A file that
// someone has put into git there since then stays.
func (u undo) clearFolder(folder logfile.Folder) error {
	if err := u.checkPaths(folder.From, folder.To); err != nil {
		return err
	}
	isLater := func(file string) bool {
		f := u.p.After.File(file)
		return f != nil && f.Rev != "" && !u.p.KeepsOut(file)
	}
	moved, err := u.p.MoveFolder(folder.To, aside(folder.To+"/"), isLater)
	if err != nil {
		return err
	}
	for file := range moved {
		u.moves[file] = folder.From + file[len(folder.To):]
	}
	return nil
}

// restore brings each file and folder back to its place, with the bytes that it had.
func (u undo) restore() error {
	if err := u.eachLine(u.restoreFile); err != nil {
		return err
	}
	noneStays := func(string) bool { return false }
	for _, f := range u.entry.Folders {
		if _, err := u.p.MoveFolder(aside(f.To+"/"), f.From, noneStays); err != nil {
			return err
		}
	}
	return nil
}

func (u undo) restoreFile(c logfile.Change) error {
	switch c.Kind {
	case logfile.Created:
		return nil
	case logfile.Moved:
		u.moves[c.Path] = c.From
		if err := u.p.Move(aside(c.Path), c.From, change.Exact); err != nil {
			return err
		}
		return u.restoreBytes(c.From, c)
	}
	if !u.onlyRenamed(c) {
		return u.restoreBytes(c.Path, c)
	}
	switch same, err := u.isAsLeft(c); {
	case err != nil:
		return err
	case same:
		return u.restoreBytes(c.Path, c)
	case c.Kind == logfile.Mended && u.movesFiles(): // its links follow them back
		return nil
	}
	return u.restoreLines(c)
}

// restoreBytes gives a file, at the path that it had, the rev that a line started from.
func (u undo) restoreBytes(file string, c logfile.Change) error {
	if c.Old == c.New {
		u.restored[file] = true
		return nil
	}
	data, err := u.versions.Read(u.entry.ID, file, c.Old)
	if err != nil && c.Kind == logfile.Mended { // git never had it, and its links are mended back
		return nil
	}
	if err != nil {
		const format = "cannot undo %s: rev %s of %s is not to be had: %v"
		return fault.New(fault.NotFound, format, u.entry.ID, c.Old, file, err).
			WithHint("In a shallow clone, run git fetch --unshallow.")
	}
	u.restored[file] = true
	if err := u.p.Put(file, data, u.roleOf(c)); err != nil {
		return err
	}
	if c.Kind == logfile.Removed && u.versions.WasExecutable(u.entry.ID, file) {
		u.p.MakeExecutable(file)
	}
	return nil
}

// roleOf gives no pass from the zones to a line that says Nexus mended a file which it never mends.
func (u undo) roleOf(c logfile.Change) change.Role {
	if c.Kind == logfile.Mended && reference.IsMendable(u.p.Before.Schema.Layout.Place(c.Path)) {
		return change.Mended
	}
	return change.Exact
}
