package note

import (
	"regexp"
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
			end := rest + len(c.rest().FindString(text[rest:]))
			if c.kind == privateKeyKind {
				end += len(restOfPrivateKey().FindString(text[end:]))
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
var escapeAtEnd = pattern(`(?s).*(?:\\[nrt]|%[0-9A-Fa-f]{2})$`)

func endsInEscape(text string) bool {
	return escapeAtEnd().MatchString(text[max(0, len(text)-len("%20")):])
}

// restOfPrivateKey goes to the block's last line or, where that was cut off, over the lines of the key.
var restOfPrivateKey = pattern(
	`(?:[\sA-Za-z0-9+/=>"',\\])*-----END [A-Z ]*-----|=*(?:(?:\s|\\n|>)+[A-Za-z0-9+/=]{16,})*`)

// label is what a credential follows, in lower case. The first group of its pattern is the credential.
type label struct {
	text  string
	rest  func() *regexp.Regexp
	holds func(value string) bool
}

const (
	assignment = "[\"'`*]*[ \\t]*(?:=>|:=|[:=—]| is | - )[ \\t*]*[\"'`]?"
	tokenValue = `([\w+/~-][\w+/.~=-]{15,})`
)

var (
	password = pattern(assignment + "([^\\s\"'`,;&]{6,})")
	token    = pattern(assignment + tokenValue)
	bearer   = pattern(tokenValue)
)

// The Russian labels lack their first letter, which may be a capital.
var labels = []label{
	{"password", password, isPassword},
	{"passwd", password, isPassword},
	{"passphrase", password, isPassword},
	{"ароль", password, isPassword},
	{"://", pattern(`[^\s:/@]*:([^\s/@]{3,})@`), isLiteral},
	{"secret", token, isToken},
	{"token", token, isToken},
	{"окен", token, isToken},
	{"api_key", token, isToken},
	{"api-key", token, isToken},
	{"api key", token, isToken},
	{"apikey", token, isToken},
	{"access_key", token, isToken},
	{"accesskey", token, isToken},
	{"secret_key", token, isToken},
	{"private_key", token, isToken},
	{"bearer ", bearer, isToken},
	{"authorization: basic ", pattern(`([A-Za-z0-9+/=]{8,})`), isLiteral},
}

var webToken = pattern(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`)

// longestLabelled bounds how far a pattern looks, so that no text takes quadratic time.
const longestLabelled = 4 << 10

func labelledIn(text string) (found []stretch) {
	ahead := func(from int) string { return text[from:min(len(text), from+longestLabelled)] }
	lower := lowerASCII(text)
	for _, l := range labels {
		eachPlace(lower, l.text, func(start int) int {
			from := start + len(l.text)
			m := l.rest().FindStringSubmatchIndex(ahead(from))
			if m == nil {
				return start
			}
			value := stretch{from + m[2], from + m[3]}
			if l.holds(text[value.start:value.end]) {
				found = append(found, value)
			}
			return value.end
		})
	}
	eachPlace(text, "eyJ", func(start int) int {
		end := start + len(webToken().FindString(ahead(start)))
		if end > start {
			found = append(found, stretch{start, end})
		}
		return end
	})
	return found
}

// lowerASCII keeps each offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	data := []byte(text)
	for i, c := range data {
		if isASCIILetter(c) {
			data[i] = c | 0x20
		}
	}
	return string(data)
}

// isLiteral tells a value from a variable, a mask and a placeholder.
func isLiteral(value string) bool {
	isCode := strings.ContainsAny(value[:1], "$<{[%*") || strings.HasPrefix(value, Redacted)
	return !isCode && !isPlaceholder([]byte(value))
}

// isPassword asks for a digit or a sign, since "the password is stored there" gives none away.
func isPassword(value string) bool {
	isCall := strings.ContainsAny(value, "([")
	return isLiteral(value) && !isCall && strings.ContainsAny(strings.TrimRight(value, "!?"), "0123456789!@#$%^")
}

func isToken(value string) bool { return isLiteral(value) && strings.ContainsAny(value, "0123456789") }
