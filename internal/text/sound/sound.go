// Package sound finds a name or a loan word in the other script: Docker for докер, and Манчестер for Manchester.
//
// A [Matcher] reads stems byte by byte, so that it can walk a dictionary and leave a branch that cannot match.
package sound

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"nexus/internal/text/spelling"
	"nexus/internal/text/words"
)

// Matcher accepts the stems in the other script that sound like one word. It is for one goroutine.
type Matcher struct {
	// starting has, for each byte of the word, the rules that apply there.
	starting [][]rule
	// stemEnd is how much of the word a match must account for.
	stemEnd int
	// startEnd is how much of it makes a start.
	startEnd    int
	allowed     cost
	isShortWord bool

	// states has the readings that are open after some bytes. The first state has none.
	states [][]reading
	next   map[int]int
}

// reading is one way to align the word with the bytes that were read.
type reading struct {
	// at is the end of the word's letters that are used up, and rest what their rule still expects.
	at       int
	rest     string
	cost     cost
	hasEnded bool
	// goesOn is set where the word is used up, and any bytes may follow.
	goesOn bool
}

// allowance is the cost that a word may have, by the letters of its stem. A short word is soon another word.
var allowance = []cost{3: 2, 4: 3, 5: 4, 6: 6, 7: 7, 8: 9, 9: 10, 10: 11}

const shortest, longest = 3, 24

// Share is what a word in the other script counts for beside the word itself, if it has the very same sounds.
const Share = 0.9

// A word may be the start of another, as dedup is of дедупликация, if it has startLetters at no more than startCost.
const startLetters, startCost, startLikeness = 5, 2, 0.55

// Like returns the matcher for a folded word. It is nil for a very short one, or one that is neither language's.
func Like(word string) *Matcher {
	stem := words.Stem(word)
	letters := utf8.RuneCountInString(stem)
	script := slices.Index([]bool{words.English(word), words.Russian(word)}, true)
	if script < 0 || letters < shortest || letters > longest {
		return nil
	}
	m := &Matcher{stemEnd: min(len(stem), len(word)), allowed: allowance[min(letters, len(allowance)-1)]}
	m.startEnd = startLetters * len(word) / utf8.RuneCountInString(word)
	m.isShortWord = letters <= shortWord && spelling.IsWord(word)
	m.starting = make([][]rule, len(word)+1)
	for at := range word + " " {
		for _, r := range rules()[script] {
			endsStem := at+len(r.from) >= m.stemEnd && utf8.RuneCountInString(word[:at]) >= shortest
			if r.cost <= m.allowed && strings.HasPrefix(word[at:], r.from) && (!r.isEnding || endsStem) {
				m.starting[at] = append(m.starting[at], r)
			}
		}
	}
	m.states = [][]reading{nil, m.open(nil, reading{})}
	m.next = map[int]int{}
	return m
}

// open adds a reading and, if its rule is done, those that go on from it.
func (m *Matcher) open(all []reading, r reading) []reading {
	isAsGood := func(have reading) bool {
		isCheaper := have.cost <= r.cost
		have.cost = r.cost
		return isCheaper && have == r
	}
	if r.cost > m.allowed || slices.ContainsFunc(all, isAsGood) {
		return all
	}
	all = append(all, r)
	if r.rest != "" || r.hasEnded {
		return all
	}
	for _, rule := range m.starting[r.at] {
		next := reading{at: r.at + len(rule.from), rest: rule.to, cost: r.cost + rule.cost, hasEnded: rule.isEnding}
		all = m.open(all, next)
	}
	return all
}

// Start returns the state before any byte.
func (m *Matcher) Start() int { return 1 }

// Accept returns the state after one more byte.
func (m *Matcher) Accept(state int, b byte) int {
	var going []reading
	for _, r := range m.states[state] {
		goesOn := m.isStart(r) && r.at >= m.stemEnd
		if !goesOn && (r.rest == "" || r.rest[0] != b) {
			continue
		}
		if known, isKnown := m.next[state<<8|int(b)]; isKnown {
			return known
		}
		if goesOn {
			r.goesOn = true
			going = append(going, r)
		} else {
			r.rest = r.rest[1:]
			going = m.open(going, r)
		}
	}
	if going == nil {
		return 0
	}
	m.states = append(m.states, going)
	m.next[state<<8|int(b)] = len(m.states) - 1
	return len(m.states) - 1
}

// CanMatch reports whether more bytes are worth reading.
func (m *Matcher) CanMatch(state int) bool { return state != 0 }

// WillAlwaysMatch is false, since a stem may always go on wrongly.
func (m *Matcher) WillAlwaysMatch(int) bool { return false }

// IsMatch reports whether the bytes that were read are a stem that sounds like the word.
func (m *Matcher) IsMatch(state int) bool { return m.likenessAt(state) > 0 }

func (m *Matcher) likenessAt(state int) (best float64) {
	const doubt = 0.6
	for _, r := range m.states[state] {
		if r.rest == "" && r.at >= m.stemEnd && !r.goesOn {
			best = max(best, 1-doubt*float64(r.cost)/float64(m.allowed+2))
		} else if m.isStart(r) {
			best = max(best, startLikeness)
		}
	}
	return best
}

func (m *Matcher) isStart(r reading) bool {
	return r.rest == "" && r.at >= m.startEnd && r.cost <= startCost && !r.hasEnded
}

// Likeness is 1 for a stem that has the word's very sounds, about 0.5 for one that barely passes, and else 0.
func (m *Matcher) Likeness(stem string) float64 {
	state, _ := m.read(stem)
	if state == 0 || utf8.RuneCountInString(stem) < shortest {
		return 0
	}
	likeness := m.likenessAt(state)
	if m.isShortWord && likeness < sureOfShortWords && spelling.IsWord(stem) {
		return 0
	}
	return likeness
}

// Two short words of the dictionaries are mostly alike by chance, as порт and part are.
const shortWord, sureOfShortWords = 4, 0.75

// Among yields the stems that sound like the word, each with its likeness. They must be sorted.
func (m *Matcher) Among(stems []string) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for len(stems) > 0 {
			stem := stems[0]
			state, read := m.read(stem)
			if state == 0 { // and so it is for all that start alike
				stems = stems[sort.Search(len(stems), func(i int) bool { return !strings.HasPrefix(stems[i], read) }):]
				continue
			}
			if likeness := m.Likeness(stem); likeness > 0 && !yield(stem, likeness) {
				return
			}
			stems = stems[1:]
		}
	}
}

// read returns the state after a stem, or after as much of it as rules out a match.
func (m *Matcher) read(stem string) (state int, read string) {
	state = m.Start()
	for i := range len(stem) {
		state = m.Accept(state, stem[i])
		if state == 0 {
			return 0, stem[:i+1]
		}
	}
	return state, stem
}
