package notehtml

import (
	"bytes"
	"fmt"
	"html"
	"strconv"
	"strings"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/internal/text/tex"
)

// This file takes out of a note, before it is parsed, what Markdown's rules would change or show:
// its formulas, comments and block ids.

// standInMark is no character, and is in no text once mask has seen it.
const standInMark = "\uFDD0"

var standIn = lazy.Regexp(`\$` + standInMark + `(\d+)\$`)

// mask returns a note's body with a stand-in for each formula. It also finds the spot in that.
func (m *markdown) mask(data []byte, spot Spot) (masked []byte) {
	data = bytes.ReplaceAll(data, []byte(standInMark), []byte("\uFFFD"))
	body, _ := note.Body(data)
	from, to := spot.rangeIn(data)
	done := len(data) - len(body)
	keep := func(end int, replacement string, next int) {
		if from >= done {
			m.spot.from = len(masked) + min(from, end) - done
		}
		if to >= done {
			m.spot.to = len(masked) + min(to, end) - done
		}
		masked = append(append(masked, data[done:end]...), replacement...)
		if to > end {
			m.spot.to = len(masked)
		}
		done = next
	}
	for _, span := range note.Spans(data) {
		const near = 200 // bytes, which keeps a long line of formulas linear
		before := data[max(0, span.From-near):span.From]
		margin := before[bytes.LastIndexByte(before, '\n')+1:]
		rest, _, _ := bytes.Cut(data[span.To:min(len(data), span.To+near)], []byte("\n"))
		isAlone := len(margin) == 0 && len(bytes.TrimSpace(rest)) == 0
		switch {
		case span.From < done:
		case span.IsFormula && isAlone && bytes.HasPrefix(data[span.From:], []byte("$$")):
			keep(span.From, "\n"+m.standInFor(data[span.From:span.To], margin)+"\n", span.To)
		case span.IsFormula:
			keep(span.From, m.standInFor(data[span.From:span.To], margin), span.To)
		case isAlone && data[span.From] == '%':
			keep(span.From, "", min(len(data), span.To+len(rest)+1))
		default:
			keep(span.From, "", span.To)
		}
	}
	keep(len(data), "", len(data))
	return masked
}

var (
	opensQuote  = lazy.Regexp(`^[\s\d.)*+-]*>`)
	quoteMargin = lazy.Regexp(`\n(?:[ \t]*>)+ ?`)
)

func (m *markdown) standInFor(formula, margin []byte) string {
	written := strings.ReplaceAll(string(formula), "\r\n", "\n")
	if opensQuote.Match(margin) {
		written = quoteMargin.ReplaceAllString(written, "\n")
	}
	m.formulas = append(m.formulas, written)
	return fmt.Sprintf("$%s%d$", standInMark, len(m.formulas)-1)
}

// unmasked puts the formulas back into a text that is shown as it is written.
func (m *markdown) unmasked(text string) string {
	return standIn.ReplaceAllStringFunc(text, func(found string) string {
		i, err := strconv.Atoi(standIn.FindStringSubmatch(found)[1])
		if err != nil || i >= len(m.formulas) { // as an entity could spell one
			return found
		}
		return m.formulas[i]
	})
}

// escaped is the one way by which a note's own text reaches the page.
func (m *markdown) escaped(text string) string { return html.EscapeString(m.unmasked(text)) }

// formula sets one that is written with its dollars. If it cannot, it shows that.
func formula(written string) string {
	placing, source := tex.InLine, written[1:len(written)-1]
	if strings.HasPrefix(written, "$$") {
		placing, source = tex.Apart, written[2:len(written)-2]
	}
	markup, isSet := tex.MathML(strings.TrimSpace(source), placing)
	if !isSet {
		markup = `<code class="tex">` + html.EscapeString(written) + "</code>"
	}
	return `<span class="formula ` + string(placing) + `">` + markup + "</span>"
}

// withFormulas returns words in which nothing but a formula is markup, as in a link's label or a property.
func withFormulas(text string) string {
	if !strings.Contains(text, "$") {
		return html.EscapeString(text)
	}
	var out strings.Builder
	done := 0
	for _, span := range note.Spans([]byte(text)) {
		if span.IsFormula {
			out.WriteString(html.EscapeString(text[done:span.From]) + formula(text[span.From:span.To]))
			done = span.To
		}
	}
	return out.String() + html.EscapeString(text[done:])
}
