package moment

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/note"
)

var (
	numericDate = regexp.MustCompile(`^(\d{1,4})([-./])(\d{1,2})[-./](\d{1,4})(?:[T ,]+\d{1,2}[:.]\d\d.*)?$`)
	dateLayouts = []string{"January 2, 2006", "January 2 2006", "Jan 2, 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006",
		"2-Jan-2006", "Monday, January 2, 2006", "20060102"}
	russianMonths = strings.NewReplacer("января", "January", "февраля", "February", "марта", "March", "апреля", "April",
		"мая", "May", "июня", "June", "июля", "July", "августа", "August", "сентября", "September", "октября", "October",
		"ноября", "November", "декабря", "December", " г.", "", " года", "")
)

// Date reads a date as people write it, and returns midnight UTC of that
// day. A time after the date is ignored. It does not guess between day and month.
func Date(text string) (time.Time, error) {
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t, nil
	}
	clean := strings.Trim(note.OneLine(text), "[]")
	m := numericDate.FindStringSubmatch(clean)
	if m == nil {
		for _, layout := range dateLayouts {
			if t, err := time.Parse(layout, russianMonths.Replace(clean)); err == nil {
				return t, nil
			}
		}
		return time.Time{}, fault.New(fault.Invalid, "%q is not a date; write it as YYYY-MM-DD", text)
	}
	number := func(i int) int { n, _ := strconv.Atoi(m[i]); return n }
	year, month, day := number(1), number(3), number(4)
	switch {
	case len(m[1]) == 4:
	case len(m[4]) != 4:
		return time.Time{}, fault.New(fault.Invalid, "%q is ambiguous without a four-digit year; write it as YYYY-MM-DD", text)
	case m[2] == "." || number(1) > 12 || number(1) == month:
		year, day = day, year
	case month > 12:
		year, month, day = day, year, month
	default:
		return time.Time{}, fault.New(fault.Invalid, "%q is ambiguous: it may be %s or %s; write it as YYYY-MM-DD", text,
			fmt.Sprintf("%d-%02d-%02d", day, month, year), fmt.Sprintf("%d-%02d-%02d", day, year, month))
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(t.Month()) != month || t.Day() != day {
		return time.Time{}, fault.New(fault.Invalid, "%q is not a day of the calendar; write it as YYYY-MM-DD", text)
	}
	return t, nil
}
