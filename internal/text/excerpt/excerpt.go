// Package excerpt takes short plain text from a note: the sentences at a place, or those that it opens with.
package excerpt

import (
	"strings"
	"unicode/utf8"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// Two sentences are shown where they have no more than bothLetters, or the first has fewer than fragmentLetters.
const bothLetters, fragmentLetters = 200, 50

// At returns the sentence that has an offset, and the next if both are short, in at most so many letters.
// A heading is followed by the text under it.
func At(text string, at, letters int) string {
	start, end := Sentence(text, at)
	shown := plain(text[start:end])
	if length(shown) > letters {
		return part(plain(text[start:at]+place+text[at:end]), letters)
	}
	isHeading := strings.HasPrefix(strings.TrimPrefix(text[start:end], "\uFEFF"), "#")
	gap := text[end : len(text)-len(strings.TrimLeft(text[end:], " \t\r\n"))]
	next := sentenceFrom(text, end+len(gap))
	isSameParagraph := gap == ""
	bothFit := length(shown+next) < letters
	switch {
	case next == "":
		return shown
	case isHeading:
		return note.Clip(shown+": "+next, letters)
	case bothFit && strings.HasSuffix(shown, ":"),
		bothFit && isSameParagraph && (length(shown) < fragmentLetters || length(shown+next) < bothLetters):
		return shown + " " + next
	}
	return shown
}

// sentenceFrom returns the one that starts at an offset, or "" where another section or no prose does.
func sentenceFrom(text string, at int) string {
	for _, other := range []string{"#", "---", "<!--", "```", "$$"} {
		if strings.HasPrefix(text[at:], other) {
			return ""
		}
	}
	_, end := Sentence(text, at)
	return plain(text[at:max(at, end)])
}

// place is a private character that keeps an offset while the markup around it goes.
const place = "\uE000"

// part shows, of a sentence that is too long, a little before its place and as much as fits after it.
func part(sentence string, letters int) string {
	before, after, isShown := strings.Cut(sentence, place)
	if !isShown { // it was in a link's address
		return note.Clip(sentence, letters)
	}
	kept := max(letters/4, letters-length(after)-2)
	if runes := []rune(before); len(runes) > kept {
		before = string(runes[len(runes)-kept:])
		if _, words, hasSpace := strings.Cut(before, " "); hasSpace {
			before = words
		}
		before = "…" + before
	}
	return note.Clip(strings.TrimSpace(before+after), letters)
}

func length(text string) int { return utf8.RuneCountInString(text) }

// decoration costs tokens and says nothing: bold, footnotes, a table's rule, and the marks that start a line.
var decoration = lazy.Regexp(`\*\*([^*\s][^*]*)\*\*|\[\^[^\]\s]*\]|(?m)^\|[-:| ]+\|\s*$|^[\s>\x{FEFF}]*(?:#+ |[-*+] )?`)

func plain(markdown string) string {
	return note.OneLine(decoration.ReplaceAllString(note.Flatten(strings.ToValidUTF8(markdown, "")), "$1"))
}
