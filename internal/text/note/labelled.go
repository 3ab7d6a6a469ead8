package note

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// label is a word that a credential follows, in lower case. Find looks at the text after it.
type label struct {
	text string
	find func(after string, isUpperCase bool) (value stretch, isFound bool)
}

var labels = []label{
	{"password", passwordAfter},
	{"passwd", passwordAfter},
	{"passphrase", passwordAfter},
	{"парол", passwordAfter},
	{"_pass", assignedPassword},
	{"pwd", assignedPassword},
	{"secret", assignedToken},
	{"token", assignedToken},
	{"токен", assignedToken},
	{"api_key", assignedToken},
	{"api-key", assignedToken},
	{"api key", assignedToken},
	{"apikey", assignedToken},
	{"ключ", assignedToken},
	{"access_key", assignedToken},
	{"accesskey", assignedToken},
	{"accountkey", assignedToken},
	{"private_key", assignedToken},
	{"bearer ", placed(`([\w+/.~=-]{16,})`, hasDigit)},
	{"authorization: basic ", placed(`([A-Za-z0-9+/=]{8,})`, isLiteral)},
	{"cookie: ", placed(`([\w.-]+=[^\s;'"]{16,}[^\n'"]*)`, isLiteral)},
	{"hooks.slack.com/services/", placed(`(\w+/\w+/\w{16,})`, isLiteral)},
	{"discord.com/api/webhooks/", placed(`(\d+/[\w-]{16,})`, isLiteral)},
	{"://", placed(`[^\s:/@]{0,100}:([^\s"'<>,]{3,200})@[\w\[]`, isNoPort)},
	{" -u ", placed(`["']?[\w.@-]{1,100}:([^\s"']{6,})`, isPassword)},
	{"mysql", placed(`\w{0,8} (?:[^\n]{0,200}? )?-p["']?([^\s"']{4,})`, isLiteral)},
	{"eyj", webToken},
}

// labelledIn finds the credentials that only the words before them, or their place, give away.
func labelledIn(text string) (found []stretch) {
	lower := lowerInPlace(text)
	for _, l := range labels {
		eachPlace(lower, l.text, func(start int) int {
			from := start + len(l.text)
			word := text[start:from]
			value, isFound := l.find(text[from:], word == strings.ToUpper(word))
			if isFound {
				found = append(found, stretch{from + value.start, from + value.end})
			}
			return from + value.end
		})
	}
	return found
}

// lowerInPlace keeps each offset, which strings.ToLower does not.
func lowerInPlace(text string) string {
	data := []byte(text)
	for at, r := range text {
		if 'A' <= r && r <= 'Z' || 'А' <= r && r <= 'Я' {
			utf8.EncodeRune(data[at:], unicode.ToLower(r))
		}
	}
	return string(data)
}

// placed finds the first group of a pattern, if that holds a credential.
func placed(expr string, holds func(value string) bool) func(string, bool) (stretch, bool) {
	rest := atStart(expr)
	return func(after string, _ bool) (stretch, bool) {
		m := rest.FindStringSubmatchIndex(after)
		if m == nil {
			return stretch{}, false
		}
		return stretch{m[2], m[3]}, holds(after[m[2]:m[3]])
	}
}

var (
	dottedRun      = atStart(`[\w.-]*`)
	restOfWebToken = atStart(`[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`)
)

// webToken is one whose label is its own start.
func webToken(after string, _ bool) (stretch, bool) {
	run := dottedRun.FindString(after)
	if rest := restOfWebToken.FindString(run); rest != "" {
		return stretch{-len("eyJ"), len(rest)}, true
	}
	return stretch{0, len(run)}, false
}

// assignment is the end of a label, a sign, and a value: in double quotes, in single ones, or bare.
var assignment = atStart(`(?i:[_ -]?(?:key|base|api)|[ьяи]){0,2}` + "[\\\\\"'`*\\]]{0,4}" + `[\t\pZ]{0,40}` +
	`(?:=>|:=|[:=—–>|]|is:?\pZ|-\pZ)[\t\pZ*]{0,40}\n?` +
	`(?:\\?"([^"\\\n]{1,400})\\?"|'([^'\n]{1,400})'|` + "[\"'`]?([^\\s\"'`<\\\\]+))")

// goesOn is where a bare value ends within a query string or a connection string.
var goesOn = atStart(`(.+?)[&;,][\w ]+=`)

// assigned returns the value that is given to a label.
func assigned(after string) (value stretch, text string, isQuoted bool) {
	m := assignment.FindStringSubmatchIndex(after)
	if m == nil {
		return value, "", false
	}
	value = stretch{max(m[2], m[4], m[6]), max(m[3], m[5], m[7])}
	text = after[value.start:value.end]
	if m[6] < 0 {
		return value, text, true
	}
	if first := goesOn.FindStringSubmatch(text); first != nil {
		text = first[1]
	}
	text = strings.TrimRight(text, ".,;")
	return stretch{value.start, value.start + len(text)}, text, false
}

func assignedToken(after string, _ bool) (stretch, bool) {
	value, text, _ := assigned(after)
	isWord := !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	return value, len(text) >= 16 && isWord && hasDigit(text)
}

// assignedPassword takes letters alone only where they can be no word of a sentence and no name in code.
func assignedPassword(after string, isUpperCase bool) (stretch, bool) {
	value, text, isQuoted := assigned(after)
	if utf8.RuneCountInString(text) < 6 {
		return value, false
	}
	isSetting := isQuoted && !strings.Contains(text, " ") || isUpperCase && strings.HasPrefix(after, "=")
	return value, isPassword(text) || isSetting && isLiteral(text)
}

var (
	// nextWords are the few that may stand between a password and its label in a sentence.
	nextWords = atStart(`\pL{0,2}(?:[ \t]+\S{1,64}){1,4}`)
	// technical is a word with digits that is often said of passwords: a hash, a path, a file or a setting.
	technical = atStart(`(?i).*(?:sha-?\d|argon|pbkdf|crypt|base64|utf-?\d|oauth|aes-?\d|[/=(]|\.\w{1,4}$)`)
)

func passwordAfter(after string, isUpperCase bool) (stretch, bool) {
	if value, isFound := assignedPassword(after, isUpperCase); isFound {
		return value, true
	}
	words := nextWords.FindString(after)
	for word := range strings.FieldsSeq(words) {
		word = strings.Trim(word, "\"'`«».,;:()")
		isMixed := hasDigit(word) && strings.ContainsFunc(word, unicode.IsLetter)
		if utf8.RuneCountInString(word) >= 8 && isMixed && !technical.MatchString(word) {
			start := strings.Index(words, word)
			return stretch{start, start + len(word)}, true
		}
	}
	return stretch{}, false
}

// notLiteral is a variable, a mask, a path, a call, or what documentation puts in a value's place.
var notLiteral = atStart(`\$(?:[A-Z_{(]|[a-z_]+$)|[<{\[%*/~]|` + Redacted + `|(?i:pass|password|token)$` +
	`|[\w.]+[(\[][^)\]]*(?:[)\]]*|[)\]][.(\[].*)$|(?i:.*(?:example|xxxx|your[_ -]|your(?:key|pass|token)))`)

func isLiteral(value string) bool { return !notLiteral.MatchString(value) }

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") && isLiteral(value) }

// isPassword asks for a digit or a sign, since "the password is stored there" gives none away.
func isPassword(value string) bool {
	if value == strings.ToLower(value) { // so it may be a word that is exclaimed
		value = strings.TrimSuffix(value, "!")
	}
	return strings.ContainsAny(value, "0123456789!@#$%^") && isLiteral(value)
}

var port = atStart(`\d+[/?]`)

func isNoPort(value string) bool { return !port.MatchString(value) && isLiteral(value) }
