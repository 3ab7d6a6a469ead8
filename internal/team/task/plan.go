package task

import (
	"cmp"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/logfile"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// AddRequest asks for a new task.
type AddRequest struct {
	Title   string `json:"title"`
	Details string `json:"details,omitempty"`
	Project string `json:"project,omitempty"`
	Terms
	change.Options
}

// Unsaved implements change.Request.
func (r AddRequest) Unsaved() change.Text {
	return change.Text{Name: "task.md", Content: r.Title + "\n\n" + r.Details}
}

// Plan plans its note.
func (r AddRequest) Plan(p *change.Plan) (Task, error) {
	title, err := opsnote.Sentence(message.New("the task's title"), r.Title)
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
	return r.planTerms(p, id)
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
	return r.planTerms(p, r.ID)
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
	p.Message = cmp.Or(p.Message, t.Title)
	p.For = t.Holder
	t.warnOfFollowers(p, tasks)
	return t.set(p, cancelled(p)...)
}

func cancelled(p *change.Plan) []note.Pair {
	return []note.Pair{Cancelled.field(), note.PlainField("updated", p.Now.Format(time.RFC3339))}
}

func (t Task) warnOfFollowers(p *change.Plan, tasks []Task) {
	for _, next := range tasks {
		if next.Open() && next.comesAfter(t) {
			mend := message.Verb("task edit").On("id", next.ID).With("after", "")
			p.Warn("task", next.Path,
				"it comes after the cancelled task, so it cannot become ready; change that with %s", mend)
		}
	}
}

// openTask returns a task that can still be changed, and all the tasks.
func openTask(p *change.Plan, id string) (Task, []Task, error) {
	t, tasks, err := asPlanned(p, id)
	if err != nil {
		return Task{}, nil, err
	}
	if !t.Open() {
		return Task{}, nil, fault.New(fault.Conflict, "task %s is %s", t.ID, t.Status)
	}
	return t, tasks, nil
}

// asPlanned returns a task as the plan has it so far, and all the tasks.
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
