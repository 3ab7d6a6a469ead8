package briefing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/memory/handoff"
	"nexus/internal/rhythm/activity"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

// room is how much a note tells of the work done.
type room struct {
	projects, agents, files, events int
	tight                           bool
}

var edits = lang.Noun{"edit", "edits", "правка", "правки", "правок"}

func (p *page) who(agent string) string {
	switch agent {
	case policy.External:
		return p.Say("external (outside Nexus)", "external (вне Nexus)")
	case policy.Owner:
		return p.Say("owner (you)", "owner (вы)")
	}
	return note.Escape(agent)
}

// work tells what was done in a span of the log, by project and agent.
func (p *page) work(entries []*vault.Entry, since time.Time, r room) {
	digest := activity.Of(p.snap, entries)
	if len(digest.Totals) == 0 {
		return
	}
	var totals []string
	sum := 0
	for i, t := range digest.Totals {
		if sum += t.Entries; i < 10 {
			totals = append(totals, fmt.Sprintf("%s %d", note.Escape(t.Agent), t.Entries))
		}
	}
	if first := p.snap.Schema.Day(entries[0].Time); first.Before(since) { // it came in late
		since = first
	}
	more := note.Code("nexus log --since " + since.Format(time.DateOnly))
	p.line(fmt.Sprintf("%s: %s. %s", p.Count(sum, lang.Changes), strings.Join(totals, ", "), more))
	if len(digest.Projects) > 2 && r.tight { // more projects, and not more to read
		r.agents, r.files, r.events = 3, 2, 1
	}
	projects, hidden := digest.Projects, []string{}
	if len(projects) > r.projects { // work outside any project comes last, and stays
		cut := projects[r.projects-1:]
		if projects = slices.Clone(projects[:r.projects-1]); cut[len(cut)-1].Name == "" {
			projects, cut = append(projects, cut[len(cut)-1]), cut[:len(cut)-1]
		}
		for _, project := range cut {
			hidden = append(hidden, p.project(project.Name))
		}
	}
	for _, project := range projects {
		var lines []string
		for _, w := range project.Work {
			if line := p.workLine(w, r); line != "" {
				lines = append(lines, line)
			}
		}
		if len(lines) > 0 && (project.Name != "" || len(digest.Projects) > 1) {
			p.line("\n**" + p.project(project.Name) + "**")
		}
		if project.Name == "" { // which for many a vault is most of the work
			p.items(lines, max(r.agents, 6), more)
		} else {
			p.items(lines, r.agents, more)
		}
	}
	if len(hidden) > 0 {
		p.line(p.Say("\nAlso worked on: %s.", "\nШла работа и здесь: %s.", p.some(hidden, 5)))
	}
}

func (p *page) project(name string) string {
	if f := p.snap.ProjectPage(name); f != nil {
		return p.link(f.Path)
	}
	return cmp.Or(note.Plain(name, 60), p.Say("Outside projects", "Вне проектов"))
}

func (p *page) some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return p.Say("%s and %d more", "%s и ещё %d", strings.Join(items[:most], ", "), len(items)-most)
}

// workLine words one agent's work. Russian has nouns here, since a past tense would need the agent's gender.
func (p *page) workLine(w *activity.Work, r room) string {
	const sources = logfile.Kind("sources")
	byKind := map[logfile.Kind][]string{}
	for _, f := range w.Files {
		kind := f.Kind
		if kind == logfile.Created && p.snap.Schema.Layout.Place(f.Path) == schema.Raw {
			if source := p.snap.File(f.Path); source != nil && !source.IsNote() && ingest.Companion(p.snap, source) != nil {
				continue
			}
			kind = sources
		}
		text := "" // of a file that is only counted
		if len(byKind[kind]) < r.files {
			text = p.link(f.Path)
			if f.Times > 1 && kind != logfile.Removed && kind != sources {
				text += " (" + p.Count(f.Times, edits) + ")"
			}
		}
		byKind[kind] = append(byKind[kind], text)
	}
	var parts []string
	for _, part := range []struct {
		kind             logfile.Kind
		english, russian string
	}{{logfile.Created, "wrote %s", "новое — %s"}, {logfile.Changed, "edited %s", "изменено — %s"}, {sources, "took in %s", "источники — %s"},
		{logfile.Moved, "moved %s", "перенесено — %s"}, {logfile.Removed, "removed %s", "удалено — %s"}} {
		if files := byKind[part.kind]; len(files) > 0 {
			parts = append(parts, p.Say(part.english, part.russian, p.some(files, r.files)))
		}
	}
	line := strings.Join(parts, "; ")
	if w.Why != nil && line != "" {
		line += p.Say(". “%s”", ". «%s»", quote(w.Why.Subject()))
		if w.Why.ApprovedBy != "" {
			line += p.Say(", approved by %s", ", одобрено: %s", note.Escape(w.Why.ApprovedBy))
		}
	}
	var events []string
	handedOff := false
	for _, e := range w.Events {
		if action.Handoff.Is(e.Action) && !handedOff {
			events, handedOff = slices.Insert(events, 0, p.handoff(e)), true
		} else if text := p.event(e); text != "" {
			events = append(events, text)
		}
	}
	if len(events) > r.events {
		events = append(events[:r.events], p.Say("… and %d more", "… и ещё %d", len(events)-r.events))
	}
	if line == "" && len(events) > 0 {
		line, events = events[0], events[1:]
	}
	if line == "" {
		return ""
	}
	return strings.Join(append([]string{p.who(w.Agent) + ": " + line}, events...), "\n  - ")
}

// event words an entry that is told by its message. What another section shows is left out.
func (p *page) event(e *vault.Entry) string {
	subject, evidence := quote(e.Subject()), note.Code("nexus log "+e.ID)
	if len(e.Changes) > 0 {
		evidence = p.link(e.Changes[0].Path)
	}
	switch done := action.Of(e.Action); {
	case e.Foreign:
		return quote(e.Action + ": " + e.Subject())
	case done == action.Say && e.For == "":
		return p.Say("said “%s” %s", "всем: «%s» %s", subject, evidence)
	case done == action.Say && e.For != policy.Owner:
		return p.Say("told %s “%s” %s", "для %s: «%s» %s", note.Escape(e.For), subject, evidence)
	case done == action.ChangeAgent:
		return subject + " " + evidence
	case done == action.FinishTask:
		return done.Briefed.In(p.Lang, evidence+p.result(e))
	case done.Briefed != lang.Phrase{}:
		return done.Briefed.In(p.Lang, evidence)
	}
	return ""
}

// result quotes the summary of the task that an entry finished.
func (p *page) result(e *vault.Entry) string {
	if len(e.Changes) == 0 {
		return ""
	}
	if f := p.snap.File(e.Changes[0].Path); f != nil && f.Text("summary") != "" {
		return ": " + quote(f.Text("summary"))
	}
	return ""
}

// handoff quotes what a reader most wants of one: the decision and the next step.
func (p *page) handoff(e *vault.Entry) string {
	text := quote(e.Subject())
	f := p.snap.File(e.Changes[0].Path)
	if f == nil {
		return p.Say("hand-off: %s", "передача дел: %s", text)
	}
	data, _ := f.Read() // the message stands in
	for _, h := range handoff.Parse(data) {
		if h.Agent != e.Agent || h.When != e.Time.Format(moment.Minute) {
			continue
		}
		var parts []string
		for _, kind := range handoff.Kinds {
			if lines := h.Of(kind); len(lines) > 0 && (kind != handoff.Rejected || len(h.Decided) == 0) {
				parts = append(parts, fmt.Sprintf("*%s:* %s", kind.In(p.Lang), strings.TrimRight(quote(lines[0]), ".")))
			}
		}
		text = strings.Join(parts, ". ")
	}
	return note.LinkTo(f.Path, p.Say("hand-off", "передача дел")) + ". " + text
}
