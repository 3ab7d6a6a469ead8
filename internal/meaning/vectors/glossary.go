package vectors

import (
	_ "embed"
	"slices"
	"strings"

	"nexus/internal/text/words"
)

//go:embed glossary.txt
var glossary string

// glossaryShare is what a translation from the glossary counts for. The word may be meant in its everyday sense.
const glossaryShare = 0.85

// translationsOf returns the stems that the glossary has for one in the other language.
func translationsOf(stem string) (others []string) {
	opening := words.Opening(stem)
	isSame := func(word string) bool { return strings.HasPrefix(word, opening) && words.Stem(word) == stem }
	for line := range strings.Lines(glossary) {
		if line[0] == '#' || !strings.Contains(line, opening) || !slices.ContainsFunc(strings.Fields(line), isSame) {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			other := words.Stem(word)
			if words.Cyrillic(other) != words.Cyrillic(stem) && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return others
}
