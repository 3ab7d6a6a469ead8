package note

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nexus/internal/fault"
	"nexus/internal/text/message"
)

// ReadText reads at most limit bytes of text that a user supplied. A byte-order
// mark selects UTF-8 or UTF-16 and is dropped; anything else must be UTF-8.
func ReadText(r io.Reader, limit int) (string, error) {
	decoded := transform.NewReader(r, xunicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", fault.New(fault.Invalid, "the text is over the limit of %d MiB", limit>>20).WithHint("Split it.")
	}
	if m := NotText(data); m.Text != "" {
		return "", fault.New(fault.Invalid, "line %d: %s", m.Line, message.Stored(m.Text))
	}
	return string(data), nil
}

// eol returns the line ending that a file uses, going by its first line.
func eol(data []byte) string {
	if i := bytes.IndexByte(data, '\n'); i > 0 && data[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// inStyleOf gives text the line endings of data.
func inStyleOf(data []byte, text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if eol(data) == "\n" {
		return text
	}
	return strings.ReplaceAll(text, "\n", "\r\n")
}

// Restyle returns text as a replacement for old: with its byte-order mark, and
// with its CRLF unless text has line endings of its own choosing.
func Restyle(old []byte, text string) []byte {
	if !strings.Contains(text, "\r") {
		text = inStyleOf(old, text)
	}
	if bytes.HasPrefix(old, []byte(bom)) && !strings.HasPrefix(text, bom) {
		text = bom + text
	}
	return []byte(text)
}

func splice(data []byte, from, to int, text string) []byte {
	return slices.Concat(data[:from], []byte(text), data[to:])
}

// OneLine turns line breaks and other control characters into single spaces.
func OneLine(text string) string {
	if isSurelyOneLine(text) {
		return text
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.Join(words, " ")
}

// isSurelyOneLine looks at bytes alone, which is quick and settles nearly every text.
func isSurelyOneLine(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case c == ' ':
			if i == 0 || i == len(text)-1 || text[i-1] == ' ' {
				return false
			}
		case c < ' ', c == 0x7F:
			return false
		case c == 0xC2, c == 0xE2: // they start the controls and the usual spaces beyond ASCII
			return false
		}
	}
	return true
}

// Escape makes one line of text show as typed in Markdown: it can open no link,
// tag, comment, formula, code or HTML. Unescape reverses it.
func Escape(text string) string {
	if !strings.ContainsAny(text, "\\`*[]<$#%_~=^&") {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if isMarkup(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// isMarkup reports whether the byte at i could be read as more than itself.
func isMarkup(text string, i int) bool {
	before, after := byte(' '), byte(' ')
	if i > 0 {
		before = text[i-1]
	}
	if i+1 < len(text) {
		after = text[i+1]
	}
	switch c := text[i]; c {
	case '\\', '`', '*', '[', ']', '<', '$':
		return true
	case '#', '^':
		last, _ := utf8.DecodeLastRuneInString(text[:i])
		return i == 0 || unicode.IsSpace(last) || c == '^' && before == ']'
	case '~':
		return strings.IndexByte(text, c) != strings.LastIndexByte(text, c)
	case '%', '=':
		return before == c || after == c
	case '_':
		return !isWordByte(before) || !isWordByte(after)
	case '&':
		return after != ' ' && strings.Contains(text[i:min(i+10, len(text))], ";")
	}
	return false
}

func isWordByte(c byte) bool { return c >= utf8.RuneSelf || isDigit(c) || isASCIILetter(c) }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isASCIILetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

// escapable is what Escape and Prose may put a backslash before.
const escapable = "\\`*[]<$#%_~=^&!>+-.)"

// Unescape removes the backslashes that Escape adds.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		rest := text[i+1:]
		switch {
		case text[i] == '`' && strings.Contains(rest, "`"): // nothing in code is escaped
			closer := i + 1 + strings.IndexByte(rest, '`')
			out.WriteString(text[i:closer])
			i = closer
		case text[i] == '\\' && rest != "" && strings.IndexByte(escapable, rest[0]) >= 0:
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// Plain returns text as one escaped line of at most limit characters, with
// links reduced to their words.
func Plain(text string, limit int) string {
	return Escape(Clip(OneLine(Flatten(text)), limit))
}

// Quote returns text, escaped, as a block quote.
func Quote(text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		out.WriteString(strings.TrimRight("> "+Escape(line), " ") + "\n")
	}
	return out.String()
}

// Tidy gives text LF line endings, and drops other control characters and the
// space around it.
func Tidy(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\u2028' || r == '\u2029' || r == '\u0085':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, text)
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strings.TrimRightFunc(lines[i], unicode.IsSpace)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Code returns one line of text as a code span.
func Code(text string) string {
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	ticks := "``"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks + " " + text + " " + ticks
}

// CutCode reads the code span that Code wrote at the start of text.
func CutCode(text string) (code, rest string, ok bool) {
	inner := strings.TrimLeft(text, "`")
	ticks := text[:len(text)-len(inner)]
	if ticks == "" {
		return "", text, false
	}
	code, rest, ok = strings.Cut(inner, ticks)
	if len(ticks) > 1 {
		code = strings.TrimSuffix(strings.TrimPrefix(code, " "), " ")
	}
	return code, rest, ok
}

// Fence returns text as a fenced code block that nothing in it can close.
func Fence(info, text string) string {
	ticks := "```"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks + info + "\n" + strings.TrimSuffix(text, "\n") + "\n" + ticks + "\n"
}

// Clip shortens text to at most limit characters, and shows that it did.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	count := 0
	for i := range text {
		count++
		if count >= limit {
			return strings.TrimRight(text[:i], " ") + "…"
		}
	}
	return text
}
