package reminder

import (
	"nexus/internal/meaning/model"
	"nexus/internal/memory/record"
)

// memory is what a prompt may touch.
type memory struct {
	book    *record.Book
	project string
	// notes are the decision pages and the lessons.
	notes []line
}

// touchedBy returns the lines for each thing that a prompt touches, best first.
func (m memory) touchedBy(prompt string, by model.Folder) (groups [][]line) {
	texts := make([]string, len(m.notes))
	for i, l := range m.notes {
		texts[i] = l.text
	}
	for _, touch := range m.book.TouchedBy(prompt, m.project, texts, by) {
		r := touch.Record
		if r == nil {
			groups = append(groups, []line{m.notes[touch.Other]})
			continue
		}
		groups = append(groups, m.withNewest(r))
	}
	return groups
}

// withNewest puts a record after the newest that looks like its subject, if that is another.
func (m memory) withNewest(r *record.Record) []line {
	newest := m.book.OnSubject(r)[0]
	if newest.IsNewerThan(r) && newest.Reaches(m.project) {
		return []line{recordLine("- ", newest, m.project), recordLine("  - (older) ", r, m.project)}
	}
	return []line{recordLine("- ", r, m.project)}
}
