package briefing

import (
	"fmt"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/memory/record"
	"nexus/internal/storage/action"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

// events words up to most entries, which come newest first. The last hand-off leads, and stands for the earlier ones.
func (p *page) events(entries []*vault.Entry, most int) (lines []string) {
	hasHandoff := false
	for _, e := range entries {
		if action.Handoff.Is(e.Action) && !hasHandoff {
			lines = slices.Insert(lines, 0, p.handoff(e))
			hasHandoff = true
		} else if line := p.event(e); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most], p.Say("… and %d more", "… и ещё %d", len(lines)-most))
}

// event words an entry that is told by its message. What another section shows is left out.
func (p *page) event(e *vault.Entry) string {
	subject := quote(e.Subject())
	evidence := logCommand(e)
	if len(e.Changes) > 0 {
		evidence = p.link(e.Changes[0].Path)
	}
	done := action.Of(e.Action)
	switch {
	case e.Foreign:
		return quote(e.Action + ": " + e.Subject())
	case done == action.Say && e.For == "":
		return p.Say("said “%s” %s", "всем: «%s» %s", subject, evidence)
	case done == action.Say && e.For != policy.Owner:
		return p.Say("told %s “%s” %s", "для %s: «%s» %s", note.Escape(e.For), subject, evidence)
	case done == action.Decide: // which stands among the decisions
		return ""
	case done == action.ChangeAgent:
		return subject + " " + evidence
	case done == action.FinishTask:
		return done.Briefed.In(p.Lang, evidence+p.result(e))
	case done.Briefed != lang.Phrase{}:
		return done.Briefed.In(p.Lang, evidence)
	}
	return ""
}

func logCommand(e *vault.Entry) string { return note.Code("nexus log " + e.ID) }

// noteOf returns the note that an event wrote. It is nil if that is gone, or the entry names none.
func (p *page) noteOf(e *vault.Entry) *vault.File {
	if len(e.Changes) == 0 {
		return nil
	}
	return p.snap.File(e.Changes[0].Path)
}

// result quotes the summary of the task that an entry finished.
func (p *page) result(e *vault.Entry) string {
	f := p.noteOf(e)
	if f == nil || f.Text("summary") == "" {
		return ""
	}
	return ": " + quote(f.Text("summary"))
}

func (p *page) handoff(e *vault.Entry) string {
	f := p.noteOf(e)
	if f == nil {
		return p.Say("hand-off: %s", "передача дел: %s", quote(e.Subject()))
	}
	parts := []string{quote(e.Subject())} // for a section that is gone
	for _, s := range p.book.Sections {
		if s.Path == f.Path && s.Agent == e.Agent && s.When == p.minuteOf(e) && s.IsHandoff() {
			parts = p.gist(s)
		}
	}
	return strings.Join(slices.Insert(parts, 0, note.LinkTo(f.Path, p.Say("hand-off", "передача дел"))), ". ")
}

// gist quotes the first thing done, and the first step that is still open. The decisions have a section of their own.
func (p *page) gist(s *record.Section) (parts []string) {
	for _, kind := range []handoffnote.Kind{handoffnote.Did, handoffnote.Next} {
		first := slices.IndexFunc(s.Lines, func(l handoffnote.Line) bool {
			r := p.book.ByID(l.ID)
			return l.Kind == kind && (r == nil || r.Stands())
		})
		if first >= 0 {
			text := strings.TrimRight(quote(s.Lines[first].Text), ".")
			parts = append(parts, fmt.Sprintf("*%s:* %s", kind.Label(p.Lang), text))
		}
	}
	return parts
}
