package subject

import (
	"strings"

	"nexus/internal/text/lazy"
)

// leaningOfRequest lets the last paragraph speak for itself, since the others may be about what has been done.
func leaningOfRequest(text string, hasPaste bool) float64 {
	text = strings.TrimSpace(text)
	leaning := leaningOf(text, hasPaste)
	if last := strings.LastIndex(text, "\n\n"); last >= 0 {
		return max(leaning, leaningOf(text[last:], hasPaste))
	}
	return leaning
}

// leaningOf adds up what a prompt's manner says, whatever it is about. Its scale is that of Prompt.Touches.
func leaningOf(text string, hasPaste bool) float64 {
	cues := Cues(text)
	has := stemSet{}
	for _, cue := range cues {
		has[cue] = true
	}
	signs := []struct {
		isThere bool
		weight  float64
	}{
		{has.meets(proposingStems()), 1.8},
		{has.meets(teamStems()), 1.5},
		{has.meets(mendingStems()) || hasPaste, -2.2},
		{has.meets(codeStems()), -2.2},
		{has.meets(screenStems()), -1.7},
		{identifier.MatchString(text), -1.3},
	}
	leaning := weightOf(cues)
	for _, sign := range signs {
		if sign.isThere {
			leaning += sign.weight
		}
	}
	return leaning
}

// proposingStems tell that a prompt is about doing something in a new way, and teamStems that it concerns all.
var (
	proposingStems = stemsOf(`
		let switch replace migrate try use maybe could idea propose introduce integrate implement support want
		давай вместо перейдём переведи замени попробуй используй может предлагаю хочу хочется подключи внедри прикрути`)
	teamStems = stemsOf(`we our us мы нам нас наш давай`)
)

// mendingStems tell that it is about mending or understanding what is there.
var mendingStems = stemsOf(`
	fix bug typo rename explain refactor lint linter traceback panic exception broken crash docstring wrong
	исправь поправь почини баг опечатка переименуй объясни расскажи рефакторинг линтер падает упал сломалось докстринг`)

// codeStems, screenStems and identifier tell that it is about one spot of the code or of a screen.
var (
	codeStems = stemsOf(`
		test function variable method class import helper constant diff commit branch
		тест функция переменная метод класс импорт хелпер константа дифф коммит ветка`)
	screenStems = stemsOf(`
		button page screen tab label icon field form header footer modal spinner tooltip
		кнопка страница экран вкладка иконка поле форма заголовок шапка модалка`)
	identifier = lazy.Regexp(`[a-z]_[a-z]|\b[a-z]{2,}[A-Z]|\w\.(?:py|go|rs|rb|tsx?|php|java|vue|md)\b`)
)
