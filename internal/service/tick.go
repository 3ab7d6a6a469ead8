package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/vault"
)

// Ticked is what a tick ran, and the notes that came of it.
type Ticked struct {
	Ran   []string  `json:"ran"`
	Notes []DayNote `json:"notes"`
}

// written tells whether a run's note is there.
func written(v *vault.Vault) func(schedule.Run) bool {
	folders := map[string]string{schedule.Brief: v.Schema.Layout.Briefings, schedule.Closeout: v.Schema.Layout.Journal}
	return func(run schedule.Run) bool {
		return disk.Exists(store.Store{Root: v.Root}.Path(agenda.NotePath(folders[run.Job], run.Day)))
	}
}

// Tick runs the daily jobs that are due. Of several ticks at once, one does the work.
func (s *Service) Tick(dryRun bool) (Ticked, error) {
	ticked := Ticked{Ran: []string{}, Notes: []DayNote{}}
	if err := s.store().Prepare(); err != nil {
		return ticked, err
	}
	unlock, err := disk.Lock(context.TODO(), s.store().State("tick.lock"), 0)
	if errors.Is(err, disk.ErrLocked) {
		return ticked, nil
	} else if err != nil {
		return ticked, err
	}
	defer unlock()
	update := func(edit func(*schedule.Runs)) error {
		if dryRun {
			runs, err := schedule.State.Read(s.Root)
			edit(&runs)
			return err
		}
		return schedule.State.Update(s.Root, func(r *schedule.Runs) error { edit(r); return nil })
	}
	v, err := s.Open()
	if err != nil {
		year, month, day := s.Now().Date()
		run := schedule.Run{Job: "tick", Day: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
		return ticked, cmp.Or(err, update(func(r *schedule.Runs) { r.Finish(run, err) }))
	}
	var due []schedule.Run
	if err := update(func(r *schedule.Runs) {
		due = r.Due(v.Schema, s.Now())
		r.NoteMissed(v.Schema, s.Now(), written(v))
	}); err != nil {
		return ticked, err
	}
	if len(due) > 0 && !dryRun && s.isBusyWithGit() { // the next tick catches up
		return ticked, nil
	}
	failed := map[string]error{}
	for _, run := range due {
		if failed[run.Job] != nil { // or a later success would hide the day that failed
			continue
		}
		n, ran, err := s.run(v, run, dryRun)
		if failed[run.Job] = cmp.Or(err, update(func(r *schedule.Runs) { r.Finish(run, err) })); ran && err == nil {
			ticked.Ran, ticked.Notes = append(ticked.Ran, run.Job), append(ticked.Notes, n)
		}
	}
	for job, err := range failed {
		if err != nil {
			return ticked, fault.Within(err, "%s", job)
		}
	}
	return ticked, nil
}

// isBusyWithGit reports whether a person is merging, rebasing or looking at an old commit.
func (s *Service) isBusyWithGit() bool {
	tx, err := s.store().Begin(context.TODO())
	if err != nil {
		return false
	}
	defer tx.Close()
	return fault.Is(tx.Ready(), fault.Busy)
}

// run does one job. It skips the closeout of an idle day that is long gone.
func (s *Service) run(v *vault.Vault, run schedule.Run, dryRun bool) (n DayNote, ran bool, err error) {
	date, rules := run.Day.Format(time.DateOnly), v.Schema
	if run.Job == schedule.Brief {
		n, err = s.Brief(date, Options{DryRun: dryRun})
		return n, true, err
	}
	if agenda.Days(run.Day, rules.Day(s.Now())) > 1 {
		from, to := rules.Start(run.Day), rules.Start(run.Day.AddDate(0, 0, 1))
		history, err := v.History(from)
		if err != nil || !slices.ContainsFunc(activity.Between(history, from, to), func(e *vault.Entry) bool { return activity.IsWork(v, e) }) {
			return n, false, err
		}
	}
	n, err = s.Closeout(Closeout{Date: date}, Options{DryRun: dryRun})
	return n, true, err
}

// Schedule returns the setup that has a scheduler call program on this vault.
// With "install" or "remove" it also carries that out.
func (s *Service) Schedule(action, scheduler, program string) (schedule.Setup, error) {
	setup, err := schedule.For(scheduler, program, s.Root)
	switch {
	case err != nil:
	case action == "install" && !filepath.IsAbs(program):
		err = fault.New(fault.Usage, "this program was built by go run, and will be gone").WithHint("Install it first: go install ./cmd/nexus")
	case action == "install":
		err = s.install(&setup)
	case action == "remove":
		if err = setup.Remove(); err == nil {
			err = schedule.State.Update(s.Root, func(r *schedule.Runs) error { r.First = time.Time{}; return nil })
		}
	}
	return setup, err
}

func (s *Service) install(setup *schedule.Setup) error {
	if err := cmp.Or(s.store().Prepare(), setup.Install()); err != nil {
		return err
	}
	if caveat := setup.Caveat(); caveat != "" {
		setup.Warnings = append(setup.Warnings, fault.Warning("schedule", "", "%s", caveat))
	}
	// From here on, a run that does not come is missed.
	return schedule.State.Update(s.Root, func(r *schedule.Runs) error {
		v, err := s.Open()
		if err == nil && r.First.IsZero() {
			r.First = v.Schema.Day(s.Now())
		}
		return err
	})
}
