package mcp

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxResult bounds a result in bytes. It is well under what hosts cut at.
const maxResult = 24_000

// pageAt returns the page of a text at an offset, and how to get the next.
func pageAt(text string, offset int) (page, more string) {
	start := min(max(offset, 0), len(text))
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start--
	}
	page, more = cutShort(text[start:])
	if more == "" {
		return page, ""
	}
	end := start + len(page)
	return page, fmt.Sprintf("Cut at byte %d of %d. For the rest, call again with offset %d.\n", end, len(text), end)
}

// cutShort returns as much of a text as fits, to the end of a line if one is near, and says if that is not all.
func cutShort(text string) (page, more string) {
	if len(text) <= maxResult {
		return text, ""
	}
	end := maxResult
	if line := strings.LastIndexByte(text[:end], '\n'); line > maxResult/2 {
		end = line + 1
	}
	for end > 1 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], "The result was cut here.\n"
}
