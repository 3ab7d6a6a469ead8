package daynote

import (
	"cmp"
	"context"
	"errors"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/sparename"
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/moment"
	"nexus/vault"
)

// TickRequest asks for the notes that are due.
type TickRequest struct{ DryRun, Plain bool }

// TickResult is what a tick ran, and the notes that came of it.
type TickResult struct {
	Ran   []schedule.Job `json:"ran"`
	Notes []Note         `json:"notes"`
}

type tick struct {
	TickRequest
	change.Writer
	result TickResult
}

// Tick runs the daily jobs that are due. Of several ticks at once, one does the work.
func (r TickRequest) Tick(ctx context.Context, w change.Writer) (TickResult, error) {
	t := tick{TickRequest: r, Writer: w, result: TickResult{Ran: []schedule.Job{}, Notes: []Note{}}}
	if err := w.Store().Prepare(); err != nil {
		return t.result, err
	}
	unlock, err := disk.Lock(ctx, w.Store().StatePath("tick.lock"), 0)
	if errors.Is(err, disk.ErrLocked) {
		return t.result, nil
	}
	if err != nil {
		return t.result, err
	}
	defer unlock()
	err = t.runDue(ctx)
	return t.result, err
}

func (t *tick) runDue(ctx context.Context) error {
	v, err := t.Open(ctx)
	if err != nil {
		return t.finish(ctx, schedule.Run{Job: schedule.Tick, Day: moment.DateOf(t.Now())}, err)
	}
	var due []schedule.Run
	err = t.update(func(runs *schedule.Runs) {
		due = runs.Due(v.Schema, t.Now())
		noteMissed(runs, v, t.Now())
	})
	if err != nil || len(due) == 0 {
		return err
	}
	if !t.DryRun && t.isBusyWithGit(ctx) { // the next tick catches up
		return nil
	}
	return t.runAll(ctx, v, due)
}

// runAll returns the first failure. A job that fails does not hold up the other.
func (t *tick) runAll(ctx context.Context, v *vault.Vault, due []schedule.Run) error {
	failed := map[schedule.Job]error{}
	for _, run := range due {
		if failed[run.Job] != nil { // a later success would hide the day that failed
			continue
		}
		err := t.run(ctx, v, run)
		failed[run.Job] = t.finish(ctx, run, err)
	}
	for _, run := range due {
		if err := failed[run.Job]; err != nil {
			return fault.Within(err, "%s", run.Job)
		}
	}
	return nil
}

// finish remembers how a run went, and returns its error. One that was cancelled is simply due again.
func (t *tick) finish(ctx context.Context, run schedule.Run, runErr error) error {
	if runErr != nil && ctx.Err() != nil {
		return runErr
	}
	saveErr := t.update(func(runs *schedule.Runs) { runs.Finish(run, runErr) })
	return cmp.Or(runErr, saveErr)
}

// update changes what is remembered of the runs. A dry run changes a copy.
func (t *tick) update(edit func(*schedule.Runs)) error {
	if t.DryRun {
		runs, err := schedule.State.Read(t.Root)
		edit(&runs)
		return err
	}
	return schedule.State.Update(t.Root, func(runs *schedule.Runs) error {
		edit(runs)
		return nil
	})
}

// isBusyWithGit reports whether a person is merging, rebasing or looking at an old commit.
func (t *tick) isBusyWithGit(ctx context.Context) bool {
	tx, err := t.Store().Begin(ctx)
	if err != nil {
		return false
	}
	defer tx.Close()
	return fault.Is(tx.CheckReady(), fault.Busy)
}

// run does one job. It skips the closeout of an idle day that is long gone.
func (t *tick) run(ctx context.Context, v *vault.Vault, run schedule.Run) error {
	isLongGone := agenda.Days(run.Day, v.Schema.Day(t.Now())) > 1
	if run.Job == schedule.Closeout && isLongGone {
		wasIdle, err := activity.WasIdle(v, run.Day)
		if err != nil || wasIdle {
			return err
		}
	}
	n, err := t.writeNote(ctx, run)
	if err != nil {
		return err
	}
	t.result.Ran = append(t.result.Ran, run.Job)
	t.result.Notes = append(t.result.Notes, n)
	return nil
}

func (t *tick) writeNote(ctx context.Context, run schedule.Run) (Note, error) {
	r := Request{Date: run.Day.Format(time.DateOnly), Plain: t.Plain, Options: change.Options{DryRun: t.DryRun}}
	if run.Job == schedule.Brief {
		return r.Brief(ctx, t.Writer)
	}
	return CloseoutRequest{Request: r}.Closeout(ctx, t.Writer, "")
}

// noteMissed records the runs that never happened, and whose note is not there.
func noteMissed(runs *schedule.Runs, v *vault.Vault, now time.Time) {
	runs.NoteMissed(v.Schema, now, func(run schedule.Run) bool { return hasNote(v, run) })
}

func hasNote(v *vault.Vault, run schedule.Run) bool {
	folder := v.Schema.Layout.Journal
	if run.Job == schedule.Brief {
		folder = v.Schema.Layout.Briefings
	}
	files := store.Store{Root: v.Root}
	usual := agenda.UsualPath(folder, run.Day)
	return disk.Exists(files.Path(usual)) || disk.Exists(files.Path(sparename.Of(usual)))
}
