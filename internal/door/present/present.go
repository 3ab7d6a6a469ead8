// Package present puts the answers of the verbs into words, for a terminal and for MCP
// alike. What came from a note is kept on its line, with no control characters.
package present

import (
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Text is an answer in words. Remarks are warnings and the like, which a terminal prints to stderr.
type Text struct{ Result, Remarks Passage }

// Passage is lines that a door has yet to word, since some name a flag or a command.
type Passage []message.Part

// In words it.
func (p Passage) In(v message.Voice) string {
	var out strings.Builder
	for _, part := range p {
		out.WriteString(part.In(v))
	}
	return out.String()
}

// String words it for the command line.
func (p Passage) String() string { return p.In(message.Voice{}) }

// Verbatim returns an answer that is printed as it is.
func Verbatim(text string) Text { return Text{Result: Passage{verbatim(text)}} }

type verbatim string

func (text verbatim) In(message.Voice) string { return string(text) }

func (p *Passage) add(text string) { *p = append(*p, verbatim(text)) }

// line adds one line, whose text arguments cannot break it.
func (p *Passage) line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = note.OneLine(arg)
		case message.Listed:
			args[i] = note.OneLine(arg.String())
		}
	}
	*p = append(*p, line{message.New(format, args...)})
}

type line struct{ message.Message }

func (l line) In(v message.Voice) string { return strings.TrimRight(l.Message.In(v), " ") + "\n" }

// aside is a part of a line that is left out at a door which lacks the flag that it names.
type aside struct{ message.Message }

func (a aside) In(v message.Voice) string {
	if !a.CanBeFollowed(v) {
		return ""
	}
	return a.Message.In(v)
}

var jsonListsAll = aside{message.New("; %s lists all", message.Flag("json"))}

// after returns text behind a separator, or nothing for no text.
func after(separator, text string) string {
	if text == "" {
		return ""
	}
	return separator + text
}

const maxListed = 30

// first returns the first n items, and counts the others.
func first[T any](items []T, n int) (shown []T, more int) {
	shown = items[:min(n, len(items))]
	return shown, len(items) - len(shown)
}

// list words the items, or says that there are none.
func list[T any](items []T, none string, each func(*Passage, T)) (t Text) {
	shown, more := first(items, 200)
	for _, item := range shown {
		each(&t.Result, item)
	}
	if len(items) == 0 {
		t.Remarks.line("%s", none)
	}
	if more > 0 {
		t.Remarks.line("Showing %d of %d%s.", len(shown), len(items), jsonListsAll)
	}
	return t
}

type finding struct{ fault.Finding }

func (f finding) In(v message.Voice) string { return note.OneLine(f.Finding.In(v)) + "\n" }

// Findings lists warnings, up to a bound.
func Findings(findings []fault.Finding) (p Passage) {
	shown, more := first(findings, maxListed)
	for _, f := range shown {
		p = append(p, finding{f})
	}
	if more > 0 {
		p.line("… and %d more%s", more, jsonListsAll)
	}
	return p
}

// Refusal words an error with what to do next.
func Refusal(err error, v message.Voice) string {
	e := fault.From(err).WordedIn(v)
	return note.Tidy(string(e.Code)+": "+e.Message+after("\n", e.Hint)) + "\n"
}
