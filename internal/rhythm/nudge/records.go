package nudge

import (
	"strconv"
	"time"

	"nexus/internal/memory/record"
	"nexus/internal/model/life"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

// longOpen is how many days a next step is open before it is nudged.
const longOpen = 7

func (f *finder) openSteps() {
	for _, r := range f.Records.Standing((*record.Record).IsStep) {
		said, _ := time.Parse(time.DateOnly, r.First.Date()) // a section has no other heading
		days := agenda.Days(said, f.Day)
		if days < longOpen || !f.Records.IsPublished(r) || f.isOver(r.Project) {
			continue
		}
		d := draft{
			kind:    Next,
			path:    r.Path,
			key:     r.ID,
			facts:   r.First.Date(),
			since:   said,
			rank:    790 - min(days, 80), // one that has only just stalled is the likeliest to be wanted
			command: []string{"forget", r.ID},
		}
		f.add(d, "“%s” has been the next step for %s: do it, or close it",
			"Шаг «%s» открыт уже %s: сделайте или закройте",
			text(note.Clip(note.Flatten(r.Text), 120)), f.count(days, lang.Days))
	}
}

func (f *finder) isOver(project string) bool {
	page := f.ProjectPage(project)
	return page != nil && !life.Of(page.Status()).IsWorkedFrom()
}

func (f *finder) hasEnded(project string) bool {
	if _, isKnown := f.endedProjects[project]; !isKnown {
		page := f.ProjectPage(project)
		f.endedProjects[project] = page != nil && !life.Of(page.Status()).Holds()
	}
	return f.endedProjects[project]
}

// moreRecords is by how many a project must grow before a dismissed nudge to condense it returns.
const moreRecords = 50

func (f *finder) outgrown() {
	for _, records := range f.Records.ByProject() {
		project := records[0].Project
		if f.isOver(project) || !agentcontext.Outgrows(records) {
			continue
		}
		d := draft{
			kind:    Condense,
			path:    records[len(records)-1].Path,
			key:     "project " + project,
			facts:   strconv.Itoa(len(records) / moreRecords),
			rank:    550,
			command: []string{"recall", "-n", "0"},
		}
		name := f.language.Say("The memory outside projects", "Память вне проектов")
		if project != "" {
			name = project
			d.command = append(d.command, "--project", project)
		}
		f.add(d, "%s has %s, more than a context holds: ask an agent to condense them",
			"%s: %s, в контекст столько не помещается; попросите агента сжать их (condense)",
			text(name), f.count(len(records), lang.Records))
	}
}
