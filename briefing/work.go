package briefing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/rhythm/activity"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/ingest"
	"nexus/schema"
	"nexus/vault"
)

// room is how much a note tells of the work done: the projects, and for each of them the rest.
type room struct {
	projects int
	detail
	// crowded takes the place of detail where there are more than two projects.
	crowded detail
}

// detail is how many agents a project lists, and how many files of each kind and events an agent does.
type detail struct{ agents, files, events int }

var (
	// More projects must not make more to read in the morning.
	morningRoom = room{
		projects: 5,
		detail:   detail{agents: 5, files: 3, events: 2},
		crowded:  detail{agents: 3, files: 2, events: 1},
	}
	eveningDetail = detail{agents: 8, files: 8, events: 6}
	eveningRoom   = room{projects: 12, detail: eveningDetail, crowded: eveningDetail}
)

// work tells what was done in a span of the log, by project and agent.
func (p *page) work(entries []*vault.Entry, since time.Time, r room) {
	digest := activity.Of(p.snap, entries)
	if len(digest.Totals) == 0 {
		return
	}
	if first := p.snap.Schema.Day(entries[0].Time); first.Before(since) { // it came in late
		since = first
	}
	more := note.Code("nexus log --since " + since.Format(time.DateOnly))
	p.line(p.totals(digest.Totals) + ". " + more)

	d := r.detail
	if len(digest.Projects) > 2 {
		d = r.crowded
	}
	told, named := splitProjects(digest.Projects, r.projects)
	for _, project := range told {
		lines := p.workLines(project, d)
		needsTitle := project.Name != "" || len(digest.Projects) > 1
		if needsTitle && len(lines) > 0 {
			p.line("\n**" + p.project(project.Name) + "**")
		}
		p.items(lines, d.agentsOf(project), more)
	}
	p.alsoWorkedOn(named)
}

// agentsOf leaves more room outside projects, where many a vault has most of its work.
func (d detail) agentsOf(project *activity.Project) int {
	if project.Name == "" {
		return max(d.agents, 6)
	}
	return d.agents
}

func (p *page) totals(totals []activity.Total) string {
	const maxAgents = 10
	var shares []string
	sum := 0
	for _, t := range totals {
		sum += t.Entries
		if len(shares) < maxAgents {
			shares = append(shares, fmt.Sprintf("%s %d", note.Escape(t.Agent), t.Entries))
		}
	}
	return p.Count(sum, lang.Changes) + ": " + strings.Join(shares, ", ")
}

// splitProjects returns the projects that are told of, and those that are only named.
// The work outside any project comes last, and is always told of.
func splitProjects(all []*activity.Project, most int) (told, named []*activity.Project) {
	if len(all) <= most {
		return all, nil
	}
	told = slices.Clone(all[:most-1])
	named = all[most-1:]
	if last := all[len(all)-1]; last.Name == "" {
		return append(told, last), named[:len(named)-1]
	}
	return told, named
}

func (p *page) alsoWorkedOn(projects []*activity.Project) {
	if len(projects) == 0 {
		return
	}
	var names []string
	for _, project := range projects {
		names = append(names, p.project(project.Name))
	}
	p.line(p.Say("\nAlso worked on: %s.", "\nШла работа и здесь: %s.", p.some(names, 5)))
}

func (p *page) project(name string) string {
	if f := p.snap.ProjectPage(name); f != nil {
		return p.link(f.Path)
	}
	return cmp.Or(note.Plain(name, 60), p.Say("Outside projects", "Вне проектов"))
}

// workLines gives each agent one item, with its events as sub-items.
func (p *page) workLines(project *activity.Project, d detail) (lines []string) {
	for _, w := range project.Work {
		var parts []string
		if files := p.filesWorkedOn(w.Files, d.files); files != "" {
			parts = append(parts, files+p.reason(w.Why))
		}
		parts = append(parts, p.events(w.Events, d.events)...)
		if len(parts) > 0 {
			lines = append(lines, p.who(w.Agent)+": "+strings.Join(parts, "\n  - "))
		}
	}
	return lines
}

func (p *page) who(agent string) string {
	switch agent {
	case policy.External:
		return p.Say("external (outside Nexus)", "external (вне Nexus)")
	case policy.Owner:
		return p.Say("owner (you)", "owner (вы)")
	}
	return note.Escape(agent)
}

func (p *page) reason(e *vault.Entry) string {
	if e == nil {
		return ""
	}
	text := p.Say(". “%s”", ". «%s»", quote(e.Subject()))
	if e.ApprovedBy != "" {
		text += p.Say(", approved by %s", ", одобрено: %s", note.Escape(e.ApprovedBy))
	}
	return text
}

// takenIn is the kind of a file that was created as a source.
const takenIn logfile.Kind = "taken in"

// deeds are in the order told. Russian has nouns here, since a past tense would need the agent's gender.
var deeds = []struct {
	kind  logfile.Kind
	words lang.Phrase
}{
	{logfile.Created, lang.Both("wrote %s", "новое — %s")},
	{logfile.Changed, lang.Both("edited %s", "изменено — %s")},
	{takenIn, lang.Both("took in %s", "источники — %s")},
	{logfile.Moved, lang.Both("moved %s", "перенесено — %s")},
	{logfile.Removed, lang.Both("removed %s", "удалено — %s")},
}

var editsNoun = lang.Noun{"edit", "edits", "правка", "правки", "правок"}

// filesWorkedOn names up to most files of each kind, and counts the others.
func (p *page) filesWorkedOn(files []*activity.File, most int) string {
	byKind := map[logfile.Kind][]string{}
	for _, f := range files {
		kind := p.kindOf(f)
		if kind == takenIn && p.hasCompanion(f.Path) {
			continue
		}
		label := "" // of a file that is only counted
		if len(byKind[kind]) < most {
			label = p.fileLabel(f, kind)
		}
		byKind[kind] = append(byKind[kind], label)
	}
	var parts []string
	for _, deed := range deeds {
		if labels := byKind[deed.kind]; len(labels) > 0 {
			parts = append(parts, deed.words.In(p.Lang, p.some(labels, most)))
		}
	}
	return strings.Join(parts, "; ")
}

func (p *page) kindOf(f *activity.File) logfile.Kind {
	if f.Kind == logfile.Created && p.snap.Schema.Layout.Place(f.Path) == schema.Raw {
		return takenIn
	}
	return f.Kind
}

// hasCompanion reports whether a source is an original with a note beside it, which is named in its place.
func (p *page) hasCompanion(file string) bool {
	source := p.snap.File(file)
	return source != nil && !source.IsNote() && ingest.Companion(p.snap, source) != source
}

func (p *page) fileLabel(f *activity.File, kind logfile.Kind) string {
	if f.Times == 1 || kind == logfile.Removed || kind == takenIn {
		return p.link(f.Path)
	}
	return p.link(f.Path) + " (" + p.Count(f.Times, editsNoun) + ")"
}
