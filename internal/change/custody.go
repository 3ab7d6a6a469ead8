package change

import (
	"slices"
	"time"

	"nexus/internal/model/custody"
	"nexus/internal/storage/action"
	"nexus/internal/text/note"
)

// keepOutsideEditsOpen has a verb that changes a line of the schema or a policy vouch for no more than that.
// Where the file has an outside edit that is not accepted, its change is logged as a mending, which seals nothing.
func (p *Plan) keepOutsideEditsOpen() error {
	inPassing := []action.Action{action.ChangeAgent, action.Rename, action.Move, action.Undo}
	steps := slices.DeleteFunc(slices.Clone(p.Steps()), func(s *Step) bool {
		return !custody.Steers(s.Path) || s.Old == nil || s.New == nil || s.From != ""
	})
	if len(steps) == 0 || !slices.Contains(inPassing, p.Action) {
		return nil
	}
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	seals := custody.Seals(history, &p.Before.Schema.Layout)
	for _, s := range steps {
		if _, isSealed := note.AsOf(s.Old, seals[s.Path].Rev); !isSealed && len(seals) > 0 {
			s.Role = Mended
		}
	}
	return nil
}
