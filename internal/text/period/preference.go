package period

import (
	"slices"
	"strings"
	"sync"

	"nexus/internal/text/words"
)

// LeastWeight is that of a day far from the period.
const LeastWeight = 0.35

// Weight is what something written on a day is worth to a question that names the period. It is 1 within it, and
// for nil. People misremember a day more often than a month, so the days beside it come next.
func (p *Period) Weight(day string) float64 {
	const beside, besideDays = 0.55, 2
	switch {
	case p == nil || p.Has(day):
		return 1
	case p.DaysAway(day) <= besideDays:
		return beside
	}
	return LeastWeight
}

// IsVague reports whether a word asks only that something was done, as in "what happened yesterday?".
func IsVague(word string) bool { return vagueStems()[words.Term(word)] }

var vagueStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(`
		happen done work decide decision agree discuss talk say said write wrote written note record change update add
		reject choose chose chosen settle finish complete
		learn learnt make made new news anything everything something thing show list tell get got went go us summary
		произошло происходило случилось делали делал сделали сделал сделано работали работал занимались решили решено
		решения договорились обсуждали обсудили говорили сказал писали написали записали записано заметки записи
		решали приняли принято выбрали отвергли отклонили отказались закончили занимался
		изменилось изменили изменения поменяли добавили узнали нового новости покажи расскажи итоги какие всё`) {
		stems[words.Term(word)] = true
	}
	return stems
})

// AsksForDecisions reports whether a question has a word such as "decided".
func AsksForDecisions(question string) bool {
	deciding := words.Terms(`decide decision agree reject chose settle
		решили решали решено решения договорились выбрали отвергли отклонили отказались`)
	return slices.ContainsFunc(words.Terms(question), func(stem string) bool { return slices.Contains(deciding, stem) })
}
