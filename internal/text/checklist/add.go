package checklist

import (
	"slices"
	"strings"

	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// Add puts objectives into a plan, once each, with the footnotes that they need. It takes out the carried
// copies, still unticked and with no notes added, of those that were settled after all.
func Add(data []byte, l lang.Lang, objectives, settled []Objective) []byte {
	lines := slices.Collect(strings.Lines(string(data)))
	present := Parse(data)
	originals := byPlace(settled)
	for _, o := range present {
		original, isSettled := originals[o.place()]
		if o.Open() && o.Carried > 0 && isSettled && slices.Equal(o.below, original.below) {
			o.erase(lines)
		}
	}
	end := endOfList(lines, present)
	var checkboxes, definitions string
	brought := func(o Objective, piece string) string {
		text, needed := note.Transplant(piece, o.source, note.AppendBlock(data, checkboxes+"\n"+definitions))
		definitions += needed
		return text
	}
	have := byPlace(present)
	for _, o := range withoutRepeats(objectives) {
		switch there, isThere := have[o.place()]; {
		case !isThere:
			checkboxes += brought(o, o.markdown(l))
		case there.Carried == 0 && there.lacksNotesOf(o):
			last := &lines[slices.Max(there.numbers)-1]
			*last = string(note.Append([]byte(*last), brought(o, o.notes(there.indent))))
		}
	}
	data = []byte(strings.Join(lines[:end], ""))
	if checkboxes != "" {
		data = note.Append(data, checkboxes)
	}
	data = append(data, strings.Join(lines[end:], "")...)
	if definitions != "" {
		data = note.AppendBlock(data, definitions)
	}
	return data
}

// withoutRepeats gives the notes of an objective that stands twice to the first.
func withoutRepeats(objectives []Objective) (once []Objective) {
	first := map[string]int{}
	for _, o := range objectives {
		switch i, isRepeat := first[o.place()]; {
		case !isRepeat:
			first[o.place()] = len(once)
			once = append(once, o)
		case once[i].lacksNotesOf(o):
			once[i].below = slices.Concat(once[i].below, o.below)
		}
	}
	return once
}

func (o Objective) lacksNotesOf(other Objective) bool {
	return !strings.Contains(Objective{Text: o.notes("")}.Key(), Objective{Text: other.notes("")}.Key())
}

func byPlace(objectives []Objective) map[string]Objective {
	places := map[string]Objective{}
	for _, o := range objectives {
		places[o.place()] = o
	}
	return places
}

// endOfList returns how many lines come before a new checkbox: all that belong to the last one, or else all.
func endOfList(lines []string, present []Objective) (end int) {
	if len(present) == 0 {
		return len(lines)
	}
	for _, o := range present {
		end = max(end, slices.Max(o.numbers))
	}
	for end < len(lines) && strings.HasPrefix(lines[end], ">") {
		end++
	}
	return end
}
