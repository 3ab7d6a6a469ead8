package service

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/moment"
	"nexus/schema"
	"nexus/search"
)

// Filter is search.Filter as a user types it.
type Filter struct {
	Types, Statuses, Tags, By, In []string
	Since                         string
}

func (f Filter) resolve(rules *schema.Schema, now time.Time) (search.Filter, error) {
	filter := search.Filter{Types: f.Types, Statuses: f.Statuses, Tags: f.Tags, By: f.By, In: f.In}
	since, _, err := parseMoment(f.Since, now.In(rules.Location))
	if !since.IsZero() {
		year, month, day := since.In(rules.Location).Date()
		filter.Since = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	return filter, err
}

var ago = regexp.MustCompile(`^(\d{1,5}) ?([hdw])$`)

// parseMoment reads a date, a time, "today", "yesterday" or an age such as "3d".
// It returns the first moment meant, and the first one after. Empty text gives zero times.
func parseMoment(text string, now time.Time) (start, end time.Time, err error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, t.Add(time.Second), nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05", "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, t.Add(time.Second), nil
		}
	}
	day := now
	switch text = strings.ToLower(strings.TrimSpace(text)); {
	case text == "":
		return start, end, nil
	case text == "today":
	case text == "yesterday":
		day = now.AddDate(0, 0, -1)
	case ago.MatchString(text):
		m := ago.FindStringSubmatch(text)
		n, _ := strconv.Atoi(m[1])
		if m[2] == "h" {
			return now.Add(-time.Duration(n) * time.Hour), now.Add(-time.Duration(n) * time.Hour), nil
		}
		day = now.AddDate(0, 0, -n*map[string]int{"d": 1, "w": 7}[m[2]])
	default:
		if day, err = moment.Date(text); err != nil {
			return start, end, fault.New(fault.Usage, "%v", err).WithHint("today, yesterday, 12h, 3d and 2w work too.")
		}
	}
	start = time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, now.Location())
	return start, start.AddDate(0, 0, 1), nil
}
