package decision

import (
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/life"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// GuardObjections keeps every verb from papering over an objection.
func GuardObjections(p *change.Plan) error {
	if p.Action.Adopts || p.Action.QuotesSources {
		return nil
	}
	for _, s := range p.Steps() {
		movesAway := s.New == nil && s.To != "" // it is judged where it arrives
		if s.Role < change.Granted || movesAway {
			continue
		}
		if err := guardStep(p, s); err != nil {
			return err
		}
	}
	return nil
}

// standing is what a version of a page says of its decision.
type standing struct {
	status     string
	objections []Objection
}

func standingIn(rules *schema.Schema, data []byte) standing {
	fields, _ := note.ParseFields(data)
	return standing{strings.ToLower(fields.Text(rules.Key("status"))), parseObjections(fields.List(ObjectionsKey))}
}

func guardStep(p *change.Plan, s *change.Step) error {
	rules := p.Before.Schema
	if s.From != "" && s.To == "" { // it may take the place of a page that the plan removes
		if replaced := standingIn(rules, s.Old); len(replaced.objections) > 0 {
			return contested(message.New("%s cannot be removed", s.Path), replaced.objections)
		}
	}
	origin := p.Origin(s)
	was, is := standingIn(rules, origin.Old), standingIn(rules, s.New)
	switch {
	case len(was.objections) > 0 && leavesItsPlace(p.Before.File(origin.Path), p.After.File(s.Path)):
		return contested(message.New("%s cannot be removed", origin.Path), was.objections)
	case !slices.Equal(was.objections, is.objections) && !p.Action.ChangesObjections && p.Agent != policy.Owner:
		return fault.New(fault.Denied, "this would change the objections to %s", s.Path).
			WithHint("Keep its %s field as it is.", ObjectionsKey).
			WithHint("Only %s and resolve change it.", message.Verb("decision object"))
	case len(is.objections) > 0 && is.status != was.status && life.Of(is.status).IsSettled():
		return contested(message.New("%s cannot be marked %s", s.Path, is.status), is.objections)
	}
	return nil
}

// leavesItsPlace reports whether a page is gone, or has gone where its objections would no longer be seen.
func leavesItsPlace(before, after *vault.File) bool {
	return after == nil || !after.IsNote() || after.Ignored || before != nil && after.Place != before.Place
}

func contested(what message.Message, open []Objection) error {
	first := open[0]
	return fault.New(fault.Denied, "%s while an objection is open; %s says: %s", what, first.Agent, note.Clip(first.Text, 200)).
		WithHint("%s or the owner ends it with %s.", first.Agent, message.Verb("decision resolve"))
}
