package change

import (
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// UpdateInPassing is Update for a verb that changes a line of the schema or a policy, and vouches for no more.
func (p *Plan) UpdateInPassing(file string, edit func([]byte) ([]byte, error)) error {
	if err := p.Update(file, Exact, edit); err != nil {
		return err
	}
	p.byPath[file].inPassing = true
	return nil
}

// keepOutsideEditsOpen has such a change, or an undo, seal nothing where the file's outside edit is not accepted.
func (p *Plan) keepOutsideEditsOpen() error {
	steps := slices.DeleteFunc(slices.Clone(p.Steps()), func(s *Step) bool {
		isChanged := p.Origin(s).Old != nil && s.New != nil
		return !isChanged || !custody.Steers(s.Path) || !s.inPassing && !p.Undoes
	})
	if len(steps) == 0 {
		return nil
	}
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	seals := custody.Seals(history, &p.Before.Schema.Layout)
	for _, s := range steps {
		origin := p.Origin(s)
		_, isSealed := note.AsOf(origin.Old, seals[origin.Path].Rev)
		s.sealsNothing = !isSealed && len(seals) > 0
		if s.sealsNothing && s.From != "" { // the line of a move always seals
			return fault.New(fault.Conflict, "%s was changed outside Nexus", s.From).
				WithHint("If you stand by that, run %s first.", message.Verb("accept").On("path", s.From))
		}
	}
	return nil
}
