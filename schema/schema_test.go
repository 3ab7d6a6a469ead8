package schema_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"nexus/internal/fault"
	"nexus/schema"
)

func block(yaml string) []byte { return []byte("# Rules\n\n```yaml nexus\n" + yaml + "\n```\n") }

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for yaml, want := range map[string][]string{
		"format: 1\nmin_link: 2":                  {"SCHEMA.md:5", "min_links"},
		"format: 2":                               {"pgrade"},
		"format: 1\ntimezone: Mars/Base":          {":5", "Mars/Base"},
		"format: 1\nlint: {orfan: off}":           {":5", "orphan"},
		"format: 1\nschedule: {brief: '25:00'}":   {":5", "25:00"},
		"format: 1\nfields: {title: txet}":        {":5", "txet"},
		"format: 1\nlayout: {wiki: ../outside}":   {":5", "outside"},
		"format: 1\nmin_links: 1\nmin_links: 2\n": {"min_links"},
	} {
		_, err := schema.Parse(block(yaml))
		for _, part := range want {
			if err == nil || !strings.Contains(fault.From(err).Message+fault.From(err).Hint, part) {
				t.Errorf("%q gives %v, want %q", yaml, err, part)
			}
		}
	}
}

func TestDaysFollowTheWallClock(t *testing.T) {
	rules, err := schema.Parse(block("format: 1\ntimezone: Europe/Berlin\nday_starts: \"04:00\""))
	if err != nil {
		t.Fatal(err)
	}
	for moment, want := range map[string]string{
		"2026-03-29T03:59:00+02:00": "2026-03-28", "2026-03-29T04:00:00+02:00": "2026-03-29",
		"2026-10-25T03:59:00+01:00": "2026-10-24", "2026-10-25T04:00:00+01:00": "2026-10-25",
	} {
		at, _ := time.Parse(time.RFC3339, moment)
		day := rules.Day(at)
		if got := day.Format(time.DateOnly); got != want || rules.At(day, rules.DayStarts).After(at) {
			t.Errorf("%s is on %s, want %s", moment, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(block("format: 1\nfields:\n  type: [a, b]\n  due: date?\ntypes: {a: {x: text}}\nlayout: {wiki: [a, b]}\nignore: ['x/**']\nday_starts: \"04:00\""))
	f.Add([]byte("\uFEFF```yaml nexus\r\nformat: 1\r\nfield_names: {updated: u}\r\ntags: &a [x, *a]\r\n```"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rules, err := schema.Parse(data)
		if err != nil {
			if !fault.Is(err, fault.Invalid) {
				t.Fatalf("%v is not a refusal", err)
			}
			return
		}
		if rules.Location == nil || !filepath.IsLocal(rules.Layout.Log) || rules.Layout.Place(rules.Layout.Log) != schema.Log {
			t.Fatalf("%+v", rules)
		}
	})
}
