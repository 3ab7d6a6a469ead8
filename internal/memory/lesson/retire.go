package lesson

import (
	"cmp"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// RetireRequest ends a lesson that no longer holds.
type RetireRequest struct {
	ID string `json:"id"`
	change.Options
}

// Plan plans the change to its note.
func (r RetireRequest) Plan(p *change.Plan) (Lesson, error) {
	l, err := opsnote.Pick(All(p.Before), opsnote.Lesson, r.ID, func(l Lesson) string { return l.ID })
	if err != nil {
		return l, err
	}
	if !l.Holds() {
		return l, nil
	}
	if l.isPinnedByOwner() && p.Agent != policy.Owner {
		return l, fault.New(fault.Denied, "the owner pinned lesson %s, so only the owner retires it", l.ID)
	}
	l.Status = Retired
	p.Message = cmp.Or(p.Message, l.Text)
	err = opsnote.SetFields(p, l.Path,
		note.TextField("status", string(Retired)),
		note.PlainField("updated", p.Today()),
	)
	return l, err
}

// mayRevive lets an agent bring back only what the log shows that an agent retired.
// The owner may have done it by hand.
func mayRevive(p *change.Plan, retired Lesson) error {
	if p.Agent == policy.Owner {
		return nil
	}
	data, err := p.Read(retired.Path)
	if err != nil {
		return err
	}
	history, err := p.Before.Log()
	if err != nil {
		return err
	}
	byOwner, byAgent := false, false // both, if two clones retired it
	for _, e := range history {
		retires := action.RetireLesson.Is(e.Action)
		teaches := action.AddLesson.Is(e.Action)
		isAboutIt := len(e.Changes) > 0 && e.Changes[0].Path == retired.Path
		switch {
		case !isAboutIt:
			continue
		case e.Agent == policy.Owner && (retires || teaches): // the owner's last word holds
			byOwner = retires
		case retires:
			_, isAsItWasLeft := note.AsOf(data, e.Changes[0].New)
			byAgent = byAgent || isAsItWasLeft
		}
	}
	if byAgent && !byOwner {
		return nil
	}
	return fault.New(fault.Denied, "the owner retired lesson %s, so only the owner brings it back", retired.ID).
		WithHint("If it holds after all, tell the owner with %s.", message.Verb("say").With("for", policy.Owner))
}
