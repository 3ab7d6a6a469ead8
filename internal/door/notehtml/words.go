package notehtml

import (
	"html"
	"html/template"
	"slices"
	"strings"

	"nexus/internal/text/words"
)

// Words are those of a query, to be marked in any of their forms. The last one may be half typed.
type Words struct {
	terms   []string
	opening string
}

// WordsOf leaves out a query's filters, its exclusions, and the words that every text has, unless it has no others.
func WordsOf(query string) Words {
	if w := wordsOf(query, words.IsStop); len(w.terms) > 0 {
		return w
	}
	return wordsOf(query, func(string) bool { return false })
}

func wordsOf(query string, isLeftOut func(word string) bool) (w Words) {
	for _, piece := range strings.Fields(query) {
		key, _, hasColon := strings.Cut(strings.ToLower(piece), ":")
		if piece[0] == '-' || hasColon && slices.Contains(strings.Fields("tag type status by in since"), key) {
			continue
		}
		words.Scan(piece, func(found words.Word) {
			if word := words.Fold(piece[found.Start:found.End]); !isLeftOut(word) {
				w.terms, w.opening = append(w.terms, words.Stem(word)), word
			}
		})
	}
	return w
}

func (w Words) has(word string) bool {
	const shortestOpening = 2 // bytes
	folded := words.Fold(word)
	isCompletion := len(w.opening) >= shortestOpening && strings.HasPrefix(folded, w.opening) && !words.IsStop(folded)
	return isCompletion || slices.Contains(w.terms, words.Stem(folded))
}

// Mark returns a plain text with a mark around each of them.
func (w Words) Mark(text string) template.HTML {
	var out strings.Builder
	done := 0
	words.Scan(text, func(found words.Word) {
		if word := text[found.Start:found.End]; found.Start >= done && w.has(word) {
			out.WriteString(html.EscapeString(text[done:found.Start]) + wordMark + html.EscapeString(word) + "</mark>")
			done = found.End
		}
	})
	return template.HTML(out.String() + html.EscapeString(text[done:]))
}
