package undo

import (
	"cmp"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// check refuses an undo that is outside the agent's zones, or that would lose later work.
func (u undo) check() error {
	if err := u.eachLine(u.checkZones); err != nil {
		return err
	}
	return u.eachLine(u.checkNoLaterWork)
}

// checkPaths gives paths of the log, which is text that anyone can edit, the checks of typed ones.
func (u undo) checkPaths(files ...string) error {
	for _, file := range files {
		resolved, err := u.p.Before.Locate(file)
		if err != nil {
			return err
		}
		if !filename.Same(resolved, file) || resolved == "." {
			return fault.New(fault.Conflict, "%s now leads to %s", file, resolved)
		}
	}
	return nil
}

func (u undo) checkZones(c logfile.Change) error {
	if err := u.checkPaths(c.Path, cmp.Or(c.From, c.Path)); err != nil {
		return err
	}
	switch c.Kind {
	case logfile.Mended:
		return nil
	case logfile.Removed:
		return u.p.CheckZone(c.Path, policy.Create)
	}
	return u.p.CheckZone(c.Path, policy.Delete)
}

func (u undo) checkNoLaterWork(c logfile.Change) error {
	if c.Kind == logfile.Removed {
		return u.checkFree(c.Path)
	}
	if c.From != "" {
		if err := u.checkFree(c.From); err != nil {
			return err
		}
	}
	if u.onlyRenamed(c) { // if it has changed, its names are changed back
		return nil
	}
	if same, err := u.isAsLeft(c); err != nil || same {
		return err
	}
	return u.losesWork(c.Path, message.New("%s has changed since", c.Path))
}

// checkFree refuses to bring a file back to a path that another has taken.
func (u undo) checkFree(file string) error {
	other := u.p.Occupant(file)
	if other == "" {
		if data, _ := u.p.Before.Read(file); data != nil { // a hidden file is in no snapshot
			other = file
		}
	}
	if other == "" || u.vacated[other] {
		return nil
	}
	return u.losesWork(other, message.New("there is a file at %s again", other))
}

// isAsLeft reports whether a file is as the entry left it.
func (u undo) isAsLeft(c logfile.Change) (bool, error) {
	f := u.p.Before.File(c.Path)
	if f != nil && !f.IsNote() && note.SameRev(f.Rev, c.New) { // an attachment need not be read
		return true, nil
	}
	data, err := u.p.Read(c.Path)
	_, same := note.AsOf(data, c.New)
	return data != nil && same, err
}

func (u undo) losesWork(file string, why message.Message) error {
	return fault.New(fault.Conflict, "cannot undo %s: %s", u.entry.ID, why).
		WithHint("That later work would be lost.").
		WithHint("See %s, and undo the later entries first or edit the page.", message.Verb("log").With("in", file))
}
