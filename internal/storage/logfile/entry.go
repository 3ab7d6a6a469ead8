// Package logfile is the format of log.md: it writes entries, reads them back,
// reads other tools' entries as far as it can, and rotates and merges logs.
package logfile

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"nexus/internal/text/note"
)

// Kind is what happened to one file.
type Kind string

// Mended and Generated are Nexus's own side effects, and never count as activity.
const (
	Created   Kind = "created"
	Changed   Kind = "changed"
	Moved     Kind = "moved"
	Removed   Kind = "removed"
	Accepted  Kind = "accepted"
	Mended    Kind = "mended"
	Generated Kind = "generated"
)

// Entry is one transaction as the log records it.
type Entry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Action  string    `json:"action"`
	Message string    `json:"message"`
	Project string    `json:"project,omitempty"`
	// For is the agent addressed, and ApprovedBy whoever let a proposal through.
	For        string   `json:"for,omitempty"`
	ApprovedBy string   `json:"approved_by,omitempty"`
	Changes    []Change `json:"changes"`
	// Folders were moved as a whole, with what has no line because git does not keep it.
	Folders []Folder `json:"folders,omitempty"`
	// Foreign entries were written by another tool. They have a date, a message
	// and an id made from their text.
	Foreign bool `json:"foreign,omitempty"`

	text string // as it stands in the log, up to the next entry
}

// Change is one line of an entry. Old and New are abbreviated revs; one that is
// empty means that there was no file.
type Change struct {
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
	// From is where a moved file was.
	From    string `json:"from,omitempty"`
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
	Added   int    `json:"added,omitempty"`
	Removed int    `json:"removed,omitempty"`
}

// Folder is the move of a folder.
type Folder struct {
	From string `json:"from"`
	To   string `json:"to"`
}

const folderLine = "folder"

// Asked reports whether someone asked for the change, rather than Nexus adding it.
func (c Change) Asked() bool { return c.Kind != Mended && c.Kind != Generated }

// NewID returns a random entry id.
func NewID() string {
	var id [6]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// maxHeading is how many characters of a message its heading takes. A longer
// message, or one of several lines, follows whole as a quote.
const maxHeading = 200

// Subject returns the start of the message, on one line.
func (e *Entry) Subject() string {
	first, _, _ := strings.Cut(e.Message, "\n")
	return note.Clip(note.OneLine(first), maxHeading)
}

// Format returns the entry as it is written to the log.
func (e *Entry) Format() string {
	var out strings.Builder
	subject := e.Subject()
	fmt.Fprintf(&out, "## [%s] %s | %s\n", e.Time.Format(time.DateOnly), e.Action, note.Escape(subject))
	fmt.Fprintf(&out, "- %s · %s · id `%s`", e.Time.Format(clockLayout), e.Agent, e.ID)
	for _, part := range [][2]string{{"project", e.Project}, {"for", e.For}, {"approved by", e.ApprovedBy}} {
		if part[1] != "" {
			out.WriteString(separator + part[0] + " " + code(part[1]))
		}
	}
	out.WriteByte('\n')
	for _, f := range e.Folders {
		out.WriteString("- " + folderLine + " " + code(f.From) + arrow + code(f.To) + "\n")
	}
	for _, c := range e.Changes {
		out.WriteString("- " + string(c.Kind) + " ")
		if c.Kind == Moved {
			out.WriteString(code(c.From) + arrow)
		}
		out.WriteString(code(c.Path))
		if c.Kind != Generated {
			fmt.Fprintf(&out, " `%s..%s`", note.ShortRev(c.Old), note.ShortRev(c.New))
		}
		if c.Added+c.Removed > 0 {
			fmt.Fprintf(&out, " (+%d -%d)", c.Added, c.Removed)
		}
		out.WriteByte('\n')
	}
	if subject != e.Message {
		out.WriteString("\n" + note.Quote(e.Message))
	}
	return out.String()
}

const (
	clockLayout = "15:04:05-07:00"
	separator   = " · "
	arrow       = " → "
)

// code writes a name as a code span. A name that could break the line is quoted.
func code(name string) string {
	breaksLine := func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }
	if strings.HasPrefix(name, `"`) || !utf8.ValidString(name) || strings.ContainsFunc(name, breaksLine) {
		name = strconv.Quote(name)
	}
	return note.Code(name)
}

func cutCode(text string) (name, rest string, ok bool) {
	name, rest, ok = note.CutCode(text)
	if strings.HasPrefix(name, `"`) {
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
	}
	return name, rest, ok
}

// Sum is a fingerprint of what the entry says. Line endings, blank lines and
// lines that the parser skips do not change it.
func (e *Entry) Sum() string { return digest(e.Format()) }

// HasSum reports whether Sum would return sum. It is quick for an entry that stands as it was written.
func (e *Entry) HasSum(sum string) bool {
	asItStands := strings.TrimRight(e.text, "\n") + "\n"
	return digest(asItStands) == sum || e.Sum() == sum
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// Paths returns each path that the entry names, both ends of a move included.
func (e *Entry) Paths() []string {
	paths := make([]string, 0, len(e.Changes))
	for _, c := range e.Changes {
		if c.From != "" {
			paths = append(paths, c.From)
		}
		paths = append(paths, c.Path)
	}
	return paths
}
