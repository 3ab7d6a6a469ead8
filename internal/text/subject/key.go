package subject

import (
	"hash/crc32"
	"strings"
	"sync"
	"unicode/utf8"

	"nexus/internal/text/words"
)

// key is a hash that is the same for the forms of a word and its nearest kin, such as "deploy" and "deployment".
type key uint32

// token is a key as it stands in a sentence. Its lowest bits say how.
type token uint32

const (
	// isWeak marks a number, and a word that any decision might have.
	isWeak token = 1 << iota
	isKind
	inReason
	// standsAlone marks one that makes no pair with its neighbours.
	standsAlone
	marks = isWeak | isKind | inReason | standsAlone
)

func tokenOf(text string) token { return token(crc32.ChecksumIEEE([]byte(text))) &^ marks }

func (t token) key() key { return key(t &^ marks) }

func (t token) weight() float64 {
	const weakWeight, kindWeight, reasonWeight = 0.3, 0.95, 0.6
	weight := 1.0
	if t&isWeak != 0 {
		weight *= weakWeight
	}
	if t&isKind != 0 {
		weight *= kindWeight
	}
	if t&inReason != 0 {
		weight *= reasonWeight
	}
	return weight
}

// meaning is a word's own token, and that of the kind of thing that it tells of. Either may be 0.
type meaning struct {
	word, kind token
	stem       string
}

// The most letters that a key keeps of a stem.
const (
	englishLetters = 6
	russianLetters = 5
)

func meaningOf(word string) (m meaning) {
	if words.IsStop(words.Fold(word)) && !words.IsAbbreviation(word) {
		return m
	}
	stem := stemOf(word)
	m.stem = stem
	m.word = tokenOf(rootOf(stem))
	isNumber := strings.Trim(stem, "0123456789.") == ""
	if isNumber || utf8.RuneCountInString(stem) == 1 || generalStems()[stem] {
		m.word |= isWeak | standsAlone
	}
	if kind := kinds().of(word, stem); kind != "" {
		m.kind = tokenOf(kind) | isKind | standsAlone
	}
	return m
}

func stemOf(word string) string {
	if singular, isPlural := strings.CutSuffix(word, "s"); isPlural && words.IsAbbreviation(singular) { // PDFs
		word = singular
	}
	return words.Term(word)
}

func rootOf(stem string) string {
	switch {
	case words.Russian(stem):
		return firstLetters(withoutFleetingVowel(stem), russianLetters)
	case words.English(stem):
		return firstLetters(stem, englishLetters)
	}
	return stem
}

func firstLetters(text string, n int) string {
	for at := range text {
		if n == 0 {
			return text[:at]
		}
		n--
	}
	return text
}

// withoutFleetingVowel gives "ошибок" the stem of "ошибка".
func withoutFleetingVowel(stem string) string {
	for _, ending := range []string{"ок", "ек", "ец"} {
		if root, has := strings.CutSuffix(stem, ending); has && utf8.RuneCountInString(root) >= 3 {
			return root + ending[len("о"):]
		}
	}
	return stem
}

// generalStems tell that something was chosen, changed or given up, and not what.
var generalStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for _, stem := range words.Terms(generalEnglish + generalRussian) {
		stems[stem] = true
	}
	return stems
})

const generalEnglish = `
	use adopt choose chose chosen pick select prefer decide decision agree settle go goes going went
	switch move replace change drop abandon stop remove retire revert reject decline try tried
	keep kept stay remain still now longer anymore instead rather favour favor back again new old current currently
	make made get got take took need want must will can may let put set become became allow
	raise lower increase reduce cut add one two three every per via also just always never
	many much long often happen thing way work run live look see know give come say tell ask find store based
	someone anyone anything something everything people us whether without within since already yet even ever
	first last next plain simple good better best enough rule policy approach setup tool allowed
	cost second minute hour day week month year dollar percent`

const generalRussian = `
	использовать используем используется применять выбрать выбираем выбран выбрали
	решить решили решено решение берём взяли
	переходим перейти перешли переход переводим переносим переезжаем заменить заменяем меняем менять
	отказ отказываемся отказались убираем убрали отменяем отклонили пробовали возвращаемся вернули
	оставляем остаётся остаёмся теперь вместо снова новый старый текущий пока
	делать делаем сделать нужно нужен должен будем идёт идут ставим стал
	поднимаем повышаем снижаем увеличиваем уменьшаем сокращаем добавить один два три каждый
	долго часто наш происходит работает хранить храним смотреть знать даём дать можно нельзя надо сам свой весь любой
	первый последний следующий просто лучше правило подход инструмент иначе потому
	стоит секунда минута час день дней неделя месяц год лет рубль рублей процент занимается`
