package excerpt

import (
	"strings"

	"nexus/internal/text/lazy"
)

// noProse matches a line that says nothing of its note: a heading, a rule, a picture, a tag of HTML, or only tags.
var noProse = lazy.Regexp(`^[\s>\x{FEFF}]*(?:$|#|[-=*_]{3,}\s*$|!\[|\[!\w+\]|<[/!a-z].*>\s*$|%%|` + "```" + `|\$\$)`)

// Opening returns the offset of a body's first line of prose, or else that of its first line.
func Opening(body string) int {
	at := 0
	for line := range strings.Lines(body[:min(len(body), 4*reach)]) {
		if !noProse.MatchString(line) && !IsPointer(line, 0) {
			return at + len(line) - len(strings.TrimLeft(line, " \t\uFEFF"))
		}
		at += len(line)
	}
	return len(body) - len(strings.TrimLeft(body, " \t\r\n\uFEFF"))
}

var address = lazy.Regexp(`https?://\S+|\^\[[^\]]*\]|[*_|` + "`" + `]+`)

// Start returns a body's first few sentences, as they are read aloud.
func Start(body string) string {
	const enough = 1000
	var start strings.Builder
	body = body[:runeStart(body, min(len(body), 4*reach))]
	for line := range strings.Lines(body[Opening(body):]) {
		if start.Len() < enough && !noProse.MatchString(line) {
			start.WriteString(address.ReplaceAllString(plain(line), " ") + " ")
		}
	}
	return strings.Join(strings.Fields(start.String()), " ")
}

var pointer = lazy.Regexp(`^[\s>]*(?:(?:[-*+]|\d+\.) +[*_]*\[[^\] ].|\[\^[^\]]*\]:|(?:\[\[[^\]]*\]\][\s,·|]*)+$)`)

// IsPointer reports whether the line that has an offset only leads elsewhere: an item of a list that starts with
// a link, a footnote, or a row of links.
func IsPointer(text string, at int) bool {
	const opening = 400
	start := strings.LastIndexByte(text[max(0, at-reach):at], '\n') + 1 + max(0, at-reach)
	line, _, _ := strings.Cut(text[start:min(len(text), start+opening)], "\n")
	return strings.Contains(line, "[") && pointer.MatchString(line)
}

var (
	greeting = lazy.Regexp(`(?i)^[^.!?\n]{0,60}?(?:^|\PL)` +
		`(?:hi|hey|hello|good morning|привет|здравствуй(?:те)?|добрый день)[ ,.!]`)
	// speaker matches the end of what comes before a colon: a name that starts a line or a sentence.
	speaker = lazy.Regexp(`(?:^|[\n.!?\]])[\s>*#-]*(\pL+(?: \pL+)?)\**(?: \([^)]*\))?$`)
)

// IsDialogue reports whether a body reads as one: it opens with a greeting, or two names take turns to speak.
func IsDialogue(body string) bool {
	const longestLabel, mostColons, leastTurns = 60, 20, 2
	if opening := body[Opening(body):]; greeting.MatchString(opening[:min(len(opening), 2*longestLabel)]) {
		return true
	}
	turns := map[string]int{}
	speakers := 0
	parts := strings.SplitN(body[:min(len(body), 8*reach)], ":", mostColons)
	for _, before := range parts[:len(parts)-1] {
		m := speaker.FindStringSubmatch(before[max(0, len(before)-longestLabel):])
		if m == nil {
			continue
		}
		turns[m[1]]++
		if turns[m[1]] == leastTurns {
			speakers++
		}
	}
	return speakers >= 2
}
