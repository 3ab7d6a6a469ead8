package gitrules

import "strings"

// glob is a compiled pattern. Like git it works on bytes, so "?" does not match a Cyrillic letter.
type glob []part

type part struct {
	kind    partKind
	accepts byteSet // of oneByte
}

type partKind uint8

const (
	oneByte    partKind = iota
	withinName          // "*"
	anything            // "**" at the end
	anyFolders          // "**/"
)

type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c>>6] |= 1 << (c & 63) }
func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }

func setOf(accepts func(c byte) bool) (set byteSet) {
	for c := range 256 {
		if accepts(byte(c)) {
			set.add(byte(c))
		}
	}
	return set
}

// compile returns false for a pattern that git takes as malformed, which matches nothing.
// With FoldCase, the text to match must be in lower case.
func (d Dialect) compile(pattern string) (glob, bool) {
	var parts glob
	for at := 0; at < len(pattern); {
		var next part
		size := 1
		switch c := pattern[at]; c {
		case '*':
			next.kind, size = stars(pattern, at)
		case '?':
			next.accepts = setOf(func(c byte) bool { return c != '/' })
		case '[':
			next.accepts, size = bracket(pattern[at:], d.FoldCase)
			if size == 0 {
				return nil, false
			}
		case '\\':
			if at+1 == len(pattern) {
				return nil, false
			}
			next.accepts.add(pattern[at+1])
			size = 2
		default:
			if d.FoldCase {
				c = lowerByte(c)
			}
			next.accepts.add(c)
		}
		parts = append(parts, next)
		at += size
	}
	return parts, true
}

// stars reads the run of stars at an offset. Two cross folders only if they are a whole name.
func stars(pattern string, at int) (kind partKind, size int) {
	rest := strings.TrimLeft(pattern[at:], "*")
	size = len(pattern) - at - len(rest)
	switch {
	case size == 1, at > 0 && pattern[at-1] != '/':
		return withinName, size
	case strings.HasPrefix(rest, "/"):
		return anyFolders, size + 1
	case rest == "", strings.HasPrefix(rest, `\/`):
		return anything, size
	}
	return withinName, size
}

// bracket reads the "[…]" that text starts with. Its size is 0 if it is malformed.
func bracket(text string, foldCase bool) (accepts byteSet, size int) {
	at := 1
	negated := strings.HasPrefix(text, "[!") || strings.HasPrefix(text, "[^")
	if negated {
		at++
	}
	var listed byteSet
	rangeStart := -1
	first := at
	for ; at < len(text); at++ {
		c, rest := text[at], text[at+1:]
		name, isClass := className(text[at:])
		switch {
		case c == ']' && at > first:
			return setOf(func(c byte) bool { return listed.has(c) != negated && c != '/' }), at + 1
		case isClass:
			ranges, known := classes[name]
			if !known {
				return accepts, 0
			}
			for i := 0; i < len(ranges); i += 2 {
				listed.addRange(ranges[i], ranges[i+1], foldCase)
			}
			at += len("[:]") + len(name)
			rangeStart = -1
		case c == '-' && rangeStart >= 0 && rest != "" && rest[0] != ']':
			at = pastEscape(text, at+1)
			listed.addRange(byte(rangeStart), text[at], foldCase)
			rangeStart = -1
		default:
			at = pastEscape(text, at)
			listed.add(text[at])
			rangeStart = int(text[at])
		}
	}
	return accepts, 0
}

func pastEscape(text string, at int) int {
	if text[at] == '\\' && at+1 < len(text) {
		return at + 1
	}
	return at
}

func (s *byteSet) addRange(from, to byte, foldCase bool) {
	for c := int(from); c <= int(to); c++ {
		s.add(byte(c))
		if foldCase {
			s.add(lowerByte(byte(c)))
		}
	}
}

// className returns the "digit" of a text that starts with "[:digit:]".
func className(text string) (string, bool) {
	rest, opens := strings.CutPrefix(text, "[:")
	inside, _, closes := strings.Cut(rest, "]")
	name, named := strings.CutSuffix(inside, ":")
	return name, opens && closes && named
}

// classes holds each class as pairs of a first and a last byte.
var classes = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
	"punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
}

func lowerByte(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// lower folds ASCII only, as git does.
func lower(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= 'A' && r <= 'Z' }) {
		return text
	}
	folded := []byte(text)
	for i, c := range folded {
		folded[i] = lowerByte(c)
	}
	return string(folded)
}

// matches keeps every offset that the parts so far can reach, so no pattern takes exponential time.
func (g glob) matches(text string) bool {
	var room [256]bool
	reached := room[:]
	if len(text) >= len(room) {
		reached = make([]bool, len(text)+1)
	}
	reached = reached[:len(text)+1]
	reached[0] = true
	for i := range g {
		g[i].advance(reached, text)
	}
	return reached[len(text)]
}

func (p *part) advance(reached []bool, text string) {
	switch p.kind {
	case oneByte:
		for i := len(text); i > 0; i-- {
			reached[i] = reached[i-1] && p.accepts.has(text[i-1])
		}
		reached[0] = false
	case withinName, anything:
		for i := range len(text) {
			reached[i+1] = reached[i+1] || reached[i] && (p.kind == anything || text[i] != '/')
		}
	case anyFolders:
		begun := false
		for i := range len(text) {
			begun = begun || reached[i]
			reached[i+1] = reached[i+1] || begun && text[i] == '/'
		}
	}
}
