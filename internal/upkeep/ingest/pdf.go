package ingest

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"

	"nexus/internal/text/note"
)

// readPDF returns the text of each page under a heading with its number.
func (s *Source) readPDF() (extracted, error) {
	reader, err := pdf.NewReader(bytes.NewReader(s.Data), int64(len(s.Data)))
	if err != nil {
		return extracted{}, err
	}
	var out strings.Builder
	for number := 1; number <= reader.NumPage() && out.Len() < note.MaxBytes; number++ {
		page := reader.Page(number)
		if page.V.IsNull() {
			continue
		}
		if text := pageText(page.Content().Text); text != "" {
			fmt.Fprintf(&out, "## p. %d\n\n%s\n\n", number, text)
		}
	}
	title := reader.Trailer().Key("Info").Key("Title").Text()
	return extracted{title: title, text: out.String()}, nil
}

// pageText joins glyphs into lines.
func pageText(glyphs []pdf.Text) string {
	var out strings.Builder
	for i, g := range glyphs {
		if i > 0 {
			out.WriteString(gapBetween(glyphs[i-1], g))
		}
		if g.S != "\n" && g.S != "\uFFFD" {
			out.WriteString(g.S)
		}
	}
	var lines []string
	for line := range strings.Lines(out.String()) {
		line = note.OneLine(line)
		if line != "" {
			lines = append(lines, note.Escape(line))
		}
	}
	return strings.Join(lines, "\n")
}

// gapBetween returns a line break, a space or nothing. Many PDFs have no space characters, only gaps.
func gapBetween(last, next pdf.Text) string {
	size := max(math.Abs(last.FontSize), 1)
	advance := next.X - last.X
	switch {
	case math.Abs(next.Y-last.Y) > size/2:
		return "\n"
	case last.W > 0 && advance-last.W > size/7:
		return " "
	case last.W == 0 && advance > size: // the font gives no widths
		return " "
	}
	return ""
}
