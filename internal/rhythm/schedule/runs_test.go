package schedule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/text/lang"
	"nexus/schema"
)

func march(day int) time.Time { return time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC) }

func at(day, hour, minute int) time.Time {
	return time.Date(2026, 3, day, hour, minute, 0, 0, time.UTC)
}

func rulesWith(settings string) *schema.Schema {
	return testvault.Must(schema.Parse([]byte("```yaml nexus\nformat: 1\ntimezone: UTC\n" + settings + "\n```\n")))
}

// doneThrough returns the runs of a clone that has ticked since 1 March.
func doneThrough(brief, closeout int) schedule.Runs {
	done := map[schedule.Job]time.Time{schedule.Brief: march(brief), schedule.Closeout: march(closeout)}
	return schedule.Runs{First: march(1), Done: done}
}

func describe(runs ...schedule.Run) string {
	var names []string
	for _, run := range runs {
		names = append(names, fmt.Sprint(run.Job, " ", run.Day.Day()))
	}
	return strings.Join(names, ", ")
}

func describeTroubles(troubles []schedule.Trouble) string {
	var runs []schedule.Run
	for _, t := range troubles {
		runs = append(runs, t.Run)
	}
	return describe(runs...)
}

func TestWhatIsDue(t *testing.T) {
	for _, c := range []struct {
		name, settings string
		runs           schedule.Runs
		now            time.Time
		want           string
	}{
		{"nothing before its time", "", doneThrough(1, 1), at(2, 5, 29), ""},
		{"the briefing at its time", "", doneThrough(1, 1), at(2, 5, 30), "brief 2"},
		{"once", "", doneThrough(2, 1), at(2, 21, 59), ""},
		{"the closeout at its time", "", doneThrough(2, 1), at(2, 22, 0), "closeout 2"},
		{"the small hours belong to yesterday", "", doneThrough(1, 1), at(3, 3, 0), "brief 2, closeout 2"},
		{"past closeouts, and no past briefing", "", doneThrough(1, 1), at(4, 9, 0), "closeout 2, closeout 3, brief 4"},
		{"a first tick owes no earlier day", "", schedule.Runs{}, at(9, 9, 0), "brief 9"},
		{"a job that is off", "schedule: {brief: off}", doneThrough(1, 1), at(2, 23, 0), "closeout 2"},
		{"a closeout after midnight", `schedule: {closeout: "01:00"}`, doneThrough(2, 1), at(2, 23, 0), ""},
		{"is that of the day before", `schedule: {closeout: "01:00"}`, doneThrough(2, 1), at(3, 1, 0), "closeout 2"},
		{"a clock that was far ahead holds nothing up", "", doneThrough(20, 20), at(2, 9, 0), "brief 2"},
		{"a day ahead is only another zone", "", doneThrough(3, 3), at(2, 9, 0), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Equal(t, "due", describe(c.runs.Due(rulesWith(c.settings), c.now)...), c.want)
		})
	}
	t.Run("a month back at most", func(t *testing.T) {
		runs := doneThrough(1, 1)
		expect.Equal(t, "closeouts and a briefing", len(runs.Due(rulesWith(""), at(100, 9, 0))), 31+1)
	})
}

func TestWhatWasMissed(t *testing.T) {
	for _, c := range []struct {
		name    string
		runs    schedule.Runs
		written string
		want    string
	}{
		{"the runs of earlier days", doneThrough(1, 2), "", "brief 2, brief 3, closeout 3"},
		{"not a note written by hand", doneThrough(1, 2), "brief 3", "brief 2, closeout 3"},
		{"nothing where there is no schedule", schedule.Runs{}, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			for range 2 {
				hasNote := func(run schedule.Run) bool { return describe(run) == c.written }
				c.runs.NoteMissed(rulesWith(""), at(4, 9, 0), hasNote)
				expect.Equal(t, "missed", describeTroubles(c.runs.Troubles), c.want)
			}
		})
	}
}

func TestAFailureIsToldByOneBriefing(t *testing.T) {
	runs := doneThrough(2, 1)
	run := schedule.Run{Job: schedule.Closeout, Day: march(2)}
	runs.Finish(run, errors.New("the disk is full"))
	runs.Finish(run, errors.New("it is still full"))
	expect.Equal(t, "due again", describe(runs.Due(rulesWith(""), at(2, 23, 0))...), "closeout 2")
	expect.Equal(t, "the error kept", runs.Troubles[0].Error, "the disk is full")
	runs.Finish(run, nil)
	expect.Equal(t, "due after a success", describe(runs.Due(rulesWith(""), at(2, 23, 0))...), "")

	runs.Tell(runs.Untold(march(3)), march(3))
	for day, want := range map[int]string{1: "", 3: "closeout 2", 4: ""} {
		expect.Equal(t, fmt.Sprint("told on day ", day), describeTroubles(runs.Untold(march(day))), want)
	}
	runs.Tell(nil, march(40))
	expect.Equal(t, "kept after a month", describeTroubles(runs.Troubles), "")
}

func TestAnErrorIsGivenInTheVaultsLanguage(t *testing.T) {
	both := schedule.Trouble{Error: "100% full", Russian: "заполнен"}
	expect.Equal(t, "English", both.ErrorIn(lang.English), "100% full")
	expect.Equal(t, "Russian", both.ErrorIn(lang.Russian), "заполнен")
	expect.Equal(t, "with no Russian", schedule.Trouble{Error: "full"}.ErrorIn(lang.Russian), "full")
}
