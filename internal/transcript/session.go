package transcript

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Session is a conversation in a host, with those of its helpers.
type Session struct {
	*Conversation
	Helpers []*Conversation
}

var helperFiles = map[Origin]func(*Conversation) []string{
	ClaudeCode: claudeCodeHelpers,
	Codex:      codexHelpers,
	Gemini:     geminiHelpers,
}

// maxHelpers ends a chain of helpers that name each other.
const maxHelpers = 1000

// ReadSession reads the one in a transcript, or the one with an id in a database.
func ReadSession(ctx context.Context, file, id string) (Session, error) {
	var all []*Conversation
	r := Reader{session: id, Take: func(c *Conversation) error {
		all = append(all, c)
		return nil
	}}
	err := r.ReadFile(ctx, file)
	if len(all) == 0 {
		return Session{}, cmp.Or(err, ErrUnknown)
	}
	read := []string{file}
	for i := 0; i < min(len(all), maxHelpers) && helperFiles[all[i].Origin] != nil; i++ {
		for _, helper := range helperFiles[all[i].Origin](all[i]) {
			if !slices.Contains(read, helper) {
				read = append(read, helper)
				_ = r.ReadFile(ctx, helper) // its folder has other files too
			}
		}
	}
	helpers := slices.DeleteFunc(all[1:], func(c *Conversation) bool { return !c.IsHelper })
	return Session{Conversation: all[0], Helpers: helpers}, errors.Join(err, ctx.Err())
}
