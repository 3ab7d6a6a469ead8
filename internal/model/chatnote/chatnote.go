// Package chatnote is the format of a source that holds a conversation.
//
// Each turn is a heading with its number, its speaker and its time, a block quote, and a block id.
// The id follows from that of the message, so the sources themselves tell what has been imported.
package chatnote

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"nexus/internal/text/lazy"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// Folder has them, under raw. One that is moved is still known by its fields.
const Folder = "chats"

// Key tells one conversation from all others. It may have several sources.
type Key struct{ App, ID string }

// Is reports whether a file holds a conversation.
func Is(f *vault.File) bool { return f.Place == schema.Raw && note.NamesChat(f.Head()) }

// KeyOf returns that of the conversation in such a file.
func KeyOf(f *vault.File) Key {
	return Key{App: f.Text(note.ChatAppField), ID: f.Text(note.ChatIDField)}
}

// TurnIDs returns those in a source.
func TurnIDs(data []byte) (ids []string) {
	for line := range bytes.Lines(data) {
		if line[0] == '^' {
			ids = append(ids, string(bytes.TrimSpace(line[1:])))
		}
	}
	return ids
}

// Chat is what one source holds.
type Chat struct {
	Key
	Title, Project string
	// Continues is the turn before these. Any that follow it in its own source are of a branch that was given up.
	Continues Place
	Turns     []Turn
}

// Place is a turn in a source. The zero value is none.
type Place struct{ Path, Turn string }

func (p Place) String() string {
	if p.Path == "" {
		return ""
	}
	return p.Path + "#^" + p.Turn
}

// Turn is a person's message, or all that an agent said and did before the next.
type Turn struct {
	ID, Speaker string
	// Time is zero where nothing tells it.
	Time time.Time
	// Quote is made of Words and Call.
	Quote string
}

// Words returns something said, as a part of a turn's quote.
func Words(text string) string { return note.Said(text) }

// Call returns the one line for a call of a tool.
func Call(text string) string { return "> → " + note.Escape(note.OneLine(text)) + "\n" }

// Format returns the source. It has nothing of the day or the clone that imported it, so two clones write the same.
func (c Chat) Format(rules *schema.Schema) []byte {
	var body strings.Builder
	body.WriteString("# " + note.Escape(c.Title) + "\n")
	for i, t := range c.Turns {
		heading := fmt.Sprint(i+1, separator, note.Escape(t.Speaker))
		if !t.Time.IsZero() {
			heading += separator + t.Time.In(rules.Location).Format(moment.Minute)
		}
		fmt.Fprintf(&body, "\n## %s\n%s\n^%s\n", heading, t.Quote, t.ID)
	}
	first, last := c.Days(rules)
	return note.Compose(body.String(), note.Given(
		note.TextField("title", withoutLinks.Replace(c.Title)),
		note.PlainField(rules.Key("created"), first),
		note.PlainField(rules.Key("updated"), last),
		note.TextField("project", withoutLinks.Replace(c.Project)),
		note.TextField(note.ChatAppField, c.App),
		note.TextField(note.ChatIDField, c.ID),
		note.TextField("continues", c.Continues.String()),
	)...)
}

// withoutLinks is for a field, in which no backslash escapes one.
var withoutLinks = strings.NewReplacer("[", "(", "]", ")")

const separator = " · "

// Days returns the first and the last on which a turn was taken, or "" where no turn has a time.
func (c Chat) Days(rules *schema.Schema) (first, last string) {
	for _, t := range c.Turns {
		if !t.Time.IsZero() {
			day := t.Time.In(rules.Location).Format(time.DateOnly)
			first, last = min(cmp.Or(first, day), day), max(last, day)
		}
	}
	return first, last
}

var datedHeading = lazy.Regexp(separator + `(\d{4}-\d\d-\d\d) \d\d:\d\d$`)

// DateIn returns the day that a turn's heading names, or "".
func DateIn(heading string) string {
	if m := datedHeading.FindStringSubmatch(heading); m != nil {
		return m[1]
	}
	return ""
}

// Plain returns a source as it reads, on the same lines: without the ids, the quotes' marks and the escapes.
func Plain(data []byte) []byte {
	plain := make([]byte, 0, len(data))
	isCode := false
	for line := range strings.Lines(string(data)) {
		said, isSaid := strings.CutPrefix(line, ">")
		isCode = isSaid && isCode != strings.HasPrefix(said, " ```")
		switch {
		case line[0] == '^':
			line = "\n"
		case isCode:
			line = said
		case isSaid:
			line = note.Unescape(said)
		}
		plain = append(plain, line...)
	}
	return plain
}
