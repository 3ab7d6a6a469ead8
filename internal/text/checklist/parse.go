package checklist

import (
	"slices"
	"strconv"
	"strings"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

var (
	checkbox = lazy.Regexp(`^(?:> ?)*([ \t]*)(?:[-*+]|\d+[.)])[ \t]+\[(.)\][ \t]+(\S.*)`)
	comment  = lazy.Regexp(`(?ms)^[ \t]*(?:%%.*?%%|<!--.*?-->)`)
	carried  = lazy.Regexp(` *\((?:carried (\d{1,5}) days?|переносится (\d{1,5}) (?:день|дня|дней))\)`)
	fence    = lazy.Regexp("^[ \t]*(```|~~~)")
)

// ticks has the Cyrillic letter too, which a Russian keyboard gives for an x.
const ticks = "xXхХ"

// Parse returns a plan's objectives. A checkbox in code or in a comment is none.
func Parse(data []byte) []Objective {
	var all []Objective
	var parents outline
	inCode := false
	body, firstLine := note.Body(data)
	for i, line := range strings.Split(withoutComments(string(body)), "\n") {
		if fence.MatchString(line) {
			inCode = !inCode
		}
		o, isCheckbox := parseLine(line)
		if inCode || !isCheckbox {
			continue
		}
		o.line = firstLine + i
		o.parentKey = parents.enter(o)
		all = append(all, o)
	}
	return all
}

// withoutComments leaves their line breaks, so that lines keep their numbers.
func withoutComments(body string) string {
	body = strings.TrimPrefix(body, "\uFEFF")
	return comment.ReplaceAllStringFunc(body, func(text string) string {
		return strings.Repeat("\n", strings.Count(text, "\n"))
	})
}

func parseLine(line string) (o Objective, isCheckbox bool) {
	m := checkbox.FindStringSubmatch(line)
	if m == nil {
		return Objective{}, false
	}
	indent, mark, text := m[1], m[2], m[3]
	o = Objective{
		Text:    strings.TrimSpace(text),
		Done:    strings.Contains(ticks, mark),
		Dropped: mark == "-",
		indent:  indent,
	}
	if days := carried.FindStringSubmatch(o.Text); days != nil {
		o.Carried, _ = strconv.Atoi(days[1] + days[2]) // one is digits, and the other empty
		o.Text = carried.ReplaceAllString(o.Text, "")
	}
	return o, true
}

// outline is the checkboxes that the next one may stand under, outermost first.
type outline []Objective

// enter adds a checkbox, and returns the key of its parent, or "".
func (parents *outline) enter(o Objective) (parentKey string) {
	above := slices.DeleteFunc(*parents, func(p Objective) bool { return len(p.indent) >= len(o.indent) })
	if len(above) > 0 {
		parentKey = above[len(above)-1].Key()
	}
	*parents = append(above, o)
	return parentKey
}
