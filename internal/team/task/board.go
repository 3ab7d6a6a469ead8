package task

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/model/sparename"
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
func (l List) Board() []Column {
	var board []Column
	for _, column := range columns {
		for _, t := range l.Tasks {
			if t.Status == column.Status {
				column.Tasks = append(column.Tasks, t)
			}
		}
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
	isTaskNote := func(file string) bool { return isTask(p.Before, file) }
	if slices.ContainsFunc(p.Before.AbsentNotes(), isTaskNote) {
		return nil // a clone that has them all draws it
	}
	tasks, err := All(p.After.Snapshot, p.Now)
	if err != nil {
		return err
	}
	if len(tasks) == 0 && !touchesTasks(p) {
		return nil
	}
	l := lang.Lang(p.Before.Schema.Language)
	file := sparename.ToWrite(p.After.Snapshot, path.Join(p.Before.Schema.Layout.Mocs, "tasks.md"))
	return p.SetRegion(file, l.Say("Tasks", "Задачи"), boardText(List{tasks}, l))
}

func boardText(tasks List, l lang.Lang) string {
	var board strings.Builder
	for _, column := range tasks.Board() {
		fmt.Fprintf(&board, "## %s (%d)\n", column.Title.In(l), len(column.Tasks))
		for _, t := range column.listed() {
			link := note.LinkTo(t.Path, note.Clip(t.Title, 100))
			label := strings.TrimSpace(note.Code(t.ID) + " " + note.Escape(t.Assignee))
			fmt.Fprintf(&board, "- %s %s\n", link, label)
		}
		board.WriteString("\n")
	}
	return strings.TrimSpace(board.String()) + "\n"
}

// How many tasks of a column the board lists.
const (
	maxOpenListed  = 100
	maxEndedListed = 10
)

// listed returns the oldest tasks of a column that is open, and of any other the last to end.
func (c Column) listed() []Task {
	if c.Tasks[0].Open() {
		return c.Tasks[:min(maxOpenListed, len(c.Tasks))]
	}
	slices.SortStableFunc(c.Tasks, func(a, b Task) int { return cmp.Compare(b.updated, a.updated) })
	return c.Tasks[:min(maxEndedListed, len(c.Tasks))]
}
