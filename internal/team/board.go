package team

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// UpdateBoard is the generator that redraws the board when a task changes.
func UpdateBoard(p *change.Plan) error {
	if !touchesTasks(p) {
		return nil
	}
	return DrawBoard(p)
}

// DrawBoard plans the task board in mocs.
func DrawBoard(p *change.Plan) error {
	file := path.Join(p.Before.Schema.Layout.Mocs, "tasks.md")
	if slices.ContainsFunc(p.Before.AbsentNotes(), func(file string) bool { return filename.Under(file, folder(p.Before, tasksFolder)) }) {
		return nil // a clone that has them all draws it
	}
	tasks, err := Tasks(p.After.Snapshot, p.Now)
	if err != nil || len(tasks) == 0 && !touchesTasks(p) {
		return err
	}
	l := lang.Lang(p.Before.Schema.Language)
	var board strings.Builder
	for _, status := range Statuses {
		column, most := slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return t.Status != status }), 100
		if len(column) == 0 {
			continue
		} else if !column[0].Open() {
			most = 10
			slices.SortStableFunc(column, func(a, b Task) int { return cmp.Compare(b.updated, a.updated) })
		}
		fmt.Fprintf(&board, "## %s (%d)\n", StatusTitle(l, status), len(column))
		for _, t := range column[:min(most, len(column))] {
			fmt.Fprintf(&board, "- %s %s\n", note.LinkTo(t.Path, note.Clip(t.Title, 100)), strings.TrimSpace(note.Code(t.ID)+" "+note.Escape(t.Assignee)))
		}
		board.WriteString("\n")
	}
	return p.SetRegion(file, l.Say("Tasks", "Задачи"), strings.TrimSpace(board.String())+"\n")
}

// StatusTitle names a column of the board.
func StatusTitle(l lang.Lang, status string) string {
	title := map[string][2]string{InProgress: {"In progress", "В работе"}, Ready: {"Ready", "Можно брать"}, Scheduled: {"Scheduled", "Запланированы"},
		Todo: {"To do, after others", "Ждут других задач"}, Triage: {"Triage", "Без исполнителя"}, Done: {"Done", "Готово"}, Cancelled: {"Cancelled", "Отменены"}}[status]
	return l.Say(title[0], title[1])
}
