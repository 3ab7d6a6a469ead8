// Package schedule knows which of the daily jobs are due, remembers how they
// went, and sets up the user's scheduler to call nexus tick.
package schedule

import (
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/local"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/schema"
)

// Job is something that runs each day.
type Job string

// The jobs. Tick stands for both, when the vault cannot be opened to see which is due.
const (
	Brief    Job = "brief"
	Closeout Job = "closeout"
	Tick     Job = "tick"
)

// Run is one job on one working day.
type Run struct {
	Job Job       `json:"job"`
	Day time.Time `json:"day"`
}

// Trouble is a run that failed or, with no Error, was missed.
type Trouble struct {
	Run
	Error string `json:"error,omitempty"`
	// Russian is the error for a briefing in that language, which the failed run may not have been able to read.
	Russian string `json:"error_ru,omitempty"`
	// Told is the day of the briefing that reported it.
	Told time.Time `json:"told,omitzero"`
}

// Runs is what this clone remembers of its scheduled jobs.
type Runs struct {
	// First is the day of the first tick, and Tick the time of the last.
	First time.Time `json:"first,omitzero"`
	Tick  time.Time `json:"tick,omitzero"`
	// Done is the last day on which each job ran, and Checked the last day that was looked at for missed runs.
	Done     map[Job]time.Time `json:"done"`
	Checked  time.Time         `json:"checked,omitzero"`
	Troubles []Trouble         `json:"troubles"`
}

// State is where Runs are kept.
const State = local.File[Runs]("runs")

// catchUp is how many days back a missed run is still looked at.
const catchUp = 31

// pending lists the runs whose time has come and that have not been done, in the order of their times.
func (r *Runs) pending(rules *schema.Schema, now time.Time) (runs []Run) {
	today := rules.Day(now)
	times := map[Job]time.Duration{Brief: rules.Brief, Closeout: rules.Closeout}
	for day := today.AddDate(0, 0, -catchUp); !day.After(today) && !r.First.IsZero(); day = day.AddDate(0, 0, 1) {
		for _, job := range []Job{Brief, Closeout} {
			// A day in the future is left by a clock that was wrong, and holds nothing up.
			done := r.Done[job]
			if times[job] >= 0 && (!day.Before(r.First) || day.Equal(today)) && (day.After(done) || day.Equal(today) && done.After(today.AddDate(0, 0, 1))) &&
				!rules.At(day, times[job]).After(now) {
				runs = append(runs, Run{job, day})
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return rules.At(a.Day, times[a.Job]).Compare(rules.At(b.Day, times[b.Job])) })
	return runs
}

// Due notes a tick, and returns what it should run. A past day's briefing is of no use any more.
func (r *Runs) Due(rules *schema.Schema, now time.Time) []Run {
	today := rules.Day(now)
	if now.Sub(r.Tick).Abs() > 5*time.Minute { // so that frequent ticks write nothing
		r.Tick = now
	}
	if r.First.IsZero() || r.First.After(today) {
		r.First = today
	}
	return slices.DeleteFunc(r.pending(rules, now), func(run Run) bool { return run.Job == Brief && run.Day.Before(today) })
}

// NoteMissed records the runs of earlier days that never happened, unless their note was written by hand.
func (r *Runs) NoteMissed(rules *schema.Schema, now time.Time, written func(Run) bool) {
	today := rules.Day(now)
	for _, run := range r.pending(rules, now) {
		if run.Day.Before(today) && run.Day.After(r.Checked) && !written(run) && !slices.ContainsFunc(r.Troubles, func(t Trouble) bool { return t.is(run) }) {
			r.Troubles = append(r.Troubles, Trouble{Run: run})
		}
	}
	r.Checked = today.AddDate(0, 0, -1)
}

func (t Trouble) is(run Run) bool { return t.Job == run.Job && t.Day.Equal(run.Day) }

// Finish records how a run went. One that failed is due again at the next tick.
func (r *Runs) Finish(run Run, err error) {
	if err == nil {
		if r.Done == nil {
			r.Done = map[Job]time.Time{}
		}
		r.Done[run.Job] = run.Day
	} else if !slices.ContainsFunc(r.Troubles, func(t Trouble) bool { return t.is(run) && t.Error != "" }) {
		russian := fault.From(err).In(message.Voice{Language: lang.Russian})
		r.Troubles = append(r.Troubles, Trouble{Run: run, Error: err.Error(), Russian: russian})
	}
}

// Untold returns the troubles that the briefing of a day reports.
func (r *Runs) Untold(day time.Time) []Trouble {
	return slices.DeleteFunc(slices.Clone(r.Troubles), func(t Trouble) bool { return t.Day.After(day) || !t.Told.IsZero() && !t.Told.Equal(day) })
}

// Tell marks troubles as reported by the briefing of a day, and forgets old ones.
func (r *Runs) Tell(told []Trouble, day time.Time) {
	for i, t := range r.Troubles {
		if slices.ContainsFunc(told, func(other Trouble) bool { return t.is(other.Run) && t.Error == other.Error }) {
			r.Troubles[i].Told = day
		}
	}
	r.Troubles = slices.DeleteFunc(r.Troubles, func(t Trouble) bool { return !t.Told.IsZero() && t.Told.Before(day.AddDate(0, 0, -catchUp)) })
}
