package checklist

import (
	"strconv"
	"strings"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

var (
	quoted   = lazy.Regexp(`^(?:> ?)*`)
	checkbox = lazy.Regexp(`^([ \t]*)(?:[-*+]|\d+[.)])[ \t]+\[(.)\][ \t]+(\S.*)`)
	comment  = lazy.Regexp(`(?ms)^[ \t]*(?:%%.*?%%|<!--.*?-->)`)
	carried  = lazy.Regexp(` *\((?:carried (\d{1,5}) days?|переносится (\d{1,5}) (?:день|дня|дней))\)`)
	fence    = lazy.Regexp("^[ \t]*(```|~~~)")
)

// ticks has the Cyrillic letter too, which a Russian keyboard gives for an x.
const ticks = "xXхХ"

// Parse returns a plan's objectives. A checkbox in code or in a comment is none.
func Parse(data []byte) []Objective {
	body, firstLine := note.Body(data)
	text := strings.ReplaceAll(string(body), "\r\n", "\n")
	written := strings.Split(text, "\n")
	r := reader{source: data}
	for i, line := range strings.Split(withoutComments(text), "\n") {
		r.read(firstLine+i, written[i], line)
	}
	for i := range r.all {
		r.all[i].finish()
	}
	return countTwins(r.all)
}

// withoutComments leaves their line breaks, so that lines keep their numbers.
func withoutComments(body string) string {
	return comment.ReplaceAllStringFunc(body, func(text string) string {
		return strings.Repeat("\n", strings.Count(text, "\n"))
	})
}

type reader struct {
	source []byte
	all    []Objective
	// open has the indexes of the checkboxes that the next line may stand under, outermost first.
	open   []int
	inCode bool
	// quote is that of the last checkbox, and blanks counts the blank lines since the last of any other kind.
	quote  string
	blanks int
}

// read takes a line as it is written, and as it is without comments.
func (r *reader) read(number int, written, visible string) {
	quote := quoted.FindString(written)
	written = written[len(quote):]
	visible = strings.TrimPrefix(visible, quote)
	if fence.MatchString(visible) {
		r.inCode = !r.inCode
	}
	if strings.TrimSpace(written) == "" {
		r.blanks++
		return
	}
	if strings.Count(quote, ">") != strings.Count(r.quote, ">") {
		r.open = nil
	}
	if m := checkbox.FindStringSubmatch(visible); m != nil && !r.inCode {
		r.quote = quote
		r.addCheckbox(number, m[1], m[2], m[3])
	} else {
		r.addLine(number, written)
	}
	r.blanks = 0
}

// parentOf returns the innermost checkbox that a line with some indent stands under, or nil.
func (r *reader) parentOf(indent string) *Objective {
	for len(r.open) > 0 {
		if o := &r.all[r.open[len(r.open)-1]]; width(o.indent) < width(indent) {
			return o
		}
		r.open = r.open[:len(r.open)-1]
	}
	return nil
}

func width(indent string) int { return len(indent) + 3*strings.Count(indent, "\t") }

func (r *reader) addCheckbox(number int, indent, mark, text string) {
	o := Objective{
		Done:    strings.Contains(ticks, mark),
		Dropped: mark == "-",
		Line:    number,
		source:  r.source,
		numbers: []int{number},
		indent:  indent,
		lines:   []string{text},
	}
	if parent := r.parentOf(indent); parent != nil {
		finished := *parent
		finished.finish()
		o.parentKey = finished.Key()
	}
	r.all = append(r.all, o)
	r.open = append(r.open, len(r.all)-1)
}

// addLine gives a line to the checkbox whose sentence it goes on with, or else to the one that it stands under.
func (r *reader) addLine(number int, line string) {
	words := strings.TrimLeft(line, " \t")
	if len(r.open) > 0 && r.blanks == 0 && !r.inCode && !note.EndsParagraph(words) {
		if o := &r.all[len(r.all)-1]; o.below == nil && o.numbers[len(o.numbers)-1] == number-1 {
			o.lines = append(o.lines, words)
			o.numbers = append(o.numbers, number)
			return
		}
	}
	o := r.parentOf(line[:len(line)-len(words)])
	if o == nil {
		return
	}
	for blank := number - r.blanks; blank < number; blank++ {
		o.below = append(o.below, "")
		o.numbers = append(o.numbers, blank)
	}
	o.below = append(o.below, strings.TrimPrefix(line, o.indent))
	o.numbers = append(o.numbers, number)
}

// finish reads the lines of an objective's sentence.
func (o *Objective) finish() {
	lines := make([]string, len(o.lines))
	o.Opening = o.lines[0]
	for i, line := range o.lines {
		if days := carried.FindStringSubmatch(line); days != nil {
			o.Carried, _ = strconv.Atoi(days[1] + days[2]) // one is digits, and the other empty
			o.Opening, _, _ = strings.Cut(o.Opening, days[0])
		}
		lines[i] = carried.ReplaceAllString(line, "")
	}
	o.lines = lines
	o.Opening = strings.TrimSpace(o.Opening)
	o.Text = strings.TrimSpace(note.WithoutBlockID(strings.Join(lines, " ")))
}
