package subject

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"nexus/internal/text/lazy"
	"nexus/internal/text/words"
)

// cuesFile has a line for each cue, with the log odds that it adds to a prompt's being a proposal.
// tools/manner writes it.
//
//go:embed cues.txt
var cuesFile string

// latinName matches a name within a sentence, which in a prompt is mostly a product's.
var latinName = lazy.Regexp(`[a-zа-я,] [A-Z]\w`)

// politeStems tell how a user speaks, whatever they ask for.
var politeStems = stemsOf(`can you please pls можешь пожалуйста плиз`)

// Cues returns what a prompt's manner is told by: its stems, the first of them, and whether it has a name.
// Every prompt has the cue "*".
func Cues(text string) []string {
	cues := []string{"*"}
	words.Scan(text, func(w words.Word) { cues = append(cues, stemOf(text[w.Start:w.End])) })
	cues = slices.DeleteFunc(cues, func(cue string) bool { return politeStems()[cue] })
	if len(cues) > 1 {
		cues = append(cues, "^"+cues[1])
	}
	if latinName.MatchString(text) {
		cues = append(cues, "*name")
	}
	slices.Sort(cues)
	return slices.Compact(cues)
}

// weightOf weighs a long prompt as one of the length that the weights were learned on.
func weightOf(cues []string) (leaning float64) {
	const usualCues = 30
	for line := range strings.Lines(cuesFile) {
		cue, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, isThere := slices.BinarySearch(cues, cue); isThere {
			weight, _ := strconv.ParseFloat(number, 64) // as tools/manner printed it
			leaning += weight
		}
	}
	return leaning * min(1, usualCues/float64(len(cues)))
}
