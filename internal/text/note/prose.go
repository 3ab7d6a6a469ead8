package note

import (
	"bytes"
	"strings"

	"nexus/internal/text/lazy"
)

// blockStart matches up to the character that would make a line a list, a quote or a rule.
var blockStart = lazy.Regexp(`^(\d+)([.)](?: |$))|^()(>|[+-](?: |$)|--)`)

// Prose is Escape for a sentence that may start a line, and in which a whole [[link]] or `code` stays so.
func Prose(text string) string {
	text = OneLine(text)
	keepsCode := !strings.Contains(text, "``") // two runs of backticks would join
	data := []byte(text)
	var rest strings.Builder
	var kept []string
	for at := 0; at < len(text); {
		size := wholeLink(data[at:])
		if keepsCode && text[at] == '`' {
			size = len(codeSpan.FindString(text[at:]))
		}
		switch {
		case size > 0:
			kept = append(kept, text[at:at+size])
			rest.WriteString(slot)
		case strings.HasPrefix(text[at:], slot):
			size = len(slot)
		default:
			size = 1
			rest.WriteByte(text[at])
		}
		at += size
	}
	return escapeBlockStart(fillSlots(Escape(rest.String()), kept))
}

// EscapeLine is Escape for text that starts a line, where it could also open a list or a quote, or underline a heading.
func EscapeLine(text string) string {
	if strings.TrimSpace(text) == "=" {
		return `\=`
	}
	return escapeBlockStart(Escape(text))
}

func escapeBlockStart(line string) string {
	if strings.IndexAny(line, "0123456789>+-") != 0 { // which spares the pattern
		return line
	}
	return blockStart.ReplaceAllString(line, `$1$3\$2$4`)
}

// slot holds the place of what Prose keeps, while the rest is escaped.
const slot = "\uE000"

var codeSpan = lazy.Regexp("^`[^`<]+`")

// wholeLink measures the wikilink that text starts with, unless that could open other markup.
func wholeLink(text []byte) int {
	link, found := CutWikilink(text)
	if !found || link.Length == len("[[]]") || bytes.ContainsAny(text[2:link.Length-2], "[]<>`%$\\") {
		return 0
	}
	return link.Length
}

func fillSlots(text string, kept []string) string {
	var out strings.Builder
	for _, piece := range kept {
		before, after, _ := strings.Cut(text, slot)
		if piece[0] == '[' && strings.HasSuffix(before, "!") { // which would embed the page
			before = strings.TrimSuffix(before, "!") + `\!`
		}
		out.WriteString(before + piece)
		text = after
	}
	return out.String() + text
}

// Lines returns the lines of a text that say something, without their bullets.
func Lines(texts ...string) []string {
	var lines []string
	for line := range strings.Lines(Tidy(strings.Join(texts, "\n"))) {
		line = strings.TrimSpace(line)
		line = strings.TrimPrefix(line, "- ")
		line = strings.TrimPrefix(line, "* ")
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Paragraphs writes each line of a text as a paragraph of Prose.
func Paragraphs(text string) string {
	var out []string
	for line := range strings.Lines(Tidy(text)) {
		line = strings.TrimSpace(line)
		if line != "" {
			out = append(out, Prose(line))
		}
	}
	return strings.Join(out, "\n\n")
}

// SetAll sets several fields. An empty text removes its field.
func SetAll(data []byte, fields ...Pair) (_ []byte, err error) {
	for _, f := range fields {
		data, err = f.applyTo(data)
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (p Pair) applyTo(data []byte) ([]byte, error) {
	if !p.empty() {
		return Set(data, p.Key, p.Value)
	}
	have, _ := ParseFields(data)
	if _, there := have.Get(p.Key); !there {
		return data, nil
	}
	return Unset(data, p.Key)
}

func (p Pair) empty() bool {
	text := p.Value.String()
	return text == Text("").String() || text == Items().String()
}

// Given drops the fields that have no value.
func Given(fields ...Pair) []Pair {
	var given []Pair
	for _, f := range fields {
		if !f.empty() {
			given = append(given, f)
		}
	}
	return given
}

// TextField is a field of text.
func TextField(key, text string) Pair { return Pair{key, Text(text)} }

// PlainField is a field whose value, such as a date or a number, YAML reads as it stands.
func PlainField(key, value string) Pair {
	if value == "" {
		return TextField(key, "")
	}
	return Pair{key, Literal(value)}
}

// ListField is a field that holds a list of texts.
func ListField(key string, items ...string) Pair { return Pair{key, Items(items...)} }
