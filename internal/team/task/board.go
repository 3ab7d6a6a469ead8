package task

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// Column is the tasks of one status, oldest first.
type Column struct {
	Status Status
	Title  lang.Phrase
	Tasks  []Task
}

var columns = []Column{
	{Status: InProgress, Title: lang.Phrase{English: "In progress", Russian: "В работе"}},
	{Status: Ready, Title: lang.Phrase{English: "Ready", Russian: "Можно брать"}},
	{Status: Scheduled, Title: lang.Phrase{English: "Scheduled", Russian: "Запланированы"}},
	{Status: Todo, Title: lang.Phrase{English: "To do, after others", Russian: "Ждут других задач"}},
	{Status: Triage, Title: lang.Phrase{English: "Triage", Russian: "Без исполнителя"}},
	{Status: Done, Title: lang.Phrase{English: "Done", Russian: "Готово"}},
	{Status: Cancelled, Title: lang.Phrase{English: "Cancelled", Russian: "Отменены"}},
}

// Board sorts the list into the columns that have a task.
func (l List) Board() (board []Column) {
	for _, column := range columns {
		column.Tasks = slices.DeleteFunc(slices.Clone(l.Tasks), func(t Task) bool { return t.Status != column.Status })
		if len(column.Tasks) > 0 {
			board = append(board, column)
		}
	}
	return board
}

// UpdateBoard is the generator that redraws the board when a task changes.
func UpdateBoard(p *change.Plan) error {
	if !touchesTasks(p) {
		return nil
	}
	return DrawBoard(p)
}

// DrawBoard plans the task board in mocs.
func DrawBoard(p *change.Plan) error {
	if slices.ContainsFunc(p.Before.AbsentNotes(), func(file string) bool { return isTask(p.Before, file) }) {
		return nil // a clone that has them all draws it
	}
	tasks, err := All(p.After.Snapshot, p.Now)
	if err != nil || len(tasks) == 0 && !touchesTasks(p) {
		return err
	}
	l := lang.Lang(p.Before.Schema.Language)
	var board strings.Builder
	for _, column := range (List{tasks}).Board() {
		fmt.Fprintf(&board, "## %s (%d)\n", column.Title.In(l), len(column.Tasks))
		for _, t := range column.listed() {
			label := strings.TrimSpace(note.Code(t.ID) + " " + note.Escape(t.Assignee))
			fmt.Fprintf(&board, "- %s %s\n", note.LinkTo(t.Path, note.Clip(t.Title, 100)), label)
		}
		board.WriteString("\n")
	}
	file := path.Join(p.Before.Schema.Layout.Mocs, "tasks.md")
	return p.SetRegion(file, l.Say("Tasks", "Задачи"), strings.TrimSpace(board.String())+"\n")
}

// listed returns the first hundred of a column that is open, and of one that has ended the last ten to end.
func (c Column) listed() []Task {
	if c.Tasks[0].Open() {
		return c.Tasks[:min(100, len(c.Tasks))]
	}
	slices.SortStableFunc(c.Tasks, func(a, b Task) int { return cmp.Compare(b.updated, a.updated) })
	return c.Tasks[:min(10, len(c.Tasks))]
}
