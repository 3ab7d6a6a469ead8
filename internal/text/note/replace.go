package note

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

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

// replaceEach keeps a block id that follows the old text with the block that takes its place.
func replaceEach(data []byte, old, with string) []byte {
	idAt := endOfLikestBlock(with, old)
	pieces := bytes.Split(data, []byte(old))
	out := slices.Clone(pieces[0])
	for _, piece := range pieces[1:] {
		restOfLine, _, _ := bytes.Cut(piece, []byte("\n"))
		id := bytes.TrimSuffix(restOfLine, []byte("\r"))
		if !endsInBlockID.Match(id) {
			id = nil
		}
		out = append(out, slices.Concat([]byte(with[:idAt]), id, []byte(with[idAt:]), piece[len(id):])...)
	}
	return out
}

// endOfLikestBlock returns where the block of a text ends that has most words of an old text's last line.
// Of equals it takes the one with fewest others, and with no such word the last.
func endOfLikestBlock(text, old string) int {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	wanted := map[string]bool{}
	for word := range strings.FieldsFuncSeq(old[strings.LastIndexByte(old, '\n')+1:], isGap) {
		wanted[word] = true
	}
	end, mostShared, fewestOthers := len(text), 0, 0
	for _, block := range blocksOf(text) {
		shared, others := 0, 0
		for word := range strings.FieldsFuncSeq(text[block.from:block.to], isGap) {
			if wanted[word] {
				shared++
			} else {
				others++
			}
		}
		if shared > mostShared || shared == mostShared && others < fewestOthers {
			end, mostShared, fewestOthers = block.to, shared, others
		}
	}
	return end
}

// blocksOf cuts a text before each blank line, item and heading, and leaves out the line breaks between.
// One with code, a table or a quote stays whole, since an id cannot stand within those.
func blocksOf(text string) []byteRange {
	if unbroken.MatchString(text) {
		return []byteRange{{0, len(text)}}
	}
	var blocks []byteRange
	at, goesOn := 0, false
	for line := range strings.Lines(text) {
		words := strings.TrimSpace(line)
		if words != "" && (!goesOn || EndsParagraph(words)) {
			blocks = append(blocks, byteRange{from: at})
		}
		goesOn = words != ""
		if goesOn {
			blocks[len(blocks)-1].to = at + len(strings.TrimRight(line, "\r\n"))
		}
		at += len(line)
	}
	return blocks
}

var unbroken = lazy.Regexp("(?m)^\\s*(?:```|~~~|\\$\\$|[|>])")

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
