package note

import (
	"slices"
	"strings"
)

// Redacted stands where a credential stood.
const Redacted = "‹redacted›"

// Redact takes the credentials out of a text, and counts them.
//
// It finds more than FindSecrets, which refuses a write and so must be sure:
// also a password or a token that only its label or its place gives away.
func Redact(text string) (clean string, count int) {
	found := slices.Concat(issuedIn(text), labelledIn(text))
	if len(found) == 0 {
		return text, 0
	}
	slices.SortFunc(found, func(a, b stretch) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range found {
		if s.start >= done {
			out.WriteString(text[done:s.start] + Redacted)
			count++
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:], count
}

// stretch is text[start:end].
type stretch struct{ start, end int }

// eachPlace calls take where each prefix starts. It goes on after the end that take returns, if that is further.
func eachPlace(text, prefix string, take func(start int) (end int)) {
	for at := 0; ; {
		i := strings.Index(text[at:], prefix)
		if i < 0 {
			return
		}
		at = max(at+i+len(prefix), take(at+i))
	}
}

// issuedIn finds the whole of each credential that FindSecrets would.
func issuedIn(text string) (found []stretch) {
	data := []byte(text)
	for _, c := range credentials {
		eachPlace(text, c.prefix, func(start int) int {
			isEscaped := endsInEscape(text[:start]) && c.startsAt(data[start:], 0)
			if !isEscaped && !c.startsAt(data, start) {
				return start
			}
			rest := start + len(c.prefix)
			end := rest + len(c.rest.FindString(text[rest:]))
			if c.kind == privateKeyKind {
				end += len(restOfPrivateKey.FindString(text[end:]))
			}
			if c.inWord { // a bot's token starts with its number
				start = len(strings.TrimRight(text[:start], "0123456789"))
			}
			found = append(found, stretch{start, end})
			return end
		})
	}
	return found
}

// escapeAtEnd is a line break in JSON or a character in a URL, whose last letter is no part of a word.
var escapeAtEnd = atStart(`(?s).*(?:\\[nrt]|%[0-9A-Fa-f]{2})$`)

func endsInEscape(text string) bool {
	return escapeAtEnd.MatchString(text[max(0, len(text)-len("%20")):])
}

// restOfPrivateKey goes to the block's last line or, where that was cut off, over the lines of the key.
var restOfPrivateKey = atStart(
	`(?:[\sA-Za-z0-9+/=>"',\\])*-----END [A-Z ]*-----|=*(?:(?:\s|\\n|>)+[A-Za-z0-9+/=]{16,})*`)
