package note

import (
	"bytes"
	"slices"
	"strings"
)

// Nexus owns what stands between these lines, and nothing else in the file.
const (
	RegionBegin = "<!-- nexus:begin -->"
	RegionEnd   = "<!-- nexus:end -->"
)

// region is the text between the marker lines, as data[start:end].
type region struct {
	found      bool
	start, end int
}

func (r region) holds(offset int) bool { return r.found && r.start <= offset && offset < r.end }

// findRegion pairs the first end marker that has a begin marker before it with
// the nearest one. A stray marker thus never claims a person's text.
func findRegion(data []byte) region {
	if !bytes.Contains(data, []byte(RegionBegin)) {
		return region{}
	}
	start := -1
	at := 0
	for line := range bytes.Lines(data) {
		switch string(bytes.TrimRight(bytes.TrimPrefix(line, []byte(bom)), " \t\r\n")) {
		case RegionBegin:
			start = at + len(line)
		case RegionEnd:
			if start >= 0 {
				return region{found: true, start: start, end: at}
			}
		}
		at += len(line)
	}
	return region{}
}

// Region returns the generated text of a file, with LF line endings.
func Region(data []byte) (text string, found bool) {
	r := findRegion(data)
	return strings.ReplaceAll(string(data[r.start:r.end]), "\r\n", "\n"), r.found
}

// WithoutRegion returns the file with its generated lines left blank, so that
// line numbers stay.
func WithoutRegion(data []byte) []byte {
	r := findRegion(data)
	if !r.found {
		return data
	}
	blank := bytes.Repeat([]byte{'\n'}, bytes.Count(data[r.start:r.end], []byte{'\n'}))
	return slices.Concat(data[:r.start], blank, data[r.end:])
}

// SetRegion replaces the generated text. A file with no region gets one at its end.
func SetRegion(data []byte, text string) []byte {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if r := findRegion(data); r.found {
		return splice(data, r.start, r.end, inStyleOf(data, text))
	}
	return AppendBlock(data, RegionBegin+"\n"+text+RegionEnd+"\n")
}
