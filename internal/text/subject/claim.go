package subject

import (
	"slices"
	"strings"

	"nexus/internal/text/lazy"
)

// reasonStart matches where a sentence turns from what to why.
var reasonStart = lazy.Regexp(`(?i)[:;.] | [—–-] | \(` +
	`|,? (?:because|since|потому что|так как|поскольку|чтобы|из-за) ` +
	`|, (?:as|so|which|after|иначе|ведь) `)

// shortestClaim is how many words come before a reason. What is shorter, such as "Database:", is a label.
const shortestClaim = 3

// Claim returns the start of a sentence, without the reason that follows.
func Claim(text string) string {
	for _, at := range reasonStart.FindAllStringIndex(text, -1) {
		if claim := text[:at[0]]; len(strings.Fields(claim)) >= shortestClaim {
			return claim
		}
	}
	return text
}

// changeWords are how the words start that tell of a change.
var changeWords = strings.Fields("instead longer anymore rather switch migrat replac drop revert " +
	"теперь вместо переход перешл переезж перевод перенос заменя меняем отказ")

// TellsOfChange reports whether a sentence says that something was otherwise before.
func TellsOfChange(text string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		startsIt := func(start string) bool { return strings.HasPrefix(word, start) }
		if strings.TrimRight(word, ",.;:") == "now" || slices.ContainsFunc(changeWords, startsIt) {
			return true
		}
	}
	return false
}
