package words

import "unicode/utf8"

// Opening returns what every folded word with this term starts with, so that most others need no stemming.
// A stemmer cuts an ending off, and may then change the last two letters, as from "dying" to "die".
func Opening(term string) string {
	for range 2 {
		if _, size := utf8.DecodeLastRuneInString(term); size < len(term) {
			term = term[:len(term)-size]
		}
	}
	return term
}
