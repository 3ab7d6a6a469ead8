// Package undo reverses an entry of the log, as a new one.
package undo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/schema"
)

// Request asks for the reverse of an entry.
type Request struct {
	ID string `json:"id"`
	change.ZonedOptions
}

// Plan plans the reverse. What Nexus generated is generated anew,
// and a mended file that has changed since has its links mended back.
func (r Request) Plan(p *change.Plan) error {
	e, err := p.Before.FindEntry(r.ID)
	if err != nil {
		return err
	}
	p.Message = cmp.Or(p.Message, fmt.Sprintf("Undo %s: %s", e.ID, e.Subject()))
	u := undo{
		p: p, entry: e, versions: store.Store{Root: p.Before.Root}.Versions(),
		moves: map[string]string{}, restored: map[string]bool{}, vacated: map[string]bool{},
	}
	lines := slices.DeleteFunc(slices.Clone(e.Changes), func(c logfile.Change) bool {
		return c.Kind == logfile.Generated || c.Kind == logfile.Accepted || u.rodeAlong(c)
	})
	if action.Of(e.Action).Adopts || len(lines)+len(e.Folders) == 0 {
		return fault.New(fault.Invalid, "entry %s (%s) has no change that can be undone", e.ID, e.Action).
			WithHint("%s shows it.", message.Verb("log").On("id", e.ID))
	}
	p.Undoes = true
	for _, c := range lines {
		u.vacated[c.Path] = u.vacated[c.Path] || c.Kind == logfile.Created || c.Kind == logfile.Moved
	}
	eachLine := func(step func(logfile.Change) error) func() error {
		return func() error {
			for _, c := range lines {
				if err := step(c); err != nil {
					return err
				}
			}
			return nil
		}
	}
	before := p.After.Draft()
	// What was moved steps aside first, since two may have swapped names.
	for _, stage := range []func() error{
		eachLine(u.checkZones), eachLine(u.checkUnchanged), eachLine(u.clear), u.clearFolders, eachLine(u.restore), u.restoreFolders,
	} {
		if err := stage(); err != nil {
			return err
		}
	}
	// Such a note's link was broken before the entry, whose move happened to give it a target.
	untouched := func(file string) bool {
		return !slices.Contains(e.Paths(), file) && u.versions.WasAt(e.ID, file, before.File(file).Rev)
	}
	return refactor.Mender{Before: before.Snapshot, Moves: u.moves, Done: u.restored, MayBreak: untouched}.Mend(p)
}

type undo struct {
	p                 *change.Plan
	entry             *logfile.Entry
	versions          *store.Versions
	moves             map[string]string
	restored, vacated map[string]bool
}

// rodeAlong reports whether a line is of a hidden file that went with its folder, and so goes back with it.
func (u undo) rodeAlong(c logfile.Change) bool {
	return c.Kind == logfile.Moved && c.Old == c.New && slices.ContainsFunc(u.entry.Folders, func(f logfile.Folder) bool {
		rest, inside := strings.CutPrefix(c.Path, f.To+"/")
		return inside && filename.Hidden(rest) && c.From == f.From+"/"+rest
	})
}

// clearFolders sets aside each moved folder with what has no line. A file that
// someone has put into git there since then stays.
func (u undo) clearFolders() error {
	folders := slices.Clone(u.entry.Folders)
	slices.SortFunc(folders, func(a, b logfile.Folder) int { return len(b.To) - len(a.To) })
	isLater := func(file string) bool {
		f := u.p.After.File(file)
		return f != nil && f.Rev != "" && !u.p.KeepsOut(file)
	}
	for _, f := range folders {
		if err := cmp.Or(u.checkPath(f.From), u.checkPath(f.To)); err != nil {
			return err
		}
		moved, err := u.p.MoveFolder(f.To, aside(f.To+"/"), isLater)
		if err != nil {
			return err
		}
		for file := range moved {
			u.moves[file] = f.From + file[len(f.To):]
		}
	}
	return nil
}

func (u undo) restoreFolders() error {
	for _, f := range u.entry.Folders {
		if _, err := u.p.MoveFolder(aside(f.To+"/"), f.From, func(string) bool { return false }); err != nil {
			return err
		}
	}
	return nil
}

// checkPath gives a path of the log, which is text that anyone can edit, the checks of a typed one.
func (u undo) checkPath(file string) error {
	resolved, err := u.p.Before.Locate(file)
	if err == nil && (!filename.Same(resolved, file) || resolved == ".") {
		return fault.New(fault.Conflict, "%s now leads to %s", file, resolved)
	}
	return err
}

func (u undo) checkZones(c logfile.Change) error {
	if err := cmp.Or(u.checkPath(c.Path), u.checkPath(cmp.Or(c.From, c.Path))); err != nil {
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

// holds reports whether a file is as the entry left it.
func (u undo) holds(c logfile.Change) (bool, error) {
	if f := u.p.Before.File(c.Path); f != nil && note.SameRev(f.Rev, c.New) && !f.IsNote() {
		return true, nil
	}
	data, err := u.p.Read(c.Path)
	_, same := note.AsOf(data, c.New)
	return data != nil && same, err
}

func (u undo) checkUnchanged(c logfile.Change) error {
	conflict := func(file string, why message.Message) error {
		return fault.New(fault.Conflict, "cannot undo %s: %s", u.entry.ID, why).
			WithHint("That later work would be lost.").
			WithHint("See %s, and undo the later entries first or edit the page.", message.Verb("log").With("in", file))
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
			return conflict(other, message.New("there is a file at %s again", other))
		}
	}
	if c.Kind == logfile.Removed || c.Kind == logfile.Mended {
		return nil
	}
	if same, err := u.holds(c); err != nil || same {
		return err
	}
	return conflict(c.Path, message.New("%s has changed since", c.Path))
}

func aside(file string) string { return ".undo/" + note.Rev([]byte(file)) }

func (u undo) clear(c logfile.Change) error {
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

func (u undo) restore(c logfile.Change) error {
	file, role := c.Path, change.Exact
	switch c.Kind {
	case logfile.Created:
		return nil
	case logfile.Moved:
		file, u.moves[c.Path] = c.From, c.From
		if err := u.p.Move(aside(c.Path), file, role); err != nil {
			return err
		}
	case logfile.Mended:
		if same, err := u.holds(c); err != nil || !same {
			return err
		}
		role = change.Mended
	}
	if c.Old == c.New {
		u.restored[file] = true
		return nil
	}
	data, err := u.versions.Read(u.entry.ID, file, c.Old)
	if err != nil && c.Kind == logfile.Mended { // git never had it, and its links are mended back
		return nil
	} else if err != nil {
		return fault.New(fault.NotFound, "cannot undo %s: rev %s of %s is not to be had: %v", u.entry.ID, c.Old, file, err).
			WithHint("In a shallow clone, run git fetch --unshallow.")
	}
	u.restored[file] = true
	// Nexus mends none of these, so a line that says it did gets no pass from the zones.
	if place := u.p.Before.Schema.Layout.Place(file); place == schema.Raw || place == schema.Steering || place == schema.Log {
		role = change.Exact
	}
	if err := u.p.Put(file, data, role); err != nil {
		return err
	}
	if c.Kind == logfile.Removed && u.versions.WasExecutable(u.entry.ID, file) {
		u.p.MakeExecutable(file)
	}
	return nil
}
