package hook

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"nexus/internal/door/present"
	"nexus/internal/host"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/storage/local"
	"nexus/internal/text/shortid"
	"nexus/internal/transcript"
)

// contextOpening starts a whole context and nothing else, so a conversation that has these words has one.
const contextOpening = transcript.ContextOpening

// start gives the whole context, or to a conversation that still holds one only what is new.
func (c call) start(ctx context.Context) string {
	known := c.conversation()
	if c.Source != host.Compacted {
		c.countAnew(ctx, known)
	}
	c.settleBeforeContext(ctx, c.Source == host.Compacted)
	written, isReadable := c.transcript(known)
	holdsContext := !known.Briefed.IsZero() && (!isReadable || strings.Contains(written, contextOpening))
	if c.Source == host.Resumed && holdsContext {
		return c.catchUp(ctx, known)
	}
	return c.brief(ctx)
}

// context returns the whole of it in words, or why there is none.
func (c call) context(ctx context.Context) (string, *agentcontext.Context) {
	whole, err := c.Context(ctx, agentcontext.Request{})
	if err != nil {
		return transcript.ReminderOpening + "cannot give you your context. " + present.Refusal(err, voice), nil
	}
	return contextOpening + c.Root + "\n\n" + whole.Content, &whole
}

// brief gives it to a conversation that holds nothing of what it was shown before.
func (c call) brief(ctx context.Context) string {
	text, whole := c.context(ctx)
	if whole == nil {
		return text
	}
	local.Sweep(c.Root, conversations, idleConversationLasts)
	_, _ = c.update(func(known *conversation) { // the context matters more
		known.Shown = nil
		known.ReadFrom = c.transcriptSize()
		known.take(*whole, c.Now())
	})
	return text
}

func (known *conversation) take(given agentcontext.Context, now time.Time) {
	known.Briefed = now
	known.Lessons = keysOf(given.Lessons)
	known.Shown = slices.DeleteFunc(known.Shown, func(key string) bool { return slices.Contains(given.Ended, key) })
	known.Shown = append(known.Shown, keysOf(given.Marks)...)
}

func (c call) catchUp(ctx context.Context, known conversation) string {
	update, err := c.ContextUpdate(ctx, agentcontext.UpdateRequest{Has: c.holdings(known), Records: known.Shown})
	if err != nil {
		return transcript.ReminderOpening + "cannot tell you what is new. " + present.Refusal(err, voice)
	}
	_, _ = c.update(func(known *conversation) { known.take(update, c.Now()) }) // at worst it is told again
	if update.Content == "" {
		return ""
	}
	return transcript.UpdateOpening + "since the context above:\n\n" + update.Content
}

// holdings tells what a conversation holds, whether a hook gave it or the agent asked for it.
func (c call) holdings(known conversation) func(mark string) bool {
	text := sync.OnceValue(func() string {
		if c.History != nil {
			return c.History.All
		}
		written, _ := c.transcript(known)
		return written
	})
	return func(mark string) bool {
		const shortestOwnWords = 20 // fewer could be in a conversation by chance
		wasShown := slices.Contains(known.Shown, keyOf(mark))
		switch {
		case len(mark) < shortestOwnWords && !shortid.Is(mark):
			return wasShown
		case wasShown && c.History == nil: // which alone tells what compaction has left
			return true
		}
		return strings.Contains(text(), mark)
	}
}

// maxTranscript bounds how much of one is read.
const maxTranscript = 8 << 20

// transcript returns what the host has written of the conversation since it last got a whole context.
func (c call) transcript(known conversation) (text string, isReadable bool) {
	file, err := os.Open(c.Transcript)
	if err != nil {
		return "", false
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, known.ReadFrom, maxTranscript))
	return string(data), err == nil
}

func (c call) transcriptSize() int64 {
	info, err := os.Stat(c.Transcript)
	if err != nil {
		return 0
	}
	return info.Size()
}
