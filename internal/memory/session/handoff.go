package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/memory/conversation"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/memory/record"
	"nexus/internal/storage/action"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/vault"
)

// How many characters a line of an automatic hand-off may have.
const (
	requestLength = 300
	answerLength  = 500
	itemLength    = 100
)

func (r read) leaveHandoff(ctx context.Context, w change.Writer, v *vault.Vault) error {
	done, err := r.unrecordedWork(ctx, v)
	mark := done.mark(r.HasEnded)
	if err != nil || !done.isReal() || mark == r.Told {
		return err
	}
	_, err = w.Make(ctx, r.caller(), action.AutomaticHandoff, change.Options{}, func(p *change.Plan) error {
		d, err := record.NewAutomatic(p, r.key(), r.Seen)
		if err != nil {
			return err
		}
		for _, line := range done.lines(lang.Lang(p.Before.Schema.Language)) {
			d.Add(line)
			p.Message = cmp.Or(p.Message, record.Message(line.Text))
		}
		_, err = d.Write(r.Project)
		return err
	})
	if err != nil {
		return err
	}
	_ = r.file().Update(w.Root, func(s *Session) error { // at worst it is told again
		s.Told = mark
		return nil
	})
	return nil
}

func (w work) lines(l lang.Lang) (lines []handoffnote.Line) {
	add := func(kind handoffnote.Kind, text string) {
		if text != "" {
			lines = append(lines, handoffnote.Line{Kind: kind, Text: text})
		}
	}
	for _, request := range w.requests() {
		add(handoffnote.Asked, excerpt(request, requestLength))
	}
	add(handoffnote.Changed, listed(w.files, 10, l))
	add(handoffnote.Committed, listed(w.commits, 5, l))
	add(handoffnote.Answered, excerpt(w.lastAnswer(), answerLength))
	return lines
}

func excerpt(text string, limit int) string {
	text, _ = conversation.Excerpt(text, limit)
	return text
}

func listed(items []string, most int, l lang.Lang) string {
	short := slices.Clone(items)
	for i := range short[:min(most, len(short))] {
		short[i] = excerpt(short[i], itemLength)
	}
	return message.List(short, most).In(message.Voice{Language: l})
}

// requests returns the first prompt of the work, and its last. Work that goes on past a hand-off has the one before.
func (w work) requests() []string {
	var before, prompts []string
	for i, e := range w.said {
		isCommand := strings.HasPrefix(e.Text, "/") && !strings.Contains(e.Text, " ")
		switch {
		case e.IsAgents || isCommand:
		case i < w.from:
			before = []string{e.Text}
		default:
			prompts = append(prompts, e.Text)
		}
	}
	if len(prompts) == 0 {
		return before
	}
	return slices.Compact([]string{prompts[0], prompts[len(prompts)-1]})
}

// lastAnswer has all the agent's last words in a row, since the very last may only answer the request for a hand-off.
func (w work) lastAnswer() string {
	var words []string
	for _, e := range slices.Backward(w.said[w.from:]) {
		if e.IsAgents && e.Call == nil {
			words = slices.Insert(words, 0, e.Text)
		} else if len(words) > 0 {
			break
		}
	}
	return strings.Join(slices.Compact(words), "\n")
}
