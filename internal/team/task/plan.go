package task

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/logfile"
	"nexus/internal/team/opsnote"
	"nexus/internal/team/roster"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
)

// Terms say who a task is for, when, and after what. Nil leaves one as it is.
type Terms struct {
	For   *string   `json:"for,omitempty"`
	After *[]string `json:"after,omitempty" jsonschema:"task ids"`
	At    *string   `json:"at,omitempty" jsonschema:"not before this time"`
}

// AddRequest asks for a new task.
type AddRequest struct {
	Title   string `json:"title"`
	Details string `json:"details,omitempty"`
	Terms
	change.Options
}

// Unsaved implements change.Request.
func (r AddRequest) Unsaved() change.Text {
	return change.Text{Name: "task.md", Content: r.Title + "\n\n" + r.Details}
}

// Plan plans its note.
func (r AddRequest) Plan(p *change.Plan) (Task, error) {
	title, err := opsnote.Sentence("the task's title", r.Title)
	if err != nil {
		return Task{}, err
	}
	id := logfile.NewID()[:8]
	body := strings.TrimSpace("# "+note.Prose(title)+"\n\n"+note.Paragraphs(r.Details)) + "\n"
	fields := note.Given(
		note.TextField("id", id),
		note.TextField("title", note.Flatten(title)),
		Triage.field(),
		note.TextField("project", p.Project),
		note.TextField("agent", p.Agent),
		note.PlainField("created", p.Now.Format(time.RFC3339)),
	)
	file := opsnote.NewPath(p, notekind.Tasks, id, title)
	if err := p.Put(file, note.Compose(body, fields...), change.Granted); err != nil {
		return Task{}, err
	}
	return r.Terms.plan(p, id)
}

// EditRequest asks for other terms.
type EditRequest struct {
	ID string `json:"id"`
	Terms
	change.Options
}

// Plan plans the change to its note.
func (r EditRequest) Plan(p *change.Plan) (Task, error) {
	if r.Terms == (Terms{}) {
		return Task{}, fault.New(fault.Usage, "there is nothing to change").
			WithHint("Give %s or %s.", message.Flags{"for", "after"}, message.Flag("at"))
	}
	return r.Terms.plan(p, r.ID)
}

func (terms Terms) plan(p *change.Plan, id string) (Task, error) {
	t, tasks, err := openTask(p, id)
	if err != nil {
		return Task{}, err
	}
	assignee, assigneeErr := terms.assignee(p, t)
	start, startErr := terms.start(p)
	after, afterErr := terms.predecessors(tasks)
	if err := cmp.Or(assigneeErr, startErr, afterErr); err != nil {
		return Task{}, err
	}
	p.Message = cmp.Or(p.Message, t.Title)
	return t.set(p, slices.Concat(assignee, start, after)...)
}

func (terms Terms) assignee(p *change.Plan, t Task) (_ []note.Pair, err error) {
	if terms.For == nil {
		return nil, nil
	}
	if p.For, err = roster.Addressee(p.Before.Team, *terms.For); err != nil {
		return nil, err
	}
	if t.Status == InProgress {
		return nil, t.isClaimed()
	}
	status := Todo
	if p.For == "" {
		status = Triage
	}
	return []note.Pair{note.TextField("assignee", p.For), status.field()}, nil
}

func (terms Terms) start(p *change.Plan) ([]note.Pair, error) {
	if terms.At == nil {
		return nil, nil
	}
	span, err := moment.Parse(*terms.At, p.Now, moment.Ahead)
	if span.Start.IsZero() {
		return []note.Pair{note.TextField("at", "")}, err
	}
	return []note.Pair{note.PlainField("at", span.Start.Format(time.RFC3339))}, err
}

func (terms Terms) predecessors(tasks []Task) ([]note.Pair, error) {
	if terms.After == nil {
		return nil, nil
	}
	var ids []string
	for _, id := range *terms.After {
		before, err := find(tasks, id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, before.ID) {
			ids = append(ids, before.ID)
		}
	}
	return []note.Pair{note.ListField("after", ids...)}, nil
}

// CancelRequest asks for the end of a task that is no longer wanted.
type CancelRequest struct {
	ID string `json:"id"`
	change.Options
}

// Plan plans the change to its note.
func (r CancelRequest) Plan(p *change.Plan) (Task, error) {
	t, tasks, err := openTask(p, r.ID)
	if err != nil {
		return Task{}, err
	}
	for _, next := range tasks {
		if next.Open() && slices.Contains(next.After, t.ID) {
			mend := message.Verb("task edit").On("id", next.ID).With("after", "")
			p.Warn("task", next.Path, "it comes after the cancelled task, so it cannot become ready; change that with %s", mend)
		}
	}
	p.Message = cmp.Or(p.Message, t.Title)
	p.For = t.Holder
	return t.set(p, Cancelled.field(), note.PlainField("updated", p.Now.Format(time.RFC3339)))
}

// openTask returns a task that can still be changed, and all the tasks.
func openTask(p *change.Plan, id string) (Task, []Task, error) {
	t, tasks, err := asPlanned(p, id)
	if err == nil && !t.Open() {
		err = fault.New(fault.Conflict, "task %s is %s", t.ID, t.Status)
	}
	return t, tasks, err
}

func asPlanned(p *change.Plan, id string) (Task, []Task, error) {
	tasks, err := All(p.After.Snapshot, p.Now)
	if err != nil {
		return Task{}, nil, err
	}
	t, err := find(tasks, id)
	return t, tasks, err
}

// set changes a task's fields, and returns it as it then stands. The entry goes under the task's project.
func (t Task) set(p *change.Plan, fields ...note.Pair) (Task, error) {
	if err := opsnote.SetFields(p, t.Path, fields...); err != nil {
		return Task{}, err
	}
	p.Project = cmp.Or(t.Project, p.Project)
	changed, _, err := asPlanned(p, t.ID)
	return changed, err
}
