package period

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/text/moment"
)

// simple reads one time, by the first rule that knows its words. It moves on only if there is one.
func (r *reader) simple() (span, bool) {
	start := r.at
	for _, rule := range [...]func(*reader) (span, bool){
		(*reader).namedDay, (*reader).ago, (*reader).lastFew, (*reader).calendarUnit, (*reader).weekday,
		(*reader).monthOrDay, (*reader).partOfTime, (*reader).numericDate, (*reader).year,
	} {
		if days, found := rule(r); found {
			return days, true
		}
		r.at = start
	}
	return span{}, false
}

// namedDay reads "yesterday", "this morning" and "last night", which lies on both sides of midnight.
func (r *reader) namedDay() (span, bool) {
	switch {
	case r.take("the", "day", "before", "yesterday") || r.take("day", "before", "yesterday"):
		return oneDay(day.before(r.today, 2)), true
	case r.take("last прошлой", "night ночью") || r.take("сегодня", "ночью"):
		return span{from: day.before(r.today, 1), to: r.today}, true
	case r.take("this этим", partsOfDay):
		return oneDay(r.today), true
	}
	back := r.takeRow(daysBack)
	if back < 0 {
		return span{}, false
	}
	r.take(partsOfDay)
	r.take(possessive, "день дня")
	return oneDay(day.before(r.today, back)), true
}

// count reads "3", "two", "2-3", "a couple of" or "несколько". Without one it returns zeros.
func (r *reader) count() (least, most int) {
	switch {
	case r.take("a", "couple") || r.take("couple пару пары"):
		r.take("of")
		return 2, 3
	case r.take("a", "few") || r.take("few several несколько нескольких"):
		return 2, 5
	}
	least = r.numeral()
	if least > 0 && r.take("- or или") {
		return least, r.numeral()
	}
	return least, least
}

func (r *reader) numeral() int {
	if n := number(r.next(), ""); n > 0 {
		r.at++
		return n
	}
	n := max(0, r.takeRow(counts))
	if n >= 20 {
		n += max(0, r.takeRow(counts[:10]))
	}
	return n
}

// ago reads "3 days ago" and "неделю назад". Such a time is rough, so it reaches half a unit each way.
func (r *reader) ago() (span, bool) {
	least, most := r.count()
	if least == 0 && list("час день неделю месяц год").has(r.next()) {
		least, most = 1, 1
	}
	if least == 0 {
		return span{}, false
	}
	u := unit(r.takeRow(units))
	r.take("тому")
	if u < 0 || !r.take("ago назад") {
		return span{}, false
	}
	slack := u.days() / 2
	return span{from: day.before(r.back(u, most), slack), to: day.before(r.back(u, least), -slack)}, true
}

func (r *reader) back(u unit, count int) time.Time {
	if u == hour {
		return moment.DateOf(r.now.Add(-time.Duration(count) * time.Hour))
	}
	return u.before(r.today, count)
}

// lastFew reads "the past month" and "последние 3 дня", which end today.
func (r *reader) lastFew() (span, bool) {
	opens := r.at == 0
	article := r.take("the")
	adjective := r.next()
	if !r.take(latest) {
		return span{}, false
	}
	_, count := r.count()
	u := unit(r.takeRow(units))
	if u < 0 || u == weekend || count == 0 && adjective == "last" && !article {
		return span{}, false
	}
	days := span{from: r.back(u, max(count, 1)), to: r.today}
	mayBeVerb := adjective == "last" && !article && !opens // "sessions last 30 days"
	mayMeanFinal := count == 0 && adjective != "past"
	if mayBeVerb || mayMeanFinal {
		days.needs = "in over during within for за"
	}
	return days, true
}

// calendarUnit reads "this week", "в прошлом месяце", "the week before last" and "over the weekend".
func (r *reader) calendarUnit() (span, bool) {
	if r.take("the", units[weekend]) || r.take(units[weekend]) {
		days := weekend.around(day.before(r.horizon, 5))
		days.needs, days.recurs = "on at over during на в за", true
		return days, true
	}
	if r.take("the") {
		u := unit(r.takeRow(units))
		if u < week || !r.take("before", "last") {
			return span{}, false
		}
		return u.around(u.before(r.today, 2)), true
	}
	back := r.takeRow(unitsBack)
	if back < 0 {
		return span{}, false
	}
	u := unit(r.takeRow(units))
	if u < week {
		return span{}, false
	}
	return u.around(u.before(r.today, back)), true
}

// weekday reads "Tuesday", "last Tuesday" and "в эту среду".
func (r *reader) weekday() (span, bool) {
	back := r.takeRow(unitsBack)
	if r.meansEnvironment() {
		return span{}, false
	}
	wanted := r.takeRow(weekdays)
	if wanted < 0 {
		return span{}, false
	}
	r.take(partsOfDay)
	latestBy := func(date time.Time) span { return oneDay(day.before(date, (sinceMonday(date)-wanted+7)%7)) }
	switch {
	case back == 0:
		return latestBy(week.around(r.today).to), true
	case back > 0:
		return latestBy(day.before(r.today, 7*back-6)), true
	}
	days := latestBy(r.horizon)
	days.needs, days.recurs = "on в во за", true
	return days, true
}

// monthOrDay reads "March", "last March", "March 5", "the 5th of March" and "5 марта".
func (r *reader) monthOrDay() (span, bool) {
	back := r.takeRow(unitsBack[:2])
	date := r.dayOfMonth()
	if date > 0 {
		r.take("of")
	}
	name := r.at
	wanted := r.takeRow(months) + 1
	if wanted == 0 {
		return span{}, false
	}
	if date == 0 && isLatin(r.word(name).text) {
		date = r.dayOfMonth()
	}
	if r.meansNoMonth(name, date > 0) {
		return span{}, false
	}
	by := r.horizon
	switch back {
	case 0:
		by = year.around(r.today).to
	case 1:
		by = month.before(r.today, 1)
	}
	days := month.around(month.before(by, (int(by.Month())-wanted+12)%12))
	if back < 0 {
		days.needs, days.recurs = "in during в за", true
	}
	if date > 0 {
		return days.dayOf(date), true
	}
	return days, true
}

// dayOfMonth reads "5", "the 5th" or "5-го". Without one it returns 0.
func (r *reader) dayOfMonth() int {
	at := r.at
	if r.next() == "the" {
		at++
	}
	date := dayNumber(r.word(at).text)
	if date > 0 {
		r.at = at + 1
	}
	return date
}

// partOfTime reads "early March", "the end of last week" and "с начала года".
func (r *reader) partOfTime() (span, bool) {
	since := sinceWords.has(r.word(r.at - 1).text)
	r.take("the")
	which := r.takeRow(thirds)
	if which < 0 {
		return span{}, false
	}
	r.take("of in -")
	if slices.ContainsFunc(thirds, r.word(r.at).isIn) {
		return span{}, false
	}
	if whole, found := r.simple(); found {
		if whole.recurs {
			whole.needs = ""
		}
		return whole.third(which), daysBetween(whole.from, whole.to) >= 6
	}
	r.take("the")
	if u := unit(r.takeRow(units)); since && u >= week {
		return u.around(r.today).third(which), true
	}
	return span{}, false
}

// numericDate reads "2026-03-05" and "05.03.2026". With the year first, dots make a version: 2024.1.2.
func (r *reader) numericDate() (span, bool) {
	text := r.next()
	if len(text) < 8 || len(text) > 10 || strings.Trim(text, "0123456789-./") != "" {
		return span{}, false
	}
	if !strings.ContainsAny(text, "-./") || strings.Index(text, ".") == 4 {
		return span{}, false
	}
	r.at++
	date, err := moment.Date(text)
	return oneDay(date), err == nil
}

// year reads "2025" and "2025 года". It takes old years too, so that "March 5, 1850" is not read as "March 5".
func (r *reader) year() (span, bool) {
	n := number(r.next(), "г -м")
	if n < 100 {
		return span{}, false
	}
	r.at++
	days := year.around(time.Date(n, time.January, 1, 0, 0, 0, 0, time.UTC))
	days.needs = "in during в за"
	r.take("год года году г")
	return days, true
}
