package team

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// The statuses of a task. Scheduled and Ready are never stored.
const (
	Triage     = "triage"
	Todo       = "todo"
	Scheduled  = "scheduled"
	Ready      = "ready"
	InProgress = "in-progress"
	Done       = "done"
	Cancelled  = "cancelled"
)

// Statuses lists them as the board does.
var Statuses = []string{InProgress, Ready, Scheduled, Todo, Triage, Done, Cancelled}

// OpenStatuses are those of a task that is still to be done.
var OpenStatuses = Statuses[:5:5]

// Task is work that is handed between agents.
type Task struct {
	ID       string    `json:"id"`
	Path     string    `json:"path"`
	Title    string    `json:"title"`
	Status   string    `json:"status"`
	Assignee string    `json:"assignee"`
	Project  string    `json:"project,omitempty"`
	After    []string  `json:"after"`
	At       time.Time `json:"at,omitzero"`
	// Claim is the lease's token. Only the answer to a claim has it.
	Claim  string    `json:"claim"`
	Holder string    `json:"holder,omitempty"`
	Until  time.Time `json:"lease_until,omitzero"`
	// Lapsed is set when the last claim ran out with no result.
	Lapsed bool `json:"lapsed"`
	// Summary and Pages are the result.
	Summary string   `json:"summary,omitempty"`
	Pages   []string `json:"pages,omitempty"`
	// Details and Inputs, the tasks that it comes after, are given to its claimer.
	Details string `json:"details,omitempty"`
	Inputs  []Task `json:"inputs,omitempty"`

	lease, created, updated string
	claims                  int
	waits                   []string // the tasks before it that are not done
}

// Open reports whether the task is neither done nor cancelled.
func (t Task) Open() bool { return t.Status != Done && t.Status != Cancelled }

// Tasks returns every task as it stands at a moment, oldest first.
func Tasks(snap *vault.Snapshot, now time.Time) ([]Task, error) {
	tasks, files := []Task{}, notesIn(snap, tasksFolder)
	if len(files) == 0 {
		return tasks, nil
	}
	beats, err := heartbeats.Read(snap.Root)
	done := map[string]bool{}
	for _, f := range files {
		t := readTask(snap, f)
		if beat := beats[t.lease]; beat.After(t.Until) && t.Status == InProgress {
			t.Until = beat.In(snap.Schema.Location)
		}
		tasks, done[t.ID] = append(tasks, t), t.Status == Done
	}
	for i := range tasks {
		tasks[i].derive(done, now)
	}
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(a.created, b.created) })
	return tasks, err
}

func readTask(snap *vault.Snapshot, f *vault.File) Task {
	t := Task{ID: idOf(f), Path: f.Path, Title: f.Title(), Status: f.Status(), Assignee: strings.ToLower(f.Text("assignee")),
		Project: f.Text("project"), After: append([]string{}, f.List("after")...), Summary: f.Text("summary"),
		Holder: f.Text("holder"), lease: f.Text("lease"), created: f.Text("created"), updated: f.Text("updated")}
	t.At, _ = ParseTime(f.Text("at"), snap.Schema.Location)
	t.Until, _ = ParseTime(f.Text("lease_until"), snap.Schema.Location)
	t.claims, _ = strconv.Atoi(f.Text("claims"))
	for _, item := range f.List("pages") {
		for _, link := range note.LinksIn(item) {
			if page, _ := snap.Resolve(f.Path, link.Name()); page != nil {
				t.Pages = append(t.Pages, page.Path)
			}
		}
	}
	return t
}

// ParseTime reads a moment as Nexus or Obsidian writes it. Empty text is the zero time.
func ParseTime(text string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, strings.TrimSpace(text), zone); err == nil || text == "" {
			return t, nil
		}
	}
	return time.Time{}, fault.New(fault.Usage, "%q is not a time", text).WithHint("Write it as 2026-03-02, or as 2026-03-02T09:00.")
}

func (t *Task) derive(done map[string]bool, now time.Time) {
	t.waits = slices.DeleteFunc(slices.Clone(t.After), func(id string) bool { return done[id] })
	t.Lapsed = t.Status == InProgress && t.lease != "" && !now.Before(t.Until)
	switch {
	case !t.Open(), t.Status == InProgress && !t.Lapsed:
	case t.Assignee == "" || t.Status == Triage:
		t.Status = Triage
	case t.At.After(now):
		t.Status = Scheduled
	case len(t.waits) > 0:
		t.Status = Todo
	default:
		t.Status = Ready
	}
}

// FindTask returns the task with an id.
func FindTask(tasks []Task, id string) (Task, error) {
	return pick(tasks, "task", id, func(t Task) string { return t.ID })
}

// TaskFields are what add and edit set. Nil leaves a field as it is.
type TaskFields struct {
	For, At *string
	After   *[]string
}

// AddTask plans a new task, and returns its id.
func AddTask(p *change.Plan, title, details string, fields TaskFields) (string, error) {
	title, err := sentence("the task's title", title)
	if err != nil {
		return "", err
	}
	t := Task{ID: logfile.NewID()[:8], Title: title}
	t.Path = newPath(p, tasksFolder, t.ID, title)
	text := note.Compose(strings.TrimSpace("# "+note.Prose(title)+"\n\n"+note.Paragraphs(details))+"\n", note.Given(note.TextField("id", t.ID),
		note.TextField("title", note.Flatten(title)), note.TextField("status", Triage), note.TextField("project", p.Project),
		note.TextField("agent", p.Agent), note.PlainField("created", p.Now.Format(time.RFC3339)))...)
	if err := p.Put(t.Path, text, change.Granted); err != nil {
		return "", err
	}
	return EditTask(p, t.ID, fields)
}

// EditTask plans a change of a task's assignee, time or predecessors.
func EditTask(p *change.Plan, id string, fields TaskFields) (string, error) {
	t, tasks, err := openTask(p, id)
	if err != nil {
		return "", err
	}
	var set []note.Pair
	if fields.For != nil {
		if p.For, err = Addressee(p.Before.Team, *fields.For); err != nil {
			return "", err
		} else if t.Status == InProgress {
			return "", t.claimed()
		}
		set = append(set, note.TextField("assignee", p.For), note.TextField("status", map[bool]string{true: Triage, false: Todo}[p.For == ""]))
	}
	if fields.At != nil {
		at, err := ParseTime(*fields.At, p.Now.Location())
		if err != nil {
			return "", err
		}
		set = append(set, note.PlainField("at", map[bool]string{false: at.Format(time.RFC3339)}[at.IsZero()]))
	}
	if fields.After != nil {
		var after []string
		for _, id := range *fields.After {
			before, err := FindTask(tasks, id)
			if err != nil {
				return "", err
			} else if !slices.Contains(after, before.ID) {
				after = append(after, before.ID)
			}
		}
		set = append(set, note.ListField("after", after...))
	}
	p.Message = cmp.Or(p.Message, t.Title)
	return t.ID, setFields(p, t.Path, set...)
}

// CancelTask plans the end of a task that is no longer wanted.
func CancelTask(p *change.Plan, id string) (string, error) {
	t, tasks, err := openTask(p, id)
	if err != nil {
		return "", err
	}
	for _, next := range tasks {
		if next.Open() && slices.Contains(next.After, t.ID) {
			p.Warn("task", next.Path, "it comes after the cancelled task, so it cannot become ready; change that with nexus task edit %s --after", next.ID)
		}
	}
	p.Message, p.For = cmp.Or(p.Message, t.Title), t.Holder
	return t.ID, setFields(p, t.Path, note.TextField("status", Cancelled), note.PlainField("updated", p.Now.Format(time.RFC3339)))
}

func openTask(p *change.Plan, id string) (Task, []Task, error) {
	tasks, err := Tasks(p.After.Snapshot, p.Now)
	if err != nil {
		return Task{}, nil, err
	}
	t, err := FindTask(tasks, id)
	if err == nil && !t.Open() {
		err = fault.New(fault.Conflict, "task %s is %s", t.ID, t.Status)
	}
	return t, tasks, err
}

func touchesTasks(p *change.Plan) bool {
	return slices.ContainsFunc(p.Steps(), func(s *change.Step) bool { return filename.Under(s.Path, folder(p.Before, tasksFolder)) })
}

// GuardTasks refuses a plan that leaves a task waiting for itself.
func GuardTasks(p *change.Plan) error {
	if !touchesTasks(p) {
		return nil
	}
	after := map[string][]string{}
	for _, f := range notesIn(p.After.Snapshot, tasksFolder) {
		after[idOf(f)] = f.List("after")
	}
	for _, s := range p.Steps() {
		f, old := p.After.File(s.Path), p.Before.File(s.Path)
		if f == nil || !filename.Under(f.Path, folder(p.Before, tasksFolder)) || old != nil && slices.Equal(old.List("after"), f.List("after")) {
			continue
		}
		if cycle := pathTo(after, idOf(f), idOf(f), map[string]bool{}); cycle != nil {
			return fault.New(fault.Invalid, "the tasks would wait for each other in a cycle: %s after %s", idOf(f), strings.Join(cycle, " after "))
		}
	}
	return nil
}

func pathTo(after map[string][]string, from, to string, seen map[string]bool) []string {
	for _, next := range after[from] {
		if next == to {
			return []string{to}
		} else if !seen[next] {
			seen[next] = true
			if rest := pathTo(after, next, to, seen); rest != nil {
				return append([]string{next}, rest...)
			}
		}
	}
	return nil
}
