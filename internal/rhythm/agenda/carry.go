package agenda

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Close plans the next day's objectives: those left open on a day, and next.
func Close(p *change.Plan, day time.Time, next []string) error {
	tomorrow := day.AddDate(0, 0, 1)
	left, err := leftOver(p, day, tomorrow)
	if err != nil {
		return err
	}
	for _, line := range note.Lines(next...) {
		text := note.Prose(strings.TrimPrefix(line, "[ ] "))
		left.open = append(left.open, checklist.Objective{Text: text})
	}
	return left.planInto(p, tomorrow)
}

// Open plans a day's objectives for its first briefing. It makes up for a
// closeout that never ran, and for what changed in the last plan after it.
func Open(p *change.Plan, day time.Time) error {
	layout := &p.Before.Schema.Layout
	isBriefed := p.Before.File(NotePath(p.Before, layout.Briefings, day)) != nil
	if isBriefed && hasPlan(p.Before, day) {
		return nil
	}
	last, _ := Previous(p.Before, layout.Plans, day) // the zero day has no objectives
	for then := day.AddDate(0, 0, -dailyWindow); then.Before(day); then = then.AddDate(0, 0, 1) {
		if then.After(last) && DailyNote(p.Before, then) != nil {
			last = then
		}
	}
	left, err := leftOver(p, last, day)
	if err != nil {
		return err
	}
	return left.planInto(p, day)
}

// leftovers are the objectives of one day that go on to a later one, and those that are settled.
type leftovers struct{ open, settled []checklist.Objective }

func leftOver(p *change.Plan, day, to time.Time) (leftovers, error) {
	objectives, err := Of(published(p), p.Read, day)
	if err != nil || len(objectives) == 0 {
		return leftovers{}, err
	}
	journal, err := p.Read(NotePath(p.Before, p.Before.Schema.Layout.Journal, day))
	if err != nil {
		return leftovers{}, err
	}
	open := checklist.Carry(objectives, Days(day, to))
	if Days(day, to) == 1 && hasPlan(p.Before, to) {
		// What a closeout has carried, and the owner then took out, stays out.
		carried := carriedBy(journal)
		open = slices.DeleteFunc(open, func(o checklist.Objective) bool { return carried[o.Key()] })
	}
	return leftovers{open: open, settled: slices.DeleteFunc(objectives, checklist.Objective.Open)}, nil
}

// published leaves out the daily notes that git ignores, whose words must not reach a plan that is committed.
func published(p *change.Plan) *vault.Snapshot {
	if p.Before.Schema.Layout.Daily == "" {
		return p.Before
	}
	return p.Before.Ignoring(p.Unpublished())
}

// planInto writes no empty plan.
func (left leftovers) planInto(p *change.Plan, day time.Time) error {
	if len(left.open) == 0 && !hasPlan(p.Before, day) {
		return nil
	}
	l := lang.Lang(p.Before.Schema.Language)
	file := PathToWrite(p, p.Before.Schema.Layout.Plans, day)
	return p.Update(file, change.Generated, func(data []byte) ([]byte, error) {
		if data == nil {
			data = []byte(l.Say("# Plan: %s\n\n", "# План: %s\n\n", l.LongDate(day)))
		}
		return checklist.Add(data, l, left.open, left.settled), nil
	})
}

// NotDone heads the objectives that a closeout carries over.
var NotDone = lang.Phrase{English: "Not done", Russian: "Не сделано"}

// carriedBy returns the keys of the objectives that the closeout in a journal note lists as not done.
func carriedBy(journal []byte) map[string]bool {
	closeout, _ := note.Region(journal)
	asCheckboxes := strings.ReplaceAll(notDoneSection(closeout), "\n- ", "\n- [ ] ")
	keys := map[string]bool{}
	for _, o := range checklist.Parse([]byte(asCheckboxes)) {
		keys[o.Key()] = true
	}
	return keys
}

// notDoneSection looks in both languages, since the vault's may have changed.
func notDoneSection(closeout string) string {
	for _, heading := range []string{NotDone.English, NotDone.Russian} {
		if section, _, err := note.Section([]byte(closeout), heading); err == nil {
			return string(section)
		}
	}
	return ""
}
