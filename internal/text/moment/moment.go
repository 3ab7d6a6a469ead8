// Package moment reads dates and times, as people type them and as notes hold them.
package moment

import (
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
)

// Minute is the layout in which Nexus shows a time.
const Minute = "2006-01-02 15:04"

// Span is what a text means: from Start up to, and not including, End. Empty text means the zero Span.
type Span struct{ Start, End time.Time }

// Direction says whether a distance such as "3d" lies behind or ahead.
type Direction int

// The directions.
const (
	Ago   Direction = -1
	Ahead Direction = 1
)

var (
	timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, Minute}
	namedDays   = map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}
	distance    = lazy.Regexp(`^(\d{1,5}) ?([hdw])$`)
)

// Parse reads what Fixed does, a day such as "today", or a distance from now such as "3d".
func Parse(text string, now time.Time, toward Direction) (Span, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if days, named := namedDays[word]; named {
		return wholeDay(now.AddDate(0, 0, days), now.Location()), nil
	}
	if m := distance.FindStringSubmatch(word); m != nil {
		count, unit := number(m[1]), m[2]
		return away(now, count*int(toward), unit), nil
	}
	span, err := Fixed(text, now.Location())
	if err != nil {
		return span, fault.New(fault.Usage, "%v", err).
			WithHint("A time such as 2026-03-02T09:00 works too, and so do today, yesterday, tomorrow, 12h, 3d and 2w.")
	}
	return span, nil
}

// Fixed reads a time or a date. One that names no zone is taken to be in zone.
func Fixed(text string, zone *time.Location) (Span, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Span{}, nil
	}
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return Span{t, t.Add(time.Second)}, nil
		}
	}
	day, err := Date(strings.ToLower(text))
	if err != nil {
		return Span{}, err
	}
	return wholeDay(day, zone), nil
}

func away(now time.Time, count int, unit string) Span {
	switch unit {
	case "h":
		at := now.Add(time.Duration(count) * time.Hour)
		return Span{at, at}
	case "w":
		count *= 7
	}
	return wholeDay(now.AddDate(0, 0, count), now.Location())
}

func wholeDay(day time.Time, zone *time.Location) Span {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	return Span{start, start.AddDate(0, 0, 1)}
}

// DateOf returns the date that t's wall clock shows, as midnight UTC. That is the form in which days are compared.
func DateOf(t time.Time) time.Time { return wholeDay(t, time.UTC).Start }
