// Package chatnote is the format of a source that holds a conversation.
//
// Each turn is a heading with its number, its speaker and its time, a block quote, and a block id.
// The id follows from that of the message, so the sources themselves tell what has been imported.
package chatnote

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// Folder has them, under raw. One that is moved is still known by its fields.
const Folder = "chats"

const (
	appField = "chat_app"
	idField  = "chat_id"
)

// Key tells one conversation from all others. It may have several sources.
type Key struct{ App, ID string }

// KeyOf returns that of the conversation in a file, and whether it has one.
func KeyOf(f *vault.File) (key Key, isChat bool) {
	if f.Place != schema.Raw || !f.IsNote() {
		return key, false
	}
	key = Key{App: f.Text(appField), ID: f.Text(idField)}
	return key, key.App != "" && key.ID != ""
}

// Is reports whether a file holds a conversation.
func Is(f *vault.File) bool {
	_, isChat := KeyOf(f)
	return isChat
}

// Chat is what one source holds.
type Chat struct {
	Key
	Title, Project string
	// Continues is the path of the source with the turns before these.
	Continues string
	Turns     []Turn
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
	return note.Compose(body.String(), note.Given(
		note.TextField("title", withoutLinks.Replace(c.Title)),
		note.PlainField(rules.Key("created"), c.Turns[0].Date(rules)),
		note.PlainField(rules.Key("updated"), c.Turns[len(c.Turns)-1].Date(rules)),
		note.TextField("project", withoutLinks.Replace(c.Project)),
		note.TextField(appField, c.App),
		note.TextField(idField, c.ID),
		note.TextField("continues", c.Continues),
	)...)
}

// withoutLinks is for a field, in which no backslash escapes one.
var withoutLinks = strings.NewReplacer("[", "(", "]", ")")

const separator = " · "

// Date returns the turn's day, or "".
func (t Turn) Date(rules *schema.Schema) string {
	if t.Time.IsZero() {
		return ""
	}
	return t.Time.In(rules.Location).Format(time.DateOnly)
}

var datedHeading = regexp.MustCompile(separator + `(\d{4}-\d\d-\d\d) \d\d:\d\d$`)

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
