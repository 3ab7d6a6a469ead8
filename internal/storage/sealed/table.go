package sealed

import (
	"encoding/binary"
	"sort"
)

// Table is a section that holds sorted strings, which are found without reading it whole.
// Its bytes are their number, the offset at which each starts and the last ends, and the strings.
type Table []byte

const numberSize = 4

// TableOf takes strings that are sorted.
func TableOf(sorted []string) Table {
	table := binary.NativeEndian.AppendUint32(nil, uint32(len(sorted)))
	offset := numberSize * (len(sorted) + 2)
	for _, text := range sorted {
		table = binary.NativeEndian.AppendUint32(table, uint32(offset))
		offset += len(text)
	}
	table = binary.NativeEndian.AppendUint32(table, uint32(offset))
	for _, text := range sorted {
		table = append(table, text...)
	}
	return table
}

func (t Table) number(i int) int { return int(binary.NativeEndian.Uint32(t[numberSize*i:])) }

// Len counts the strings.
func (t Table) Len() int { return t.number(0) }

// At returns the bytes of one, which are the table's own.
func (t Table) At(i int) []byte { return t[t.number(i+1):t.number(i+2)] }

// Find returns the place of a string, and whether it is there.
func (t Table) Find(text string) (int, bool) {
	i := sort.Search(t.Len(), func(i int) bool { return string(t.At(i)) >= text })
	return i, i < t.Len() && string(t.At(i)) == text
}

// Starting narrows the places from first up to end to those of the strings that start with a prefix.
func (t Table) Starting(prefix string, first, end int) (int, int) {
	start := func(i int) []byte {
		text := t.At(first + i)
		return text[:min(len(text), len(prefix))]
	}
	return first + sort.Search(end-first, func(i int) bool { return string(start(i)) >= prefix }),
		first + sort.Search(end-first, func(i int) bool { return string(start(i)) > prefix })
}
