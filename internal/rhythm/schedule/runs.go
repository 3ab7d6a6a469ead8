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

// ErrorIn returns why the run failed, in a language.
func (t Trouble) ErrorIn(l lang.Lang) string {
	if l == lang.Russian && t.Russian != "" {
		return t.Russian
	}
	return t.Error
}

func (t Trouble) isOf(run Run) bool { return t.Job == run.Job && t.Day.Equal(run.Day) }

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

const (
	// catchUpDays is how far back a missed run is still looked at.
	catchUpDays = 31
	// tickPrecision is how closely the time of the last tick is kept, so that frequent ticks write nothing.
	tickPrecision = 5 * time.Minute
)

// at returns the moment of a run, and false if the vault has turned its job off.
func (run Run) at(rules *schema.Schema) (moment time.Time, isOn bool) {
	clock := rules.Closeout
	if run.Job == Brief {
		clock = rules.Brief
	}
	return rules.At(run.Day, clock), clock >= 0
}

// pending lists the runs whose time has come and that have not been done, in the order of their times.
func (r *Runs) pending(rules *schema.Schema, now time.Time) (runs []Run) {
	if r.First.IsZero() {
		return nil
	}
	today := rules.Day(now)
	for back := catchUpDays; back >= 0; back-- {
		for _, job := range []Job{Brief, Closeout} {
			run := Run{job, today.AddDate(0, 0, -back)}
			at, isOn := run.at(rules)
			if isOn && !at.After(now) && r.owes(run, today) {
				runs = append(runs, run)
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b Run) int {
		atA, _ := a.at(rules)
		atB, _ := b.at(rules)
		return atA.Compare(atB)
	})
	return runs
}

// owes reports whether a run is this clone's to do, and not done.
func (r *Runs) owes(run Run, today time.Time) bool {
	done := r.Done[run.Job]
	if run.Day.Before(today) {
		return !run.Day.Before(r.First) && run.Day.After(done)
	}
	// A day in the future is left by a clock that was wrong, and holds nothing up.
	wasClockWrong := done.After(today.AddDate(0, 0, 1))
	return today.After(done) || wasClockWrong
}

// Due notes a tick, and returns what it should run. A past day's briefing is of no use any more.
func (r *Runs) Due(rules *schema.Schema, now time.Time) []Run {
	today := rules.Day(now)
	if now.Sub(r.Tick).Abs() > tickPrecision {
		r.Tick = now
	}
	if r.First.IsZero() || r.First.After(today) {
		r.First = today
	}
	isPastBriefing := func(run Run) bool { return run.Job == Brief && run.Day.Before(today) }
	return slices.DeleteFunc(r.pending(rules, now), isPastBriefing)
}

// NoteMissed records the runs of earlier days that never happened, unless their note was written by hand.
func (r *Runs) NoteMissed(rules *schema.Schema, now time.Time, hasNote func(Run) bool) {
	today := rules.Day(now)
	for _, run := range r.pending(rules, now) {
		isUnchecked := run.Day.Before(today) && run.Day.After(r.Checked)
		if isUnchecked && !hasNote(run) && !r.hasTrouble(run) {
			r.Troubles = append(r.Troubles, Trouble{Run: run})
		}
	}
	r.Checked = today.AddDate(0, 0, -1)
}

func (r *Runs) hasTrouble(run Run) bool {
	return slices.ContainsFunc(r.Troubles, func(t Trouble) bool { return t.isOf(run) })
}

func (r *Runs) hasFailure(run Run) bool {
	return slices.ContainsFunc(r.Troubles, func(t Trouble) bool { return t.isOf(run) && t.Error != "" })
}

// Finish records how a run went. One that failed is due again at the next tick, and only its first error is kept.
func (r *Runs) Finish(run Run, err error) {
	switch {
	case err == nil:
		if r.Done == nil {
			r.Done = map[Job]time.Time{}
		}
		r.Done[run.Job] = run.Day
	case !r.hasFailure(run):
		russian := fault.From(err).In(message.Voice{Language: lang.Russian})
		r.Troubles = append(r.Troubles, Trouble{Run: run, Error: err.Error(), Russian: russian})
	}
}

// Untold returns the troubles that the briefing of a day reports, however often it is written.
func (r *Runs) Untold(day time.Time) (untold []Trouble) {
	for _, t := range r.Troubles {
		isForThisBriefing := t.Told.IsZero() || t.Told.Equal(day)
		if isForThisBriefing && !t.Day.After(day) {
			untold = append(untold, t)
		}
	}
	return untold
}

// Tell marks troubles as reported by the briefing of a day, and forgets old ones.
func (r *Runs) Tell(told []Trouble, day time.Time) {
	for i, t := range r.Troubles {
		isSame := func(other Trouble) bool { return other.isOf(t.Run) && other.Error == t.Error }
		if slices.ContainsFunc(told, isSame) {
			r.Troubles[i].Told = day
		}
	}
	oldest := day.AddDate(0, 0, -catchUpDays)
	wasToldLongAgo := func(t Trouble) bool { return !t.Told.IsZero() && t.Told.Before(oldest) }
	r.Troubles = slices.DeleteFunc(r.Troubles, wasToldLongAgo)
}
