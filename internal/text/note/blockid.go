package note

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
)

// This file finds the text that a ^block id stands for.

var itemStart = lazy.Regexp(`(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]`)

func endsInLoneID(block []byte) bool {
	block = bytes.TrimSpace(block)
	return block[bytes.LastIndexByte(block, '\n')+1] == '^'
}

// Embedded is Section for an embed, which shows a list's item with all that stands under it.
func Embedded(data []byte, anchor string) ([]byte, error) {
	text, line, err := Section(data, anchor)
	if err != nil || !strings.HasPrefix(anchor, "^") || !itemStart.Match(text) || endsInLoneID(text) {
		return text, err
	}
	margin := text[:len(text)-len(bytes.TrimLeft(text, " \t"))]
	ownLines := len(slices.Collect(bytes.Lines(text)))
	var item []byte
	for i, written := range slices.Collect(bytes.Lines(data))[line-1:] {
		inner, hasMargin := bytes.CutPrefix(written, margin)
		isUnder := isBlank(written) || hasMargin && isBlank(inner[:1])
		if i >= ownLines && !isUnder {
			break
		}
		item = append(item, inner...)
	}
	return item, nil
}

// blockAt returns the paragraph or the list item that a ^block id ends. An id may also stand alone, after a blank line.
func blockAt(data []byte, anchor string) (text []byte, line int, err error) {
	const linesBefore, lineEnd = `(?im)(?:^[^\r\n]+\r?\n)*?(?:^\r?\n)?^.*`, `[ \t]*(?:\r?\n|\z)`
	body, _ := Body(data)
	m := regexp.MustCompile(linesBefore + regexp.QuoteMeta(anchor) + lineEnd).FindIndex(body)
	if m == nil || !Parse(data).HasAnchor(anchor) {
		return nil, 0, fault.New(fault.NotFound, "there is no block %q", anchor)
	}
	text = bytes.TrimLeft(body[m[0]:m[1]], "\r\n")
	if i := bytes.LastIndex(text, []byte("\n\n")); i >= 0 && !bytes.HasPrefix(text[i+2:], []byte("^")) {
		text = text[i+2:]
	}
	if items := itemStart.FindAllIndex(text, -1); len(items) > 0 && !endsInLoneID(text) {
		text = text[items[len(items)-1][0]:]
	}
	end := len(data) - len(body) + m[1]
	return text, indexLines(data).at(end - len(text)), nil
}
