package session

import (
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
	"nexus/internal/text/note"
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
	if err != nil || !done.isReal() {
		return err
	}
	_, err = w.Make(ctx, r.caller(), action.AutomaticHandoff, change.Options{}, func(p *change.Plan) error {
		d, err := record.NewAutomatic(p, r.key(), r.Seen)
		language := lang.Lang(p.Before.Schema.Language)
		ofWork, afterwards := done.lines(language)
		if err != nil || r.isTold(d.Book, done, ofWork, afterwards) {
			return err
		}
		for _, line := range slices.Concat(ofWork, afterwards) {
			d.Add(line)
		}
		// The log has none of its words, since a credential that got through could never be taken out there.
		p.Message = language.Say("A conversation gave no hand-off", "Разговор без передачи дел")
		_, err = d.Write(r.Project)
		return err
	})
	return err
}

// isTold reports whether an automatic hand-off has told of the same work: its own, or that of the session which it was
// forked from. More talk is no reason for another, but at the session's end, while its own is still shown.
func (r read) isTold(book *record.Book, done work, ofWork, afterwards lines) bool {
	worked := done.lastWorked()
	isInherited := worked >= 0 && done.turns[worked].began.Before(r.Opened)
	project := book.ProjectNamed(r.Project)
	isReplaced := false
	for _, s := range slices.Backward(book.Sections) {
		if s.Project != project {
			continue
		}
		isReplaced = isReplaced || s.IsHandoff()
		isOwn := s.Conversation == r.key()
		if (isOwn || isInherited && s.IsAutomatic()) && ofWork.areIn(s.Lines) {
			mayBeRenewed := r.HasEnded && isOwn && !isReplaced
			return !mayBeRenewed || afterwards.areIn(s.Lines)
		}
	}
	return false
}

type lines []handoffnote.Line

// areIn reports whether they add nothing to some others. What became of the files since then is no new work.
func (own lines) areIn(others []handoffnote.Line) bool {
	for _, line := range own {
		tellsIt := func(other handoffnote.Line) bool {
			hasItsFiles := line.Kind == handoffnote.Changed && isSublist(line.Text, other.Text)
			return other.Kind == line.Kind && (other.Text == line.Text || hasItsFiles)
		}
		if line.Kind != handoffnote.Committed && !slices.ContainsFunc(others, tellsIt) {
			return false
		}
	}
	return true
}

func isSublist(list, other string) bool {
	items := strings.Split(other, ", ")
	return len(union(items, strings.Split(list, ", "))) == len(items)
}

func (own *lines) add(kind handoffnote.Kind, text string) {
	if text != "" {
		*own = append(*own, handoffnote.Line{Kind: kind, Text: text})
	}
}

// lines returns those of the work, up to the last turn that did any, and those of a last turn after that.
func (w work) lines(l lang.Lang) (ofWork, afterwards lines) {
	worked := w.lastWorked()
	if worked >= 0 {
		for _, prompt := range slices.Compact([]string{w.turns[0].prompt, w.turns[worked].prompt}) {
			ofWork.add(handoffnote.Asked, excerpt(prompt, requestLength))
		}
	}
	ofWork.add(handoffnote.Changed, listed(w.files, 10, l))
	ofWork.add(handoffnote.Committed, listed(w.commits, 5, l))
	if worked >= 0 {
		ofWork.add(handoffnote.Answered, answerOf(w.turns[worked], l))
	}
	if last := len(w.turns) - 1; last > worked {
		afterwards.add(handoffnote.Asked, excerpt(w.turns[last].prompt, requestLength))
		afterwards.add(handoffnote.Answered, answerOf(w.turns[last], l))
	}
	return ofWork, afterwards
}

// lastWorked returns the place of the last turn that shows work. Where none does that is the first, if there is one.
func (w work) lastWorked() int {
	for i, t := range slices.Backward(w.turns) {
		if t.didWork() || i == 0 {
			return i
		}
	}
	return -1
}

// answerOf keeps the end of a long one too, which often says what is left to do.
func answerOf(t turn, l lang.Lang) string {
	const ending = answerLength / 3
	answer := []rune(excerpt(t.answer(), note.MaxBytes))
	switch {
	case len(answer) == 0:
		return l.Say("(none yet: the work was under way)", "(пока нет: работа ещё шла)")
	case len(answer) > answerLength:
		start := note.Clip(string(answer), answerLength-ending-len(" "))
		return excerpt(start+" "+string(answer[len(answer)-ending:]), answerLength)
	}
	return string(answer)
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
