package conversation

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"nexus/internal/model/chatnote"
	"nexus/internal/text/lang"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
	"nexus/internal/transcript"
)

// writer turns a conversation's entries into the turns of a source. Every text passes through clean.
type writer struct {
	*transcript.Conversation
	language lang.Lang
	// ids has that of each entry.
	ids      []string
	redacted int
}

func newWriter(c *transcript.Conversation, language lang.Lang) *writer {
	return &writer{Conversation: c, language: language, ids: idsOf(c.Entries)}
}

func (w *writer) clean(text string) string {
	text, count := redact(text)
	w.redacted += count
	return text
}

// colours are a terminal's, in output that was pasted.
var colours = lazy.Regexp("\x1b\\[[0-9;?]*[A-Za-z]")

// redact first drops what does not show, and could stand inside a credential.
func redact(text string) (clean string, count int) {
	return note.Redact(note.Tidy(colours.ReplaceAllString(text, "")))
}

// Excerpt returns the start of a text on one line. It is redacted first, since a cut would disguise a credential.
func Excerpt(text string, limit int) (excerpt string, redacted int) {
	text, redacted = redact(text)
	text, joined := note.Redact(note.OneLine(text))
	text, cut := note.Redact(note.Clip(text, limit))
	return text, redacted + joined + cut
}

func (w *writer) excerpt(text string, limit int) string {
	text, count := Excerpt(text, limit)
	w.redacted += count
	return text
}

// title is the conversation's own, or else the start of what was first said.
func (w *writer) title() string {
	if title := w.excerpt(w.Title, 120); title != "" {
		return title
	}
	opening, _ := Excerpt(w.Entries[0].Text, 60) // its credentials were counted with its turn
	return cmp.Or(opening, w.Origin.Name())
}

// idsOf goes, for an entry that has none of its own, by what it says and how often that has been said.
func idsOf(entries []transcript.Entry) []string {
	ids := make([]string, len(entries))
	times := map[string]int{}
	for i, e := range entries {
		id := e.ID
		if id == "" {
			id = digest(e.Text, e.Sender)
		}
		ids[i] = digest(id, fmt.Sprint(times[id]))[:12]
		times[id]++
	}
	return ids
}

// newTurns returns those that no source has, and the turn before them.
// An agent's turn has the id of its last entry, so one that has gone on since is known up to there.
func (w *writer) newTurns(held map[string]string) (turns []chatnote.Turn, continues chatnote.Place) {
	ids := w.ids
	at := w.Began
	for start, end := 0, 0; start < len(ids); start = end {
		end = w.endOfTurn(start)
		for i := start; i < end; i++ {
			if held[ids[i]] != "" {
				start = i + 1
			}
		}
		if len(turns) == 0 && start > 0 {
			continues = chatnote.Place{Path: held[ids[start-1]], Turn: ids[start-1]}
		}
		at = cmp.Or(w.Entries[min(start, end-1)].Time, at)
		if start < end {
			turns = append(turns, w.turnsOf(w.Entries[start:end], ids[start:end], at)...)
		}
	}
	return turns, continues
}

func (w *writer) endOfTurn(start int) (end int) {
	end = start + 1
	for w.Entries[start].IsAgents && end < len(w.Entries) && w.Entries[end].IsAgents {
		end++
	}
	return end
}

// turnsOf returns one turn, or several where it is longer than a source may be.
func (w *writer) turnsOf(entries []transcript.Entry, ids []string, at time.Time) (turns []chatnote.Turn) {
	turn := chatnote.Turn{Speaker: w.speaker(entries[0]), Time: at}
	var quote strings.Builder
	for i, e := range entries {
		for _, piece := range w.pieces(e) {
			if quote.Len() > sourceBytes {
				turn.ID, turn.Quote = digest(ids[i], fmt.Sprint(len(turns)))[:12], quote.String()
				turns = append(turns, turn)
				quote.Reset()
			}
			followsCall := i > 0 && e.Call != nil && entries[i-1].Call != nil
			if quote.Len() > 0 && !followsCall {
				quote.WriteString(">\n")
			}
			quote.WriteString(piece)
		}
	}
	turn.ID, turn.Quote = ids[len(ids)-1], quote.String()
	return append(turns, turn)
}

func (w *writer) speaker(e transcript.Entry) string {
	if e.IsAgents {
		return w.Origin.Name()
	}
	return cmp.Or(w.excerpt(e.Sender, 60), w.language.Say("User", "Пользователь"))
}

// pieces has one, unless the entry is longer than a source may be.
func (w *writer) pieces(e transcript.Entry) (pieces []string) {
	if e.Call != nil {
		return []string{chatnote.Call(w.callLine(e.Call))}
	}
	text := w.clean(e.Text)
	for len(text) > sourceBytes {
		cut := strings.LastIndexAny(text[:sourceBytes], "\n ")
		if cut <= 0 {
			cut = len(strings.ToValidUTF8(text[:sourceBytes], ""))
		}
		pieces = append(pieces, chatnote.Words(text[:cut]))
		text = text[cut:]
	}
	return append(pieces, chatnote.Words(text))
}

func (w *writer) callLine(c *transcript.Call) string {
	line := w.excerpt(c.Tool, 60)
	if subject := w.excerpt(c.Subject, 160); subject != "" {
		line += ": " + subject
	}
	if c.HasFailed {
		line += w.language.Say(" (failed)", " (ошибка)")
	}
	return line
}
