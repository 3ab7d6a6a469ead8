package period

import "time"

// span is a run of days, each as midnight UTC, where no change of the clocks can move it.
// Words that have the form of a time and are none, such as "February 30", give a span whose days are zero.
type span struct {
	from, to time.Time
	needs    list // the prepositions without which its words are no time; empty if they stand alone
	recurs   bool // as "Tuesday" and "March 5" do; it is then the latest one
}

type unit int

const (
	hour unit = iota
	day
	week
	weekend
	month
	quarter
	year
)

func oneDay(date time.Time) span { return span{from: date, to: date} }

// around returns the unit of the calendar that holds a date; for a weekend, the one that ends its week.
func (u unit) around(date time.Time) span {
	from := date
	switch u {
	case week, weekend:
		from = date.AddDate(0, 0, -sinceMonday(date))
	case month, quarter, year:
		from = date.AddDate(0, -((int(date.Month()) - 1) % u.months()), 1-date.Day())
	}
	to := u.before(from, -1).AddDate(0, 0, -1)
	if u == weekend {
		from = to.AddDate(0, 0, -1)
	}
	return span{from: from, to: to}
}

// before returns the date count units earlier. A month before March 31 is the last of February.
func (u unit) before(date time.Time, count int) time.Time {
	if u < month {
		return date.AddDate(0, 0, -count*u.days())
	}
	first := date.AddDate(0, -count*u.months(), 1-date.Day())
	return earlier(first.AddDate(0, 0, date.Day()-1), first.AddDate(0, 1, -1))
}

func (u unit) months() int { return [...]int{month: 1, quarter: 3, year: 12}[u] }

func (u unit) days() int {
	return [...]int{day: 1, week: 7, weekend: 7, month: 30, quarter: 91, year: 365}[u]
}

// third returns the early, middle or late part, from 0 to 2.
func (s span) third(which int) span {
	length := (daysBetween(s.from, s.to) + 1) / 3
	if length == 9 { // February is divided as the other months are
		length = 10
	}
	s.from = s.from.AddDate(0, 0, which*length)
	if which < 2 {
		s.to = s.from.AddDate(0, 0, length-1)
	}
	return s
}

// dayOf returns a day of the month in which s begins.
func (s span) dayOf(number int) span {
	date := s.from.AddDate(0, 0, number-s.from.Day())
	if date.Month() != s.from.Month() {
		return span{}
	}
	return span{from: date, to: date, recurs: s.recurs}
}

func (s span) holds(inner span) bool { return !inner.from.Before(s.from) && !inner.to.After(s.to) }

func sinceMonday(date time.Time) int { return (int(date.Weekday()) + 6) % 7 }

func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
