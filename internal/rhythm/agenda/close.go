package agenda

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// Close plans the next day's objectives: those left open on a day, and next.
func Close(p *change.Plan, day time.Time, next []string) error {
	tomorrow := day.AddDate(0, 0, 1)
	open, settled, err := leftOver(p, day, tomorrow)
	for _, line := range note.Lines(next...) {
		open = append(open, checklist.Objective{Text: note.Prose(strings.TrimPrefix(line, "[ ] "))})
	}
	if err != nil || len(open) == 0 && p.Before.File(NotePath(p.Before.Schema.Layout.Plans, tomorrow)) == nil {
		return err
	}
	return add(p, tomorrow, open, settled)
}

// Open plans a day's objectives for its first briefing. It makes up for a
// closeout that never ran, and for what changed in the last plan after it.
func Open(p *change.Plan, day time.Time) error {
	layout := &p.Before.Schema.Layout
	if p.Before.File(NotePath(layout.Plans, day)) != nil && p.Before.File(NotePath(layout.Briefings, day)) != nil {
		return nil
	}
	last, _ := Previous(p.Before, layout.Plans, day)
	open, settled, err := leftOver(p, last, day)
	return cmp.Or(err, add(p, day, open, settled))
}

// leftOver returns the objectives of one day that go on to a later one, and those that are settled.
func leftOver(p *change.Plan, day, to time.Time) (open, settled []checklist.Objective, err error) {
	layout := &p.Before.Schema.Layout
	objectives, err := Of(p.Before, p.Read, day)
	if err != nil || len(objectives) == 0 {
		return nil, nil, err
	}
	journal, err := p.Read(NotePath(layout.Journal, day))
	// What a closeout has carried, and the owner then took out, stays out.
	listed := map[string]bool{}
	if earlier, _ := note.Region(journal); Days(day, to) == 1 && p.Before.File(NotePath(layout.Plans, to)) != nil {
		for _, o := range checklist.Parse([]byte(strings.ReplaceAll(notDone(earlier), "\n- ", "\n- [ ] "))) {
			listed[o.Key()] = true
		}
	}
	open = slices.DeleteFunc(checklist.Carry(objectives, Days(day, to)), func(o checklist.Objective) bool { return listed[o.Key()] })
	return open, slices.DeleteFunc(objectives, checklist.Objective.Open), err
}

// NotDone heads the objectives that a closeout carries over.
var NotDone = [2]string{"Not done", "Не сделано"}

func notDone(closeout string) string {
	for _, heading := range NotDone {
		if section, _, err := note.Section([]byte(closeout), heading); err == nil {
			return string(section)
		}
	}
	return ""
}

// Journal plans a journal entry into a day's note, outside its generated part. The same text is not added twice.
func Journal(p *change.Plan, file, entry string) error {
	text := note.Paragraphs(entry)
	if text == "" {
		return nil
	}
	heading := lang.Lang(p.Before.Schema.Language).Say("## Journal\n", "## Дневник\n")
	return p.Update(file, change.Generated, func(data []byte) ([]byte, error) {
		own := note.Tidy(string(note.WithoutRegion(data))) + "\n"
		switch {
		case strings.Contains(own, "\n"+text+"\n"):
			return data, nil
		case strings.Contains(own, "\n"+heading):
			heading = ""
		}
		return note.AppendBlock(data, heading+text), nil
	})
}
