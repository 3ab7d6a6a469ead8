// Package present words the answers of the verbs, for a terminal and for MCP
// alike. What came from a note is kept on its line, with no control characters.
package present

import (
	"fmt"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// Text is an answer in words. Remarks are warnings and the like, which a
// terminal prints to stderr.
type Text struct{ Result, Remarks string }

func (t *Text) line(format string, args ...any) { t.Result += line(format, args...) }

func (t *Text) remark(format string, args ...any) { t.Remarks += line(format, args...) }

// line formats one line, whose text arguments cannot break it.
func line(format string, args ...any) string {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = note.OneLine(text)
		}
	}
	return strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n"
}

// lines formats a list in linear time.
func lines[T any](items []T, each func(T) string) string {
	var out strings.Builder
	for _, item := range items {
		out.WriteString(each(item))
	}
	return out.String()
}

// after returns text behind a separator, or nothing for no text.
func after(separator, text string) string {
	if text == "" {
		return ""
	}
	return separator + text
}

const maxListed = 30

// Findings lists warnings, up to a bound.
func Findings(findings []fault.Finding) string {
	text := lines(findings[:min(len(findings), maxListed)], func(f fault.Finding) string { return line("%s", f.String()) })
	if more := len(findings) - maxListed; more > 0 {
		text += line("… and %d more; --json lists all", more)
	}
	return text
}

// Refusal words an error with what to do next.
func Refusal(err error) string {
	e := fault.From(err)
	return note.Tidy(string(e.Code)+": "+e.Message+after("\n", e.Hint)) + "\n"
}
