// Package opsnote names, finds and changes a note that stands for one thing with an id: a task, a lesson or a proposal.
package opsnote

import (
	"cmp"
	"path"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// ID returns a note's id. One that a person made by hand has its name for an id.
func ID(f *vault.File) string { return cmp.Or(f.Text("id"), filename.Stem(f.Path)) }

// NewPath names a note after its id and first words, so that it steals no page's links.
func NewPath(p *change.Plan, in notekind.Folder, id, text string) string {
	words := strings.Fields(note.Flatten(text))
	slug := []rune(filename.Slug(strings.Join(words[:min(len(words), 6)], " ")))
	name := strings.Trim(id+"-"+string(slug[:min(len(slug), 40)]), "-.")
	return p.FreePath(path.Join(in.Path(&p.Before.Schema.Layout), name+".md"))
}

// shortestID is how much of an id may stand for it.
const shortestID = 4

// Pick finds the item with an id, or the only one whose id starts so. kind is the verb that lists them.
func Pick[T any](items []T, kind, id string, idOf func(T) string) (found T, err error) {
	id = strings.TrimSpace(id)
	matches := 0
	for _, item := range items {
		if idOf(item) == id {
			return item, nil
		}
		if len(id) >= shortestID && strings.HasPrefix(idOf(item), id) {
			found = item
			matches++
		}
	}
	switch {
	case matches == 0:
		err = fault.New(fault.NotFound, "there is no %s %q", message.Stored(kind), id).
			WithHint("See %s.", message.Verb(kind+" ls"))
	case matches > 1:
		err = fault.New(fault.Usage, "%d %s start with %q", matches, message.Stored(kind+"s"), id).
			WithHint("Give the whole id.")
	}
	return found, err
}

// SetFields changes a note's fields, for which a verb needs no zone. An empty value removes its field.
func SetFields(p *change.Plan, file string, fields ...note.Pair) error {
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) { return note.SetAll(data, fields...) })
}

// Sentence checks a short text that a verb was given, and puts it on one line.
func Sentence(what message.Stored, text string) (string, error) {
	text = note.OneLine(strings.TrimSpace(text))
	switch {
	case text == "":
		return "", fault.New(fault.Usage, "%s is empty", what)
	case len(text) > 4<<10:
		return "", fault.New(fault.Invalid, "%s is over the limit of 4 KiB", what).
			WithHint("Put the text in a page, and name the page.")
	}
	return text, nil
}
