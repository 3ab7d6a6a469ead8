package moment_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"nexus/internal/fault"
	"nexus/internal/text/moment"
)

func TestDatesAsPeopleWriteThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-03-02": {
			"2026-03-02", "2026/03/02", "2026-3-2", "02.03.2026", "2.3.2026", "20260302", " [[2026-03-02]] ",
			"2026-03-02T23:30", "2026-03-02 23:30:00", "2026-03-02T23:30:00-08:00", "02.03.2026, 9.30",
			"March 2, 2026", "2 Mar 2026", "Monday, March 2, 2026", "2 марта 2026 г.", "2 марта 2026 года",
		},
		"2026-03-13": {"13/03/2026", "03/13/2026", "13-03-2026"},
		"2026-03-03": {"03/03/2026"},
		"2028-02-29": {"29.02.2028"},
	} {
		for _, text := range texts {
			day, err := moment.Date(text)
			if got := day.Format(time.RFC3339); err != nil || got != want+"T00:00:00Z" {
				t.Errorf("%q is %s, %v, want midnight UTC of %s", text, got, err, want)
			}
		}
	}
}

func TestADateIsNeverGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"03/02/2026": "it may be 2026-02-03 or 2026-03-02",
		"02.03.26":   "without a four-digit year",
		"2026-02-30": "not a day of the calendar",
		"03.13.2026": "not a day of the calendar", // with dots the day comes first
		"soon":       "not a date",
		"":           "not a date",
	} {
		_, err := moment.Date(text)
		if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an invalid date with %q", text, err, want)
			continue
		}
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%q gives %v, want the text quoted", text, err)
		}
	}
}

// berlin puts its clocks forward on 29 March 2026.
func berlin(t *testing.T) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func startAndLength(span moment.Span) string {
	return span.Start.Format(time.RFC3339) + " for " + span.End.Sub(span.Start).String()
}

func TestAFixedTimeIsInTheGivenZoneUnlessItNamesOne(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-02":                "2026-03-02T00:00:00+01:00 for 24h0m0s",
		"2 МАРТА 2026":              "2026-03-02T00:00:00+01:00 for 24h0m0s",
		"2026-03-29":                "2026-03-29T00:00:00+01:00 for 23h0m0s",
		"2026-03-02T09:30":          "2026-03-02T09:30:00+01:00 for 1s",
		" 2026-07-02 09:30 ":        "2026-07-02T09:30:00+02:00 for 1s",
		"2026-03-02 09:30:15":       "2026-03-02T09:30:15+01:00 for 1s",
		"2026-03-02T09:30:00-08:00": "2026-03-02T09:30:00-08:00 for 1s",
		"":                          startAndLength(moment.Span{}),
	} {
		span, err := moment.Fixed(text, berlin(t))
		if got := startAndLength(span); err != nil || got != want {
			t.Errorf("%q is %s, %v, want %s", text, got, err, want)
		}
	}
}

func TestFixedTakesNothingThatDependsOnNow(t *testing.T) {
	for _, text := range []string{"today", "3d"} {
		if span, err := moment.Fixed(text, time.UTC); !fault.Is(err, fault.Invalid) {
			t.Errorf("%q is %v, %v, want it invalid", text, span, err)
		}
	}
}

func TestDaysAndDistancesCountFromNowOnItsOwnClock(t *testing.T) {
	now := time.Date(2026, 3, 28, 0, 30, 0, 0, berlin(t)) // in UTC it is still the 27th
	for _, c := range []struct {
		text   string
		toward moment.Direction
		want   string
	}{
		{" Today ", moment.Ago, "2026-03-28T00:00:00+01:00 for 24h0m0s"},
		{"yesterday", moment.Ahead, "2026-03-27T00:00:00+01:00 for 24h0m0s"},
		{"tomorrow", moment.Ago, "2026-03-29T00:00:00+01:00 for 23h0m0s"},
		{"3d", moment.Ago, "2026-03-25T00:00:00+01:00 for 24h0m0s"},
		{"3 D", moment.Ahead, "2026-03-31T00:00:00+02:00 for 24h0m0s"},
		{"2w", moment.Ago, "2026-03-14T00:00:00+01:00 for 24h0m0s"},
		{"12h", moment.Ago, "2026-03-27T12:30:00+01:00 for 0s"},
		{"48h", moment.Ahead, "2026-03-30T01:30:00+02:00 for 0s"},
		{"2026-03-02", moment.Ahead, "2026-03-02T00:00:00+01:00 for 24h0m0s"},
		{"", moment.Ago, startAndLength(moment.Span{})},
	} {
		span, err := moment.Parse(c.text, now, c.toward)
		if got := startAndLength(span); err != nil || got != c.want {
			t.Errorf("%q toward %d is %s, %v, want %s", c.text, c.toward, got, err, c.want)
		}
	}
}

func TestWhatCannotBeParsedIsAUsageErrorWithExamples(t *testing.T) {
	for _, text := range []string{"soon", "-3d", "3m", "123456d", "03/02/2026"} {
		_, err := moment.Parse(text, time.Time{}, moment.Ago)
		if !fault.Is(err, fault.Usage) || !strings.Contains(fault.From(err).Hint, "yesterday") {
			t.Errorf("%q gives %#v, want a usage error that names the forms", text, err)
		}
	}
}

func TestTheDateOfATimeIsThatOfItsWallClock(t *testing.T) {
	at := time.Date(2026, 3, 28, 0, 30, 0, 0, berlin(t))
	want := "2026-03-28T00:00:00Z"
	if got := moment.DateOf(at).Format(time.RFC3339); got != want {
		t.Errorf("the date of %v is %s, want %s", at, got, want)
	}
}
