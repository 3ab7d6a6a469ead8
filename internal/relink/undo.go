package relink

import (
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/internal/logfile"
	"nexus/internal/note"
	"nexus/internal/store"
	"nexus/schema"
)

// Undo plans the reverse of an entry. What Nexus generated is generated anew,
// and a mended file that has changed since has its links mended back.
func Undo(p *change.Plan, e *logfile.Entry) error {
	lines := slices.DeleteFunc(slices.Clone(e.Changes), func(c logfile.Change) bool {
		return c.Kind == logfile.Generated || c.Kind == logfile.Accepted
	})
	if e.Action == "init" || len(lines) == 0 {
		return fault.New(fault.Invalid, "entry %s (%s) has no change that can be undone", e.ID, e.Action).WithHint("nexus log %s shows it.", e.ID)
	}
	u := undo{p: p, entry: e, moves: map[string]string{}, restored: map[string]bool{}, vacated: map[string]bool{}}
	for _, c := range lines {
		u.vacated[c.Path] = u.vacated[c.Path] || c.Kind == logfile.Created || c.Kind == logfile.Moved
	}
	for _, stage := range []func(logfile.Change) error{u.checkZones, u.checkUnchanged} {
		for _, c := range lines {
			if err := stage(c); err != nil {
				return err
			}
		}
	}
	before := p.After.Draft()
	// Moved files step aside first, since two may have swapped names.
	for _, stage := range []func(logfile.Change) error{u.clear, u.restore} {
		for _, c := range lines {
			if err := stage(c); err != nil {
				return err
			}
		}
	}
	if len(u.moves) == 0 {
		return nil
	}
	return mend(p, before.Snapshot, u.moves, u.restored)
}

type undo struct {
	p                 *change.Plan
	entry             *logfile.Entry
	moves             map[string]string
	restored, vacated map[string]bool
}

func (u undo) checkZones(c logfile.Change) error {
	// The log is text that anyone can edit, so its paths get the checks of typed ones.
	for _, file := range []string{c.Path, c.From} {
		if file == "" {
			continue
		}
		if resolved, err := u.p.Before.Locate(file); err != nil {
			return err
		} else if !filename.Same(resolved, file) {
			return fault.New(fault.Conflict, "%s now leads to %s", file, resolved)
		}
	}
	switch c.Kind {
	case logfile.Mended:
		return nil
	case logfile.Removed:
		return u.p.Early(c.Path, policy.Create)
	}
	return u.p.Early(c.Path, policy.Delete)
}

// holds reports whether a file is as the entry left it.
func (u undo) holds(c logfile.Change) (bool, error) {
	data, err := u.p.Read(c.Path)
	_, same := note.AsOf(data, c.New)
	return data != nil && same, err
}

func (u undo) checkUnchanged(c logfile.Change) error {
	conflict := func(format, file string) error {
		return fault.New(fault.Conflict, "cannot undo %s: "+format, u.entry.ID, file).
			WithHint("That later work would be lost. See nexus log --in %s, and undo the later entries first or edit the page.", file)
	}
	back := c.From
	if c.Kind == logfile.Removed {
		back = c.Path
	}
	if back != "" {
		other := u.p.Occupant(back)
		if data, _ := u.p.Before.Read(back); other == "" && data != nil {
			other = back
		}
		if other != "" && !u.vacated[other] {
			return conflict("there is a file at %s again", other)
		}
	}
	if c.Kind == logfile.Removed || c.Kind == logfile.Mended {
		return nil
	}
	if same, err := u.holds(c); err != nil || same {
		return err
	}
	return conflict("%s has changed since", c.Path)
}

func (u undo) aside(c logfile.Change) string { return ".undo/" + note.Rev([]byte(c.Path)) }

func (u undo) clear(c logfile.Change) error {
	switch c.Kind {
	case logfile.Created:
		// A link may be older than its page, and so only warns. A citation is later work.
		f := u.p.Before.File(c.Path)
		checkLinks(u.p, c.Path, f == nil || len(u.p.Before.Citers(f)) == 0)
		return u.p.Put(c.Path, nil, change.Exact)
	case logfile.Moved:
		return u.p.Move(c.Path, u.aside(c), change.Exact)
	}
	return nil
}

func (u undo) restore(c logfile.Change) error {
	file, role := c.Path, change.Exact
	switch c.Kind {
	case logfile.Created:
		return nil
	case logfile.Moved:
		file, u.moves[c.Path] = c.From, c.From
		if err := u.p.Move(u.aside(c), file, role); err != nil {
			return err
		}
	case logfile.Mended:
		if same, err := u.holds(c); err != nil || !same {
			return err
		}
		role = change.Mended
	}
	if u.restored[file] = true; c.Old == c.New {
		return nil
	}
	data, err := store.Store{Root: u.p.Before.Root}.Version(u.entry.ID, file, c.Old)
	if err != nil {
		return fault.New(fault.NotFound, "cannot undo %s: rev %s of %s is not to be had: %v", u.entry.ID, c.Old, file, err).
			WithHint("In a shallow clone, run git fetch --unshallow.")
	}
	// Nexus mends none of these, so a line that says it did gets no pass from the zones.
	if place := u.p.Before.Schema.Layout.Place(file); place == schema.Raw || place == schema.Steering || place == schema.Log {
		role = change.Exact
	}
	return u.p.Put(file, data, role)
}
