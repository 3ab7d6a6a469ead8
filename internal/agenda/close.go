package agenda

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/lang"
	"nexus/internal/note"
)

// Close plans the next day's objectives: those left open on a day, and next.
func Close(p *change.Plan, day time.Time, next []string) error {
	layout := &p.Before.Schema.Layout
	today, err := Of(p.Before, p.Read, day)
	if err != nil {
		return err
	}
	journal, err := p.Read(NotePath(layout.Journal, day))
	if err != nil {
		return err
	}
	// What an earlier closeout of this day carried, and the owner then took out, stays out.
	tomorrow, listed := day.AddDate(0, 0, 1), map[string]bool{}
	if earlier, _ := note.Region(journal); p.Before.File(NotePath(layout.Plans, tomorrow)) != nil {
		for _, o := range Parse([]byte(strings.ReplaceAll(notDone(earlier), "\n- ", "\n- [ ] "))) {
			listed[o.Key()] = true
		}
	}
	add := slices.DeleteFunc(Carry(today, 1), func(o Objective) bool { return listed[o.Key()] })
	for _, line := range note.Lines(next...) {
		add = append(add, Objective{Text: note.Prose(strings.TrimPrefix(line, "[ ] "))})
	}
	if len(add) == 0 && p.Before.File(NotePath(layout.Plans, tomorrow)) == nil {
		return nil
	}
	return Add(p, tomorrow, add, slices.DeleteFunc(today, Objective.Open))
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
