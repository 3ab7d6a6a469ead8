package excerpt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nexus/internal/text/lazy"
)

// reach is how far from an offset the ends of its sentence are looked for, in bytes.
const reach = 2000

// Sentence returns the bounds of the one that has an offset. A heading, an item of a list and a table's row end one.
func Sentence(text string, at int) (start, end int) {
	start, end = paragraph(text, at)
	for _, cut := range cutsIn(text[start:end], start) {
		if cut > at {
			return start, cut
		}
		start = cut
	}
	return start, end
}

var blockStart = lazy.Regexp(`^[\s>]*(?:$|[#|]|!\[|[-*+] |\d+[.)] |---|` + "```" +
	`|\$\$|<!--|\[\^[^\]]*\]:|\**[\pL ]{1,24}:\**\s)`)

// paragraph joins the lines that were only wrapped.
func paragraph(text string, at int) (start, end int) {
	first, last := runeStart(text, max(0, at-reach)), runeStart(text, min(len(text), at+reach))
	lineStart := func(at int) int { return first + strings.LastIndexByte(text[first:at], '\n') + 1 }
	lineEnd := func(at int) int {
		line, _, _ := strings.Cut(text[at:last], "\n")
		return at + len(line)
	}
	isWrapped := func(lineBreak int) bool {
		before := strings.Trim(text[lineStart(lineBreak):lineBreak], " \t\r>\uFEFF")
		endsItself := strings.HasPrefix(before, "|") || noProse.MatchString(before)
		return !endsItself && !blockStart.MatchString(text[lineBreak+1:lineEnd(lineBreak+1)])
	}
	start, end = lineStart(at), lineEnd(at)
	for start > first && isWrapped(start-1) {
		start = lineStart(start - 1)
	}
	for end < last && isWrapped(end) {
		end = lineEnd(end + 1)
	}
	return start, end
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// ending matches what may end a sentence, with the quotes, emphasis and footnotes that close with it.
var ending = lazy.Regexp(`[.!?…]+(?:["'»”)*_]|\[\^[^\]]*\]|\^\[[^\]]*\])*[\s\pZ]+|[。！？]\s*`)

var abbreviations = strings.Fields("al approx cf dr etc fig mr mrs ms no prof st vs гг др им напр руб см ст тыс ул")

// cutsIn returns the offset of each sentence of a paragraph but the first, counted from base.
func cutsIn(text string, base int) (cuts []int) {
	for _, at := range ending.Compiled().FindAllStringIndex(text, -1) {
		before := text[:at[0]]
		word := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
		isShortened := utf8.RuneCountInString(word) == 1 || slices.Contains(abbreviations, strings.ToLower(word))
		isNumbering := strings.Trim(before, "0123456789 \t>#") == ""
		isInLink := strings.LastIndex(before, "[") > strings.LastIndex(before, "]")
		next, _ := utf8.DecodeRuneInString(text[at[1]:])
		goesOn := at[1] == len(text) || unicode.IsLower(next) && text[at[0]] < utf8.RuneSelf
		if !goesOn && !isNumbering && !isInLink && (!isShortened || text[at[0]] != '.') {
			cuts = append(cuts, base+at[1])
		}
	}
	return cuts
}
