package hook

import (
	"time"

	"nexus/internal/rhythm/activity"
	"nexus/internal/storage/local"
	"nexus/internal/text/shortid"
)

// conversation is what is known of one. Each has a file of its own, so that a prompt reads no other's.
type conversation struct {
	// Began is when its work starts to count, and Earlier what the log had in that same second.
	Began   time.Time      `json:"began"`
	Earlier activity.Tally `json:"earlier"`
	// Edits counts its file edits outside the vault, which the log does not show.
	Edits int  `json:"edits"`
	Asked bool `json:"asked"`
	// HasMoved is set once its file tools may work in another folder than the events name.
	HasMoved bool `json:"moved"`

	// Briefed is when it last got a context, and Lessons has the key of each that there was then.
	Briefed time.Time `json:"briefed"`
	Lessons []string  `json:"lessons"`
	// Shown has the key of each mark that it was given, and ReadFrom is where its transcript was when it held none.
	Shown    []string `json:"shown"`
	ReadFrom int64    `json:"read_from"`
}

// keyOf is short, and for a record its id.
func keyOf(mark string) string {
	if shortid.Is(mark) {
		return mark
	}
	return shortid.Of(mark)
}

func keysOf(marks []string) []string {
	keys := make([]string, len(marks))
	for i, mark := range marks {
		keys[i] = keyOf(mark)
	}
	return keys
}

const conversations = "conversations"

// How long a conversation is remembered. Where it has no id, nothing but time tells it from the next.
const (
	idleConversationLasts    = 30 * 24 * time.Hour
	unnamedConversationLasts = 8 * time.Hour
)

func (c call) file() local.File[conversation] {
	return local.File[conversation](conversations + "/" + shortid.Of(c.host.Name, c.Agent, c.Session))
}

func (c call) isOver(known conversation) bool {
	return known.Began.IsZero() || c.Session == "" && c.Now().Sub(known.Began) > unnamedConversationLasts
}

// conversation returns what is known of the event's conversation, which is nothing if that cannot be read.
func (c call) conversation() conversation {
	known, _ := c.file().Read(c.Root)
	if c.isOver(known) {
		return conversation{Began: c.Now()}
	}
	return known
}

// update changes what is known, and returns it as it was.
func (c call) update(edit func(*conversation)) (before conversation, err error) {
	err = c.file().Update(c.Root, func(known *conversation) error {
		if c.isOver(*known) {
			*known = conversation{Began: c.Now()}
		}
		before = *known
		edit(known)
		return nil
	})
	return before, err
}
