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

// How much of its text a note's name holds.
const (
	maxNameWords = 6
	maxNameRunes = 40
)

// NewPath names a note after its id and first words, so that it steals no page's links.
func NewPath(p *change.Plan, in notekind.Folder, id, text string) string {
	words := strings.Fields(note.Flatten(text))
	words = words[:min(len(words), maxNameWords)]
	slug := []rune(filename.Slug(strings.Join(words, " ")))
	slug = slug[:min(len(slug), maxNameRunes)]
	name := strings.Trim(id+"-"+string(slug), "-.")
	return p.FreePath(path.Join(in.Path(&p.Before.Schema.Layout), name+".md"))
}

// SetFields changes a note's fields, for which a verb needs no zone. An empty value removes its field.
func SetFields(p *change.Plan, file string, fields ...note.Pair) error {
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) { return note.SetAll(data, fields...) })
}

// MaxSentenceBytes bounds a record, and any other short text that a verb is given.
const MaxSentenceBytes = 4 << 10

// Sentence checks a short text that a verb was given, and puts it on one line. What names it in a refusal.
func Sentence(what message.Message, text string) (string, error) {
	text = note.OneLine(strings.TrimSpace(text))
	switch {
	case text == "":
		return "", fault.New(fault.Usage, "%s is empty", what)
	case len(text) > MaxSentenceBytes:
		return "", fault.New(fault.Invalid, "%s is over the limit of 4 KiB", what).
			WithHint("Put the text in a page, and name the page.")
	}
	return text, nil
}
