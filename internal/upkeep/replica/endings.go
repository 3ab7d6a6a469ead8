package replica

import (
	"strings"
)

const byteOrderMark = "\uFEFF"

func withoutEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

func splitLines(text []byte) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(string(text), byteOrderMark)) {
		lines = append(lines, withoutEnding(line))
	}
	return lines
}

// joinLines gives each line the ending that it has in model, and a new one the ending of model's first.
func joinLines(lines []string, model []byte) []byte {
	out := []byte{} // nil would stand for no file
	text, marked := strings.CutPrefix(string(model), byteOrderMark)
	if marked {
		out = append(out, byteOrderMark...)
	}
	usual := usualEnding(text)
	endings := endingsByLine(text)
	for i, line := range lines {
		ending := usual
		if own := endings[line]; len(own) > 0 {
			endings[line] = own[1:]
			isLast := i == len(lines)-1 // only that one can do without a line break
			if isLast || strings.HasSuffix(own[0], "\n") {
				ending = own[0]
			}
		}
		out = append(out, line+ending...)
	}
	return out
}

func usualEnding(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// endingsByLine returns, for each line of a text, its ending each time that it occurs.
func endingsByLine(text string) map[string][]string {
	endings := map[string][]string{}
	for line := range strings.Lines(text) {
		content := withoutEnding(line)
		endings[content] = append(endings[content], line[len(content):])
	}
	return endings
}
