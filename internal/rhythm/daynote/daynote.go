// Package daynote writes a day's notes into the vault, when asked and when they are due: the briefing and the closeout.
package daynote

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/record"
	"nexus/internal/model/sparename"
	"nexus/internal/storage/action"
	"nexus/internal/team/task"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/outside"
	"nexus/schema"
)

// Note is a briefing or a closeout that was written.
type Note struct {
	change.Result
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Request names the day to write of.
type Request struct {
	// Date is the current working day where it is empty.
	Date string `json:"date,omitempty"`
	// Plain gives the note's text as a messenger needs it. The note itself is as ever.
	Plain bool `json:"plain,omitempty"`
	change.Options
}

func (r Request) worded(markdown string) string {
	if r.Plain {
		return note.ForChat([]byte(markdown))
	}
	return markdown
}

func (r Request) day(rules *schema.Schema, now time.Time) (time.Time, error) {
	today := rules.Day(now)
	if strings.TrimSpace(r.Date) == "" {
		return today, nil
	}
	span, err := moment.Parse(r.Date, today, moment.Ago)
	return moment.DateOf(span.Start), err
}

// planner plans a day's note, and returns its path.
type planner func(*change.Plan, briefing.Day) (string, error)

// write records outside edits, and then makes the entry for a day's note, the task board and the dashboard.
func (r Request) write(ctx context.Context, w change.Writer, a action.Action, plan planner) (n Note, err error) {
	t, err := w.Begin(ctx, r.Options)
	if err != nil {
		return Note{}, err
	}
	defer t.End()
	var warnings []fault.Finding
	if !r.DryRun {
		warnings = recordOutsideEdits(ctx, t)
	}
	n.Result, err = t.Make(ctx, change.ByNexus(a, r.Message), func(p *change.Plan) (err error) {
		n.Path, n.Content, err = r.planNotes(p, plan)
		return err
	})
	n.Content = r.worded(n.Content)
	n.Warnings = fault.Union(n.Warnings, warnings)
	return n, err
}

// recordOutsideEdits only warns of a failure, since the note is then wanted all the more.
func recordOutsideEdits(ctx context.Context, t *change.Turn) []fault.Finding {
	synced := outside.NewSyncResult()
	if err := (outside.SyncRequest{}).SyncIn(ctx, t, &synced); err != nil {
		return append(synced.Warnings, fault.Warning("sync", "", "outside edits are not recorded: %v", err))
	}
	return synced.Warnings
}

// planNotes plans the day's note, the task board and the dashboard, and returns the first.
func (r Request) planNotes(p *change.Plan, plan planner) (file, content string, err error) {
	d, err := r.gatherDay(p)
	if err != nil {
		return "", "", err
	}
	dashboard := make(chan string, 1)
	go func() { dashboard <- briefing.Dashboard(d.Snapshot) }()
	file, err = plan(p, d)
	if err != nil {
		return file, "", err
	}
	data, err := p.Read(file)
	if err != nil {
		return file, "", err
	}
	p.Message = cmp.Or(p.Message, file)
	if err := drawLists(p); err != nil {
		return file, "", err
	}
	return file, string(data), drawDashboard(p, <-dashboard)
}

func (r Request) gatherDay(p *change.Plan) (briefing.Day, error) {
	date, err := r.day(p.Before.Schema, p.Now)
	if err != nil {
		return briefing.Day{}, err
	}
	history, err := p.Before.Log()
	if err != nil {
		return briefing.Day{}, err
	}
	return briefing.Day{Snapshot: p.Before.Ignoring(p.Unpublished()), History: history, Date: date, Now: p.Now}, nil
}

func languageOf(p *change.Plan) lang.Lang { return lang.Lang(p.Before.Schema.Language) }

func dashboardPath(p *change.Plan) string {
	return sparename.ToWrite(p.After.Snapshot, path.Join(p.Before.Schema.Layout.Mocs, "dashboard.md"))
}

func drawDashboard(p *change.Plan, text string) error {
	return p.SetRegion(dashboardPath(p), languageOf(p).Say("Dashboard", "Обзор"), text)
}

// Redraw plans the lists anew after a merge, and the dashboard if both clones had changed it.
func Redraw(p *change.Plan, both []string) error {
	if slices.Contains(both, dashboardPath(p)) {
		if err := drawDashboard(p, briefing.Dashboard(p.Before.Ignoring(p.Unpublished()))); err != nil {
			return err
		}
	}
	return drawLists(p)
}

// drawLists plans the notes that time and other clones outdate: the task board, and what stands in each project.
func drawLists(p *change.Plan) error {
	if err := task.DrawBoard(p); err != nil {
		return err
	}
	return record.DrawOverviews(p)
}

// Retell writes a file anew if it is a briefing or a closeout, and otherwise does nothing.
func Retell(ctx context.Context, w change.Writer, file string) (change.Result, error) {
	r := Request{Date: sparename.UsualStem(file)}
	if !isDate(r.Date) {
		return change.Result{}, nil
	}
	v, err := w.Open(ctx)
	if err != nil {
		return change.Result{}, err
	}
	var n Note
	switch {
	case filename.Under(file, v.Schema.Layout.Briefings):
		n, err = r.Brief(ctx, w)
	case filename.Under(file, v.Schema.Layout.Journal):
		n, err = CloseoutRequest{Request: r}.Closeout(ctx, w, "")
	}
	return n.Result, err
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}
