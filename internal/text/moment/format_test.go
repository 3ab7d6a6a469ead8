package moment_test

import (
	"path"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/moment"
)

func TestAFormatFitsTheNoteOfOneDay(t *testing.T) {
	day := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	for format, name := range map[moment.Format]string{
		"YYYY/MM/YYYY-MM-DD":   "2026/03/2026-03-02",
		"DD.MM.YY":             "02.03.26",
		"YYYY-MM-DD dddd":      "2026-03-02 понедельник",
		"MMMM Do, YYYY":        "March 2nd, 2026",
		"D MMMM YYYY":          "2 марта 2026",
		"YYYY/[Q]Q/[Day] M-D":  "2026/Q1/Day 3-2",
		"gggg-[W]ww/MM-DD-ddd": "2026-W10/03-02-Mon",
	} {
		fits := func(day time.Time) (fits bool) {
			for _, pattern := range format.Globs(day) {
				matches, _ := path.Match(pattern, name)
				fits = fits || matches
			}
			return fits
		}
		got := []bool{format.NamesADay(), fits(day), fits(day.AddDate(0, 1, 0)), fits(day.AddDate(0, 0, 10))}
		expect.Equal(t, string(format), got, []bool{true, true, false, false})
	}
	expect.Equal(t, "a week's format names a day", moment.Format("gggg-[Day]ww").NamesADay(), false)
}
