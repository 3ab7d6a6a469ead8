package moment

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

var (
	numericDate = lazy.Regexp(`^(\d{1,4})([-./])(\d{1,2})[-./](\d{1,4})(?:[T ,]+\d{1,2}[:.]\d\d.*)?$`)
	dateLayouts = []string{
		"January 2, 2006", "January 2 2006", "Jan 2, 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006",
		"2-Jan-2006", "Monday, January 2, 2006", "20060102",
	}
	russianMonths = strings.NewReplacer(
		"января", "January", "февраля", "February", "марта", "March",
		"апреля", "April", "мая", "May", "июня", "June",
		"июля", "July", "августа", "August", "сентября", "September",
		"октября", "October", "ноября", "November", "декабря", "December",
		" г.", "", " года", "",
	)
)

// Date reads a date as people write it, and returns midnight UTC of that
// day. A time after the date is ignored. It does not guess between day and month.
func Date(text string) (time.Time, error) {
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t, nil
	}
	clean := strings.Trim(note.OneLine(text), "[]")
	if m := numericDate.FindStringSubmatch(clean); m != nil {
		return numbers{text: text, first: m[1], separator: m[2], middle: m[3], last: m[4]}.date()
	}
	english := russianMonths.Replace(clean)
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, english); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fault.New(fault.Invalid, "%q is not a date; write it as YYYY-MM-DD", text)
}

// numbers is a date written as three numbers, in an order that has yet to be found.
type numbers struct {
	text                string // as typed
	first, middle, last string
	separator           string
}

func (n numbers) date() (time.Time, error) {
	first, middle, last := number(n.first), number(n.middle), number(n.last)
	switch {
	case len(n.first) == 4:
		return n.onCalendar(first, middle, last)
	case len(n.last) != 4:
		return time.Time{}, fault.New(fault.Invalid,
			"%q is ambiguous without a four-digit year; write it as YYYY-MM-DD", n.text)
	case n.separator == "." || first > 12 || first == middle: // the day comes first
		return n.onCalendar(last, middle, first)
	case middle > 12: // the month comes first
		return n.onCalendar(last, first, middle)
	}
	ifDayFirst := fmt.Sprintf("%d-%02d-%02d", last, middle, first)
	ifMonthFirst := fmt.Sprintf("%d-%02d-%02d", last, first, middle)
	return time.Time{}, fault.New(fault.Invalid,
		"%q is ambiguous: it may be %s or %s; write it as YYYY-MM-DD", n.text, ifDayFirst, ifMonthFirst)
}

func (n numbers) onCalendar(year, month, day int) (time.Time, error) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(t.Month()) != month || t.Day() != day {
		return time.Time{}, fault.New(fault.Invalid, "%q is not a day of the calendar; write it as YYYY-MM-DD", n.text)
	}
	return t, nil
}

// number reads the few digits that a pattern has matched, which cannot fail.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
