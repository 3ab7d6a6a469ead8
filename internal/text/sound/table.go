package sound

import (
	"strings"
	"sync"
)

// spellings lists, by what each costs, the Latin and Cyrillic letters that stand for one sound.
var spellings = map[cost]string{
	0: `b:б d:д f:ф ph:ф g:г gh:г k:к ck:к c:к c:ц ch:ч sh:ш sch:ш sch:щ shch:щ tch:ч tsch:ч zh:ж kh:х h:х j:дж dg:дж
		dj:дж l:л m:м n:н p:п q:к qu:кв qu:к r:р rh:р s:с z:з ts:ц tz:ц t:т th:т v:в w:в wh:у x:кс x:кз :ь :ъ
		a:а e:е e:э i:и i:й o:о u:у y:й y:и y:ы ee:и oo:у ya:я yu:ю ye:е`,
	1: `c:с ch:х ch:к ch:ш h:г j:ж j:й j:и g:дж g:ж s:з z:ц th:ф ti:ц tion:шн tion:шен w:у wh:в cz:ч sz:ш sc:ц sc:с
		a:э a:я a:ей a:эй i:ай i:ы i:ь o:оу u:ю u:ью y:ай ea:и ou:у ou:ау ow:оу ow:ау au:о au:ав aw:о eu:ев eu:ей ie:и
		ei:ай ia:я ja:я ju:ю yo:е ew:ью oa:о oa:оу ai:эй ai:ей ay:ей ay:эй ey:и ue:у ue:ю ae:е ae:э igh:ай le:л`,
	2: `h: j:х t:ц th:с th:з z:с :й a:е e:и e: u:а u:в ea:е ai:е ai:э ou:о gu:г`,
	3: `s:ш c:ч x:х w: gh: ng:н gn:н b:в f:в t:ч a:о i:е o:а o:е u:е`,
}

// Any vowel may stand for another, or for none.
const (
	latinVowels, cyrillicVowels = "aeiouy", "аеиоуыэюя"
	otherVowel                  = cost(5)
	doubled                     = cost(1)
)

// endings end a stem in one language, where the other has none or its stemmer takes it off.
var endings = map[cost]string{
	1: `a: e: i: o: y: :и :ер :ор :ац :ент :ант :изм :ик an:а al:а at:а`,
	2: `ion: it: ov: ev: en: il: em: om: am: :ес :инг e:инг i:ис u:ус`,
	3: `us: um: an: ian: ic: :ск :н :ов :овск :нск :анск :ическ :ичн :альн :ивн :ир :ирова :ист :ц`,
}

// cost is how unlikely it is that two spellings are of one word.
type cost int

// rule turns some letters of the word that is asked for into some of the other script.
type rule struct {
	from, to string
	cost     cost
	isEnding bool
}

// rules has those from Latin to Cyrillic, and then the reverse.
var rules = sync.OnceValue(func() (both [2][]rule) {
	add := func(latin, cyrillic string, c cost, isEnding bool) {
		both[0] = append(both[0], rule{latin, cyrillic, c, isEnding})
		both[1] = append(both[1], rule{cyrillic, latin, c, isEnding})
	}
	eachPair(endings, func(latin, cyrillic string, c cost) { add(latin, cyrillic, c, true) })
	eachPair(spellings, func(latin, cyrillic string, c cost) {
		add(latin, cyrillic, c, false)
		if isConsonant := len(latin) == 1 && !strings.Contains(latinVowels, latin); isConsonant && cyrillic != "" {
			add(latin+latin, cyrillic, c+doubled, false)
			add(latin, cyrillic+cyrillic, c+doubled, false)
		}
	})
	for _, latin := range append(strings.Split(latinVowels, ""), "") {
		for _, cyrillic := range append(strings.Split(cyrillicVowels, ""), "") {
			if latin+cyrillic != "" {
				add(latin, cyrillic, otherVowel, false)
			}
		}
	}
	return both
})

func eachPair(table map[cost]string, visit func(latin, cyrillic string, c cost)) {
	for c, pairs := range table {
		for pair := range strings.FieldsSeq(pairs) {
			latin, cyrillic, _ := strings.Cut(pair, ":")
			visit(latin, cyrillic, c)
		}
	}
}
