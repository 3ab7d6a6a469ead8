package pdf

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// pageTexts gathers the Markdown of the pages, and the numbers of those whose words it lacks.
type pageTexts struct {
	strings.Builder
	lost, garbled []string
	// first is the text of the first page, and repeats counts the pages that have the same. differs is set by another.
	first   string
	repeats int
	differs bool
}

func (t *pageTexts) add(number int, p page) {
	switch {
	case p.isLost:
		t.lost = append(t.lost, strconv.Itoa(number))
	case isGarbled(p.text):
		t.garbled = append(t.garbled, strconv.Itoa(number))
	}
	if number == 1 {
		t.first = p.text
	} else if p.text == t.first {
		t.repeats++
	} else {
		t.differs = true
	}
	if lines := markdownLines(p.text); lines != "" {
		fmt.Fprintf(t, "## p. %d\n\n%s\n", number, lines)
	}
}

func (t *pageTexts) gaps() (gaps []message.Message) {
	if len(t.lost) > 0 && t.Len() > 0 { // or else it is all a scan
		gaps = append(gaps, message.New("these pages give no text, and may be scans: %s", message.List(t.lost, 10)))
	}
	if t.repeats > 0 && !t.differs && t.Len() > 0 {
		gaps = append(gaps, message.New("each page gives the same words, which may be the stamp on a scan"))
	}
	if len(t.garbled) > 0 {
		gaps = append(gaps, message.New("the fonts of these pages do not say which letters they draw: %s",
			message.List(t.garbled, 10)))
	}
	return gaps
}

// mended joins a word that a hyphen broke at the end of a line, for which PDFium has two marks,
// and spells ligatures out.
var mended = strings.NewReplacer("\x02", "", "\ufffe", "", "\u00ad", "",
	"ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

func markdownLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(note.Tidy(mended.Replace(text))) {
		line = note.OneLine(line)
		if line != "" {
			out.WriteString(note.EscapeLine(line) + "\n")
		}
	}
	return out.String()
}

// isGarbled reports whether a fifth of a text is no character that a writer would use.
func isGarbled(text string) bool {
	all, strange := 0, 0
	for _, r := range mended.Replace(text) {
		if unicode.IsSpace(r) {
			continue
		}
		all++
		if unicode.IsControl(r) || unicode.Is(unicode.Co, r) || r == unicode.ReplacementChar {
			strange++
		}
	}
	return strange > 10 && 5*strange > all
}
