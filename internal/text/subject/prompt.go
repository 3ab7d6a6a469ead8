package subject

import (
	"maps"
	"slices"
	"strings"

	"nexus/internal/text/lazy"
	"nexus/internal/text/words"
)

// Prompt is what someone has asked an agent to do, read once to be compared with many sentences.
type Prompt struct {
	ix *Index
	v  vector
	// stems are those of its words, and parts those of what its longer words may be made of.
	stems, parts stemSet
	// sounds has the share of each stem of the index that is a word of its gist in the other script.
	sounds map[string]float64
	// leaning is over 0 where it reads like a proposal, and under 0 where it reads like a chore.
	leaning float64
	// gist is the words at its ends, which are all that there is time to read closely.
	gist string
}

// pasted matches what is no part of the asking: a block of code, an indented line that is no item of a list,
// and a further line that has a place in a file.
var pasted = lazy.Regexp("(?s:```.*?(?:```|$))" + `|\n(?:\t|  +)(?:[^-*\s\d]|\d+[^.)\d]).*|\n.*\.\w{1,4}:\d.*`)

// Prompt reads one.
func (ix *Index) Prompt(text string) Prompt {
	const readBytes, askedBytes = 20_000, 2_000
	text = strings.ReplaceAll(endsOf(text, readBytes), "\r\n", "\n")
	asked := pasted.ReplaceAllString(text, "\n")
	hasPaste := asked != text
	asked = endsOf(asked, askedBytes)

	p := Prompt{
		ix:      ix,
		v:       ix.vectorOf(ix.reader.read(asked)),
		stems:   stemSet{},
		parts:   stemSet{},
		sounds:  map[string]float64{},
		leaning: leaningOfRequest(asked, hasPaste),
		gist:    gistOf(asked),
	}
	words.Scan(asked, func(w words.Word) { p.take(asked[w.Start:w.End]) })
	if len(ix.texts) > 0 {
		words.Scan(p.gist, func(w words.Word) { p.takeSounds(p.gist[w.Start:w.End]) })
	}
	return p
}

// Gist returns as much of both its ends as a model can read in a moment.
// It is empty for one such as "let's go on", which has too few words of its own to be near to anything.
func (p Prompt) Gist() string {
	const fewest = 2
	own := 0
	for stem := range p.stems {
		if !everydayStems()[stem] && !generalStems()[stem] && !proposingStems()[stem] {
			own++
		}
	}
	if own < fewest {
		return ""
	}
	return p.gist
}

func gistOf(text string) string {
	const first, last = 10, 18
	all := strings.Fields(text)
	if len(all) > first+last {
		all = slices.Delete(all, first, len(all)-last)
	}
	return strings.Join(all, " ")
}

// endsOf keeps the start and the end of a long text, where people say what they want of it.
func endsOf(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:size/2] + "\n" + text[len(text)-size/2:]
}

func (p Prompt) take(word string) {
	m := p.ix.reader.meaningOf(word)
	if m.word == 0 || p.stems[m.stem] {
		return
	}
	p.stems[m.stem] = true
	if everydayStems()[m.stem] {
		return
	}
	for _, part := range partsOf(words.Fold(word)) {
		p.parts[words.Stem(part)] = true
	}
}

func (p Prompt) takeSounds(word string) {
	m := p.ix.reader.meaningOf(word)
	if m.word == 0 || everydayStems()[m.stem] || words.IsIdentifier(word) {
		return
	}
	for stem, share := range p.ix.standInsOf(word, Sense{}) {
		p.sounds[stem] = max(p.sounds[stem], share)
	}
}

// partsOf returns each start and end of a word that could be a word in it, as in "sqlite3" and "denoise".
func partsOf(word string) (parts []string) {
	const shortest, shortestRussianRest, longestWhole = 5, 4, 24
	letters := []rune(word)
	longest := len(letters) - 1
	if words.Russian(word) { // whose short prefixes make another word: "сохранение" is no "хранение"
		longest = len(letters) - shortestRussianRest
	}
	for n := shortest; n <= longest && len(letters) <= longestWhole; n++ {
		parts = append(parts, string(letters[:n]), string(letters[len(letters)-n:]))
	}
	return parts
}

// Near returns the wanted sentences of the index that share most with the prompt, or are nearest to it in sense.
func (p Prompt) Near(sense Sense, wanted func(int) bool) []Match {
	const maxWeighed = 25
	v := vector{terms: slices.Clone(p.v.terms)}
	for _, stem := range slices.Concat(slices.Sorted(maps.Keys(p.parts)), slices.Sorted(maps.Keys(p.sounds))) {
		k := tokenOf(rootOf(stem)).key()
		if p.ix.chains[k].length > 0 {
			v.add(term{key: k, weight: 1, rarity: p.ix.rarity(k), fit: 1})
		}
	}
	return p.ix.withNearest(p.ix.sharingMost(v, maxWeighed, wanted), sense, nearCosine, wanted)
}
