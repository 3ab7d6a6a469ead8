package note

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
)

// Occurrences says how often the text to replace may stand in a note.
type Occurrences uint8

// Once refuses a text that stands there twice, and All replaces it everywhere.
const (
	Once Occurrences = iota
	All
)

// Replace puts with in the place of old, both taken literally. Line endings and Unicode composition follow the file.
func Replace(data []byte, old, with string, wanted Occurrences) ([]byte, error) {
	if old == "" {
		return nil, fault.New(fault.Usage, "the text to replace is empty").
			WithHint("Quote some text from the page, or use %s.", message.Flag("append"))
	}
	styled := inStyleOf(data, old)
	for _, form := range []string{styled, old, norm.NFC.String(styled), norm.NFD.String(styled)} {
		count := bytes.Count(data, []byte(form))
		if count == 0 {
			continue
		}
		if count > 1 && wanted == Once {
			lines := linesOf(data, form)
			return nil, fault.New(fault.Conflict, "%q occurs %d times, on lines %s", Clip(old, 60), count, lines).
				WithHint("Quote more of the text around it, or add %s.", message.Flag("all"))
		}
		with = inStyleOf(data, with)
		if len(data)+count*(len(with)-len(form)) > MaxBytes {
			return nil, fault.New(fault.Invalid, "the note would be over the limit of 16 MiB")
		}
		return replaceEach(data, form, with), nil
	}
	return nil, fault.New(fault.NotFound, "the text %q is not there", Clip(old, 60)).
		WithHint("Read the page again and quote it exactly.")
}

var endsInBlockID = lazy.Regexp(`^[ \t]+\^[A-Za-z0-9-]+[ \t]*$`)

// replaceEach leaves a block id on its line, where the new text only adds other blocks after the old.
func replaceEach(data []byte, old, with string) []byte {
	added, addsBlocks := blocksAfter(old, with)
	pieces := bytes.Split(data, []byte(old))
	out := slices.Clone(pieces[0])
	for _, piece := range pieces[1:] {
		restOfLine, _, _ := bytes.Cut(piece, []byte("\n"))
		id := bytes.TrimSuffix(restOfLine, []byte("\r"))
		if addsBlocks && endsInBlockID.Match(id) {
			out = append(out, slices.Concat([]byte(old), id, []byte(added), piece[len(id):])...)
		} else {
			out = append(append(out, with...), piece...)
		}
	}
	return out
}

// blocksAfter returns what a text has after an old one that it starts with, and whether that starts another block.
func blocksAfter(old, with string) (added string, startsBlock bool) {
	added, keepsOld := strings.CutPrefix(with, old)
	sameLine, below, hasBreak := strings.Cut(added, "\n")
	nextLine, _, _ := strings.Cut(below, "\n")
	endsBlock := strings.TrimSpace(nextLine) == "" || EndsParagraph(strings.TrimLeft(nextLine, " \t"))
	return added, keepsOld && hasBreak && strings.TrimSpace(sameLine) == "" && endsBlock
}

func linesOf(data []byte, text string) string {
	lines := indexLines(data)
	var numbers []string
	for at := 0; len(numbers) < 5; at += len(text) {
		i := bytes.Index(data[at:], []byte(text))
		if i < 0 {
			break
		}
		at += i
		numbers = append(numbers, fmt.Sprint(lines.at(at)))
	}
	return strings.Join(numbers, ", ")
}
