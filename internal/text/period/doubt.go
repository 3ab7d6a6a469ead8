package period

import (
	"slices"
	"strings"
)

// isMeant reports whether the phrase that has just been read is a time here, to judge by the words around it.
func (r *reader) isMeant(p phrase) bool {
	before, first, last := r.word(p.start-1).text, r.word(p.timeStart), r.word(r.at-1).text
	looksBack := list("from since between от с со между").has(p.preposition)
	switch {
	case p.needs != "" && !p.needs.has(p.preposition) && !looksBack:
		return false
	case notAfter.has(before) || strings.HasPrefix(before, "--"):
		return false
	case notBefore.has(r.next()) && !slices.ContainsFunc(daysBack, r.word(r.at-1).isIn):
		return false
	case before == "of" && r.word(p.start-2).text == "as":
		return false
	case p.preposition == "" && first.text == "last" && owners.has(before):
		return false
	case first.capital && r.word(p.timeStart-1).text != "" && list("today yesterday last this").has(first.text):
		return false // a title: "USA Today"
	case p.preposition == "from" && last == "jan":
		return false
	case last == possessive:
		return events.anyIn(r.next(), strings.HasPrefix)
	case p.preposition == "на" && last != "выходных" && r.word(p.timeStart+1).text != "неделе":
		return false // "на сегодня" and "на 5 марта" say what a thing is for
	case p.needs != "" && number(last, "") > 0:
		return r.isPlain(r.at)
	}
	mayLookAhead := p.recurs || daysBack[0].has(last)
	return looksBack || !mayLookAhead || !r.isInThePresent()
}

// isInThePresent tells "do we deploy on Friday?" and "what do we use today?" from what was done on those days.
func (r *reader) isInThePresent() bool {
	present := false
	for _, w := range r.words {
		switch {
		case aheadWords.has(w.text):
			return true
		case pastWords.has(w.text) || pastEndings.anyIn(w.text, strings.HasSuffix) && !notPast.has(w.text):
			return false
		case presentWords.has(w.text) || presentEndings.anyIn(w.text, strings.HasSuffix):
			present = true
		}
	}
	return present
}

// meansNoMonth tells "logging in may fail", "step 5 may fail" and "in August Kekulé's lab" from dates.
func (r *reader) meansNoMonth(at int, hasDay bool) bool {
	name := r.word(at)
	switch {
	case !doubtfulMonths.has(name.text) || r.isPlain(r.at) || number(r.next(), "") >= 100:
		return false
	case hasDay:
		return name.text == "may" && (!name.capital || at == 0) && r.word(at-1).text != "on"
	}
	return !name.capital || r.word(r.at).capital
}

// meansEnvironment tells "в среду разработки" and "в среду staging" from Wednesday.
func (r *reader) meansEnvironment() bool {
	after := r.word(r.at + 1).text
	return list("среду среды").has(r.next()) &&
		(isLatin(after) || list("ния тия ки ска для").anyIn(after, strings.HasSuffix))
}

func (r *reader) isPlain(at int) bool {
	return r.word(at).text == "" || plainWords.has(r.word(at).text)
}

func isLatin(text string) bool { return text != "" && 'a' <= text[0] && text[0] <= 'z' }
