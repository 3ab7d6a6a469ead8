// Package note reads one Markdown file as Obsidian does, and edits it without
// touching a byte that the edit does not name.
package note

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git's object id, not a security measure
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on what Nexus reads and stores.
const (
	MaxBytes       = 16 << 20
	MaxSourceBytes = 90 << 20
	MaxFrontBytes  = 256 << 10
)

// Note is what Nexus knows of a file without reading it again.
type Note struct {
	Head
	Headings []Heading
	Links    []Link
	// Tags are the #tags in the body.
	Tags []Mark
	// Blocks are the ^ids that a link can point at.
	Blocks []string
	// Secrets holds the kind of each credential found, never its text.
	Secrets []Mark
	// ConflictLine is where git's conflict markers start, or 0.
	ConflictLine int
}

// Head is the part of a Note that listings need.
type Head struct {
	HasFront bool
	Fields   Fields
	// FrontProblem says why the frontmatter cannot be read.
	FrontProblem Mark
	// Unreadable says why the file as a whole cannot be read as text.
	Unreadable Mark
	// H1 is the text of the top-level heading that the note opens with, unless that is a usual name of a section.
	H1 string
	// H1HasPeers says that the note has sections of that level, of which H1 may only be the first.
	H1HasPeers bool
}

// The fields of a source that holds a conversation.
const ChatAppField, ChatIDField = "chat_app", "chat_id"

// NamesChat reports whether a note has both.
func NamesChat(h *Head) bool {
	return h.Fields.Text(ChatAppField) != "" && h.Fields.Text(ChatIDField) != ""
}

// Mark is some text and the line that it concerns. The zero Mark means none.
type Mark struct {
	Line int
	Text string
}

// Heading is one heading of the body.
type Heading struct {
	Level int
	Line  int
	Text  string
}

// Parse reads a Markdown file. It never fails: what is wrong is in the result.
func Parse(data []byte) *Note { return survey(data).Note }

// structure is a note with the places of its parts, which only an edit needs.
type structure struct {
	*Note
	data  []byte
	lines lineIndex
	// body is where that starts, and headings has the text of each of the note's.
	body     int
	headings []byteRange
	// tags and blocks are without their "#" and "^".
	tags, blocks []byteRange
	fences       []fence
	// formulas are with their dollars, and commentMarks are where each %% stands.
	formulas     []byteRange
	commentMarks []int
	// uses and definitions are those of footnotes and of reference-style links.
	uses        []labelUse
	definitions []definition
}

func survey(data []byte) *structure {
	n := &Note{Head: Head{Unreadable: unreadable(data)}}
	s := &structure{Note: n, data: data}
	if n.Unreadable.Text != "" {
		return s
	}
	s.lines = indexLines(data)
	f := readFront(data, s.lines)
	s.body = f.body
	n.HasFront = f.present
	n.Fields = f.fields
	n.FrontProblem = f.problem
	n.Links = f.fieldLinks(data, s.lines)
	s.readBody()
	s.findTitle()
	n.Secrets = FindSecrets(data)
	return s
}

// ParseFields reads the frontmatter alone.
func ParseFields(data []byte) (Fields, Mark) {
	f := readFront(data, indexLines(data))
	return f.fields, f.problem
}

// Body returns what follows the frontmatter, and the line on which it starts.
func Body(data []byte) (body []byte, line int) {
	start := findFront(data).body
	return data[start:], 1 + bytes.Count(data[:start], []byte{'\n'})
}

func unreadable(data []byte) Mark {
	switch {
	case len(data) > MaxBytes:
		return Mark{1, "the note is over the limit of 16 MiB; split it"}
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return Mark{1, "the file is UTF-16, not UTF-8; save it as UTF-8"}
	}
	if m := NotText(data); m.Text != "" {
		return m
	}
	if bytes.IndexByte(data, '\n') < 0 && bytes.Count(data, []byte{'\r'}) > 1 {
		return Mark{1, "lines end in a bare CR; save the file with LF or CRLF line endings"}
	}
	if line := tooDeep(data); line > 0 {
		return Mark{line, fmt.Sprintf("quotes or lists are nested over the limit of %d levels", maxNesting)}
	}
	return Mark{}
}

// NotText says where data stops being UTF-8 text, if it does.
func NotText(data []byte) Mark {
	if isText(data) {
		return Mark{}
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !isText(line) {
			break
		}
	}
	return Mark{number, "the text is not UTF-8 (it may be Windows-1251, UTF-16 or binary); save it as UTF-8"}
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// Rev returns the git blob id of data.
func Rev(data []byte) string {
	h := NewRev(int64(len(data)))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// NewRev returns a hash that gives the git blob id of the size bytes written to it.
func NewRev(size int64) hash.Hash {
	h := sha1.New() //nolint:gosec // see the import
	fmt.Fprintf(h, "blob %d\x00", size)
	return h
}

// ShortRev returns a rev as the log writes it.
func ShortRev(rev string) string { return rev[:min(len(rev), 12)] }

// SameRev reports whether two revs, either of them abbreviated, are one.
func SameRev(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// AsOf returns data with the line endings under which it has the given rev, if
// any do. A checkout on Windows changes them, and that is no edit.
func AsOf(data []byte, rev string) ([]byte, bool) {
	if SameRev(Rev(data), rev) {
		return data, true
	}
	lf := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	for _, form := range [][]byte{lf, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))} {
		if len(form) != len(data) && SameRev(Rev(form), rev) {
			return form, true
		}
	}
	return data, false
}

// lineIndex holds the offset at which each line starts.
type lineIndex []int

func indexLines(data []byte) lineIndex {
	lines := make(lineIndex, 1, bytes.Count(data, []byte{'\n'})+1)
	for at := 0; ; {
		i := bytes.IndexByte(data[at:], '\n')
		if i < 0 {
			return lines
		}
		at += i + 1
		lines = append(lines, at)
	}
}

// at returns the line, from 1, that holds offset.
func (l lineIndex) at(offset int) int {
	line, _ := slices.BinarySearch(l, offset+1)
	return line
}

// text returns a line of data, with its line ending.
func (l lineIndex) text(data []byte, line int) []byte {
	return data[l.start(line, len(data)):l.start(line+1, len(data))]
}

// start returns where a line begins, or size for a line past the last.
func (l lineIndex) start(line, size int) int {
	if line > len(l) {
		return size
	}
	return l[line-1]
}
