package period

import "time"

// firstYear keeps a question about history from being one about when a note was written.
const firstYear = 1990

// phrase is a time with the words that bind it to its question.
type phrase struct {
	span
	start       int // of its first word
	timeStart   int // of the first word after the preposition
	preposition string
}

// phrase reads a time with its preposition. It passes a time that it rejects too, so that no part is read alone.
func (r *reader) phrase() (span, bool) {
	p := phrase{start: r.at}
	r.take(fillers)
	r.take("в за", "период")
	if r.take(prepositions) {
		p.preposition = r.word(r.at - 1).text
		r.take("течение about around примерно")
	}
	p.timeStart = r.at
	days, found := r.stretch(p.preposition)
	if !found {
		r.at = p.start
		return span{}, false
	}
	p.span = days
	if r.take(possessive) {
		p.needs = ""
	}
	return p.span, p.isPast(r.today) && r.isMeant(p)
}

func (s span) isPast(today time.Time) bool {
	return s.from.Year() >= firstYear && !s.from.After(today) && !s.from.After(s.to)
}

// stretch reads a time, a range of two, or the days since one.
func (r *reader) stretch(preposition string) (span, bool) {
	start := r.at
	first, found := r.compound()
	firstDate := 0
	if !found {
		firstDate = r.dayOfMonth()
		if firstDate == 0 {
			return span{}, false
		}
	}
	end := r.at
	between := list("between между").has(preposition)
	link := r.next()
	if r.take(rangeWords) || r.take("and or и или на") {
		if last, ends := r.rangeEnd(first, found); ends {
			if !found {
				first = last.dayOf(firstDate)
			} else if first.recurs {
				first = r.again(start, last.from, (*reader).compound)
			}
			return joined(first, last, between || rangeWords.has(link)), true
		}
	}
	r.at = end
	switch {
	case between || list("until till through до").has(r.next()) || preposition == "from" && r.next() == "to":
		return span{}, found // half of a range
	case sinceWords.has(preposition):
		first.to = r.today
	}
	return first, found
}

// rangeEnd reads the second time of a range, which after a day may be only a number: "March 3 to 10".
func (r *reader) rangeEnd(first span, hasFirst bool) (span, bool) {
	start := r.at
	startsWithDate := r.dayOfMonth() > 0
	r.at = start
	last, found := r.compound()
	switch {
	case found && last.from.After(r.today) && !last.recurs:
		return span{}, true
	case found && last.recurs && hasFirst && !first.recurs:
		return r.again(start, earlier(r.today, month.before(first.from, -11)), (*reader).compound), true
	case found:
		return last, hasFirst || startsWithDate && last.from.Equal(last.to)
	}
	date := r.dayOfMonth()
	if !hasFirst || date == 0 || !first.from.Equal(first.to) {
		return span{}, false
	}
	if number(r.word(r.at+1).text, "") >= 100 {
		r.take(",")
	}
	if whole, named := r.simple(); named {
		first = span{from: whole.from.AddDate(0, int(first.from.Month())-1, 0)}
	}
	return first.dayOf(date), true
}

// joined returns the days from one time to another. Two that are only listed must touch: "March and April".
func joined(first, last span, isRange bool) span {
	if !isRange && last.from.Before(first.from) {
		first, last = last, first
	}
	fromMonday := first.needs != "" && first.from.Weekday() == time.Monday
	if fromMonday && last.needs != "" && daysBetween(first.from, last.to) == 4 {
		return span{} // "from Monday to Friday" is a habit
	}
	if !isRange && daysBetween(first.to, last.from) > 1 {
		return span{}
	}
	first.to = last.to
	return first
}

// compound reads a time, or one within another: "March 5, 2026", "Tuesday last week", "в прошлом году в марте".
func (r *reader) compound() (span, bool) {
	start := r.at
	first, found := r.simple()
	if !found {
		return span{}, false
	}
	end := r.at
	r.take(",")
	r.take("of in on в во на")
	secondStart := r.at
	second, found := r.simple()
	if found && first.recurs && second.recurs && first.from.Equal(first.to) { // "Monday, March 2, 2026"
		r.at = secondStart
		second, _ = r.compound()
	}
	switch {
	case found && (first.recurs || first.from.IsZero()):
		return r.within(second, start), true
	case found && second.recurs:
		return r.within(first, secondStart), true
	}
	r.at = end
	return first, true
}

// within returns the time whose words begin at start, as it falls in outer.
func (r *reader) within(outer span, start int) span {
	inner := r.again(start, outer.to, (*reader).simple)
	oneOfMany := inner.needs.has("on") && daysBetween(outer.from, outer.to) > 6 // "on Tuesday in March"
	if oneOfMany || !outer.holds(inner) {
		return span{}
	}
	return span{from: inner.from, to: inner.to}
}

// again reads the words at start once more, as seen from another day.
func (r reader) again(start int, horizon time.Time, read func(*reader) (span, bool)) span {
	r.at, r.horizon = start, horizon
	days, _ := read(&r)
	return days
}
