package main

import (
	"context"
	"maps"
	"slices"

	"nexus/internal/rhythm/reminder"
	"nexus/internal/text/cost"
)

// prompt is something that a user types at the end, to an agent that has been shown nothing.
type prompt struct {
	Say string
	// Touches is the key of the record that the agent should hear of. An ordinary prompt has none.
	Touches string
}

// promptScore is how a set of prompts went.
type promptScore struct {
	set string
	// Of the ordinary prompts, and of the foreign proposals, those that got anything.
	disturbed, foreign share
	// Of the others, those that got their record.
	deadEnds, decisions share
	tokens              spending
}

func (s *promptScore) add(other promptScore) {
	s.disturbed.add(other.disturbed)
	s.foreign.add(other.foreign)
	s.deadEnds.add(other.deadEnds)
	s.decisions.add(other.decisions)
	s.tokens.join(other.tokens)
}

// bySet sums the sets of all projects.
func bySet(scores []score) (sums []promptScore) {
	for _, s := range scores {
		for _, part := range s.prompts {
			if i := slices.IndexFunc(sums, func(sum promptScore) bool { return sum.set == part.set }); i >= 0 {
				sums[i].add(part)
			} else {
				sums = append(sums, part)
			}
		}
	}
	return sums
}

var promptRows = []row[promptScore]{
	{"An ordinary prompt gets anything", "5% at most", func(s promptScore) string { return s.disturbed.String() }},
	{"One about to repeat a dead end gets it", "85%", func(s promptScore) string { return s.deadEnds.String() }},
	{"One that a decision bears on gets it", "", func(s promptScore) string { return s.decisions.String() }},
	{"Another project's proposal gets anything", "", func(s promptScore) string { return s.foreign.String() }},
	{"Tokens of what is added, mean (most)", "300", func(s promptScore) string { return s.tokens.String() }},
}

func promptTable(sets []promptScore) string {
	return tableOf(sets, func(s promptScore) string { return s.set }, promptRows)
}

func (r *replay) remindOf(ctx context.Context, of project) error {
	for _, set := range slices.Sorted(maps.Keys(of.Prompts)) {
		s := promptScore{set: set}
		for _, p := range of.Prompts[set] {
			if err := r.remind(ctx, &s, p); err != nil {
				return err
			}
		}
		for _, p := range of.foreign {
			found, err := r.reminderFor(ctx, p)
			if err != nil {
				return err
			}
			s.foreign.count(found.Text != "")
		}
		r.prompts = append(r.prompts, s)
	}
	return nil
}

func (r *replay) reminderFor(ctx context.Context, p prompt) (reminder.Reminder, error) {
	return r.nexus.Remind(ctx, reminder.Request{Prompt: p.Say, Has: func(string) bool { return false }})
}

func (r *replay) remind(ctx context.Context, s *promptScore, p prompt) error {
	found, err := r.reminderFor(ctx, p)
	if found.Text != "" {
		s.tokens.add(cost.Tokens(found.Text))
	}
	id := r.ids[p.Touches]
	isTold := slices.Contains(found.Marks, id)
	switch {
	case p.Touches == "":
		s.disturbed.count(found.Text != "")
		if found.Text != "" {
			r.miss("%s: %q gets %s", s.set, p.Say, r.events[found.Marks[0]].Key)
		}
	case r.events[id].As == "rejected":
		r.judge(&s.deadEnds, isTold, "%s: %q does not get the dead end %s", s.set, p.Say, p.Touches)
	default:
		r.judge(&s.decisions, isTold, "%s: %q does not get the decision %s", s.set, p.Say, p.Touches)
	}
	return err
}
