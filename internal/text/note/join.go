package note

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"nexus/internal/fault"
)

// Joined is a note that has taken in the body of another, and where the other's parts now are.
type Joined struct {
	Data []byte
	// Section is the index of the heading above what came in, and Added counts that and the headings under it.
	Section, Added int
	// FirstOfOther is the index that the other's first heading now has.
	FirstOfOther int
	// Blocks holds the other's ids that had to change, by their old ones in lower case.
	Blocks map[string]string
}

// Join adds the body of another note as a section, before what closes the note. hasTitle says that the other opens
// with a heading of its own, which then becomes the section's. Labels and block ids that both have change in the other.
func Join(data, other []byte, hasTitle bool, name string) (Joined, error) {
	body, _ := Body(other)
	j := Joined{Data: data, Blocks: map[string]string{}}
	if isBlank(body) {
		return j, nil
	}
	ours := survey(data)
	theirs := survey(slices.Concat([]byte("\n"), body)) // the line keeps a rule from opening fields
	name = ours.freeHeading(theirs, hasTitle, name)
	changes := slices.Concat(theirs.demotions(hasTitle, name), theirs.relabellings(ours, ours.takenLabels()),
		theirs.strayLabels(ours), theirs.newBlockIDs(ours, j.Blocks))
	text := strings.Trim(string(replaceAll(theirs.data, changes)), "\r\n")
	at := ours.placeToAppend(section{start: ours.body, body: ours.body, end: len(data)}, "", WithContent)
	j.Section = len(slices.DeleteFunc(slices.Clone(ours.headings), func(h byteRange) bool { return h.from >= at }))
	j.FirstOfOther = j.Section
	if !hasTitle {
		text = "## " + name + "\n\n" + text
		j.FirstOfOther++
	}
	j.Added = j.FirstOfOther - j.Section + len(theirs.Headings)
	if at > ours.body {
		text = "\n" + text
	}
	if at < len(data) && !isBlank(ours.lines.text(data, ours.lines.at(at))) {
		text += "\n\n"
	}
	j.Data = insertLines(data, at, text)
	if endsOpen(data) || endsOpen(other) || len(Parse(j.Data).Headings) != len(ours.Headings)+j.Added {
		return j, fault.New(fault.Invalid, "a code block, formula or comment that is never closed would swallow text").
			WithHint("Close it first.")
	}
	return j, nil
}

// endsOpen reports whether what is added to a note would stand in its code or in a comment.
func endsOpen(data []byte) bool {
	was, is := Parse(data), Parse(slices.Concat(data, []byte("\n\n# #more\n")))
	return len(is.Headings) == len(was.Headings) || len(is.Tags) == len(was.Tags) // a tag in a comment is none
}

// freeHeading returns a name that no other heading of either note has, so that a link can always get through it.
func (st *structure) freeHeading(other *structure, hasTitle bool, name string) string {
	headings := slices.Clone(other.Headings)
	if hasTitle {
		headings = headings[1:]
	}
	both := Note{Headings: append(headings, st.Headings...)}
	free := name
	for number := 2; both.HasAnchor(Linkable(free)); number++ {
		free = fmt.Sprintf("%s (%d)", name, number)
	}
	return free
}

// demotions put every heading below a section of the second level, which the title becomes.
func (st *structure) demotions(hasTitle bool, name string) (replacements []replacement) {
	const sectionLevel, lowest = 2, 6
	top := lowest
	for i, h := range st.Headings {
		if i > 0 || !hasTitle {
			top = min(top, h.Level)
		}
	}
	for i, h := range st.Headings {
		level := min(h.Level+max(0, sectionLevel+1-top), lowest)
		if i == 0 && hasTitle {
			level = sectionLevel
		}
		replacements = append(replacements, st.levelled(i, level)...)
	}
	if hasTitle {
		replacements = append(replacements, st.reworded(0, name))
	}
	return replacements
}

// levelled gives heading i another level. An underlined one gets marks instead.
func (st *structure) levelled(i, level int) []replacement {
	h, written := st.Headings[i], st.headings[i]
	marks := strings.Repeat("#", level)
	start := st.lines[h.Line-1]
	if last := h.lastLine(st.data, st.lines); last > h.Line {
		underline := byteRange{st.lines[last-1], st.lines.start(last+1, len(st.data))}
		return []replacement{{byteRange{written.from, written.from}, marks + " "}, {underline, ""}}
	}
	start += bytes.IndexByte(st.data[start:], '#')
	return []replacement{{byteRange{start, start + h.Level}, marks}}
}
