// Package reminder finds what an agent should hear of because of its user's prompt, and has not been shown.
//
// It goes by words, and for dead ends also by the model if there is one. Everyday work should get nothing.
package reminder

import (
	"path"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/meaning/model"
	"nexus/internal/memory/record"
	"nexus/internal/model/notekind"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/text/cost"
	"nexus/internal/transcript"
	"nexus/vault"
)

// MaxTokens bounds a reminder.
const MaxTokens = 300

// Request is a prompt, with what its conversation knows.
type Request struct {
	Prompt string
	// Has reports whether the conversation holds what has a mark, as agentcontext gives them.
	Has func(mark string) bool
	// IsNews, if set, picks the lessons to tell of whatever the prompt is about.
	IsNews func(mark string) bool
	// Model is set by the service.
	Model model.Folder
}

// Reminder is the text, which is mostly empty, and the marks of what it shows.
type Reminder struct {
	Text  string
	Marks []string
}

// Find reads only the folders that hold records, decisions and lessons.
func (r Request) Find(v *vault.Vault, reader change.Caller, now time.Time) (Reminder, error) {
	layout := &v.Schema.Layout
	snap := v.SnapshotOf(layout.Projects, path.Join(path.Dir(layout.Projects), "decisions"),
		notekind.Handoffs.Path(layout), notekind.Lessons.Path(layout))
	lessons := agentcontext.Lessons(snap, reader)
	var groups [][]line
	for _, l := range lessons {
		if r.IsNews != nil && r.IsNews(agentcontext.MarkOf(l)) {
			groups = append(groups, []line{lessonLine("New lesson", l)})
		}
	}
	if strings.TrimSpace(r.Prompt) == "" {
		return r.fit(groups), nil
	}
	book, err := record.Read(snap, now)
	if err != nil {
		return Reminder{}, err
	}
	m := memory{book: book, project: book.ProjectNamed(reader.Project), notes: decisionPages(snap, reader.Project)}
	for _, l := range lessons {
		m.notes = append(m.notes, lessonLine("Lesson", l))
	}
	return r.fit(append(groups, m.touchedBy(r.Prompt, r.Model)...)), nil
}

const heading = transcript.ReminderOpening + "has this. Where it bears on the request, heed it, or say why not:\n"

// fit takes each group of lines whose last is new to the conversation, while there is room. Those before it are newer.
func (r Request) fit(groups [][]line) Reminder {
	found := Reminder{Text: heading}
	for _, group := range groups {
		last := group[len(group)-1].mark
		if slices.Contains(found.Marks, last) || r.Has(last) {
			continue
		}
		more := Reminder{found.Text, slices.Clone(found.Marks)}
		for _, l := range group {
			more.Text += l.String()
			more.Marks = append(more.Marks, l.mark)
		}
		if cost.Tokens(more.Text) <= MaxTokens {
			found = more
		}
	}
	if len(found.Marks) == 0 {
		return Reminder{}
	}
	return found
}
