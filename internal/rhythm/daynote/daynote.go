// Package daynote writes a day's notes into the vault, when asked and when they are due: the briefing and the closeout.
package daynote

import (
	"cmp"
	"context"
	"path"
	"slices"
	"time"

	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/team/task"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/moment"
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
	change.Options
}

func (r Request) day(rules *schema.Schema, now time.Time) (time.Time, error) {
	today := rules.Day(now)
	if r.Date == "" {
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
	synced := outside.NewSyncResult()
	if !r.DryRun {
		if err := (outside.SyncRequest{}).SyncIn(ctx, t, &synced); err != nil { // the note is wanted all the more
			synced.Warnings = append(synced.Warnings, fault.Warning("sync", "", "outside edits are not recorded: %v", err))
		}
	}
	n.Result, err = t.Make(ctx, change.ByNexus(a, r.Message), func(p *change.Plan) (err error) {
		d := briefing.Day{Snapshot: p.Before.Ignoring(p.Unpublished()), Now: p.Now}
		if d.Date, err = r.day(p.Before.Schema, p.Now); err != nil {
			return err
		}
		if d.History, err = p.Before.Log(); err != nil {
			return err
		}
		dashboard := make(chan string, 1)
		go func() { dashboard <- briefing.Dashboard(d.Snapshot) }()
		if n.Path, err = plan(p, d); err != nil {
			return err
		}
		data, err := p.Read(n.Path)
		n.Content = string(data)
		p.Message = cmp.Or(p.Message, n.Path)
		return cmp.Or(err, task.DrawBoard(p), drawDashboard(p, <-dashboard))
	})
	n.Warnings = fault.Union(n.Warnings, synced.Warnings)
	return n, err
}

func dashboardPath(p *change.Plan) string {
	return path.Join(p.Before.Schema.Layout.Mocs, "dashboard.md")
}

func drawDashboard(p *change.Plan, text string) error {
	return p.SetRegion(dashboardPath(p), lang.Lang(p.Before.Schema.Language).Say("Dashboard", "Обзор"), text)
}

// Redraw plans the task board anew after a merge, and the dashboard if both clones had changed it.
func Redraw(p *change.Plan, both []string) error {
	if slices.Contains(both, dashboardPath(p)) {
		if err := drawDashboard(p, briefing.Dashboard(p.Before.Ignoring(p.Unpublished()))); err != nil {
			return err
		}
	}
	return task.DrawBoard(p)
}

// Retell writes a file anew if it is a briefing or a closeout, and otherwise does nothing.
func Retell(ctx context.Context, w change.Writer, file string) (change.Result, error) {
	r := Request{Date: filename.Stem(file)}
	if _, notDay := time.Parse(time.DateOnly, r.Date); notDay != nil {
		return change.Result{}, nil //nolint:nilerr // the file is no day's
	}
	v, err := w.Open(ctx)
	var n Note
	switch {
	case err != nil:
	case filename.Under(file, v.Schema.Layout.Briefings):
		n, err = r.Brief(ctx, w)
	case filename.Under(file, v.Schema.Layout.Journal):
		n, err = CloseoutRequest{Request: r}.Closeout(ctx, w, "")
	}
	return n.Result, err
}
