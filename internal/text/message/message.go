// Package message keeps what Nexus has to tell as a phrase and its parts, until
// a door words it: in its own spelling of flags and commands, and in its reader's language.
//
// The English phrase stands in the code, and is the key to the Russian one in russian.yaml.
package message

import (
	"fmt"

	"nexus/internal/text/lang"
)

// Message is a phrase that has yet to be worded.
type Message struct {
	format string
	parts  []any
}

// New returns a message. Parts fill the format as they would for fmt, but each Part is worded first.
func New(format string, parts ...any) Message {
	if false {
		_ = fmt.Sprintf(format, parts...) // which has go vet check every caller
	}
	return Message{format, parts}
}

// Part is a piece of a message that depends on who says it.
type Part interface {
	In(Voice) string
}

// Voice is how a door speaks. The zero value is the command line, in English.
type Voice struct {
	Language lang.Lang
	Door     Door
}

// Door spells the ways of asking Nexus for something.
type Door interface {
	// Flag spells a flag of the call in hand. It is false for one that cannot be given at this door.
	Flag(Flag) (string, bool)
	// Switch tells the reader to turn a flag on, as the start of a sentence.
	Switch(Switch) (string, bool)
	Call(Call) string
}

func (v Voice) door() Door {
	if v.Door == nil {
		return CommandLine{}
	}
	return v.Door
}

// In words the message.
func (m Message) In(v Voice) string {
	args := make([]any, len(m.parts))
	for i, part := range m.parts {
		args[i] = part
		if worded, ok := part.(Part); ok {
			args[i] = worded.In(v)
		}
	}
	return fmt.Sprintf(translate(m.format, v.Language), args...)
}

// String words the message for the command line.
func (m Message) String() string { return m.In(Voice{}) }

// IsEmpty reports whether it is the zero Message.
func (m Message) IsEmpty() bool { return m.format == "" }

// CanBeFollowed reports whether a door has every flag, and the help, that the message names.
func (m Message) CanBeFollowed(v Voice) bool {
	for _, part := range m.parts {
		offered := true
		switch part := part.(type) {
		case Flag:
			_, offered = v.door().Flag(part)
		case Switch:
			_, offered = v.door().Switch(part)
		case Help:
			_, offered = v.door().Flag("help")
		case Message:
			offered = part.CanBeFollowed(v)
		}
		if !offered {
			return false
		}
	}
	return true
}
