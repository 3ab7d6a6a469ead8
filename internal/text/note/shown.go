package note

import (
	"bytes"
	"slices"
)

// Span is a part of a note, as data[From:To], that Markdown's own rules must not be applied to.
type Span struct {
	From, To int
	// IsFormula is false of what a reader does not see: a comment, or a block's id.
	IsFormula bool
}

// Spans returns those of a note in their order, and none within another.
func Spans(data []byte) (spans []Span) {
	st := survey(data)
	slices.Sort(st.commentMarks)
	for marks := range slices.Chunk(st.commentMarks, 2) {
		margin := data[st.lines[st.lines.at(marks[0])-1]:marks[0]]
		if len(marks) == 2 {
			spans = append(spans, Span{From: marks[0], To: marks[1] + len("%%")})
		} else if isBlank(margin) { // within a line it may be a doubled per cent sign
			spans = append(spans, Span{From: marks[0], To: len(data)})
		}
	}
	for _, id := range st.blocks {
		before := bytes.TrimRight(data[:id.from-len("^")], " \t")
		spans = append(spans, Span{From: max(len(before), st.body), To: id.to})
	}
	for _, formula := range st.formulas {
		spans = append(spans, Span{From: formula.from, To: formula.to, IsFormula: true})
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.From - b.From })
	end := 0
	return slices.DeleteFunc(spans, func(s Span) bool {
		isWithin := s.From < end
		if !isWithin {
			end = s.To
		}
		return isWithin
	})
}
