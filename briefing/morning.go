package briefing

import (
	"slices"
	"time"

	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/team/task"
	"nexus/internal/text/checklist"
	"nexus/internal/text/note"
	"nexus/lint"
	"nexus/vault"
)

// Health is what a briefing tells of the vault's upkeep.
type Health struct {
	// Findings are lint's. IsNew says which have appeared since the previous
	// briefing; if it is nil, those in files that changed since then count as new.
	Findings []lint.Finding
	IsNew    func(lint.Finding) bool
	// Troubles are the scheduled runs that the owner has yet to hear of.
	Troubles []Trouble
}

// Trouble is a run of "brief", "closeout" or "tick" that failed or, with no Error, was missed.
type Trouble struct {
	Job   string
	Date  time.Time
	Error string
}

// Morning returns the briefing of a day. It covers the time since the day of the previous briefing.
func Morning(d Day, h Health) (string, error) {
	p := newPage(d)
	objectives, err := p.objectives(d.Date)
	if err != nil {
		return "", err
	}
	tasks, err := task.All(p.snap, d.Now)
	if err != nil {
		return "", err
	}
	if err := p.readRecords(); err != nil {
		return "", err
	}
	nudges := make(chan []nudge.Nudge, 1)
	go func() {
		in := nudge.Input{Snapshot: p.snap, History: d.History, Records: p.book, Objectives: objectives, Day: d.Date}
		nudges <- nudge.Find(in)
	}()
	since, workHeading := p.span()
	entries := slices.Concat(p.lateEntries(since), p.entriesSince(since))

	p.section("Waiting for you", "Ждёт вас")
	p.failures(h.Troubles)
	p.graveFindings(h.Findings)
	p.proposals()
	p.objections()
	p.messages(entries)
	p.stuckTasks(tasks)

	p.section("Today's %s", "%s на сегодня", p.planLinkInHeading(d.Date))
	p.todaysObjectives(objectives)
	p.readyTasks(tasks)

	p.decisions(entries, since)

	p.heading = workHeading
	p.work(entries, since, morningRoom)
	p.spending(since)

	p.section("Worth a look", "Стоит посмотреть")
	p.nudges(<-nudges)

	p.section("New lessons", "Новые уроки")
	p.lessons(entries)

	p.section("Vault health", "Состояние хранилища")
	p.health(h, entries)
	return p.text(), nil
}

// span returns the first day that a briefing covers, and the heading for the work since then.
func (p *page) span() (since time.Time, heading string) {
	since, wasBriefed := agenda.Previous(p.snap, p.snap.Schema.Layout.Briefings, p.day.Date)
	switch {
	case !wasBriefed:
		return p.day.Date.AddDate(0, 0, -7), p.Say("The last week", "За последнюю неделю")
	case agenda.Days(since, p.day.Date) == 1:
		return since, p.Say("Since yesterday", "Со вчерашнего дня")
	}
	return since, p.Say("Since %s", "С %s", p.Date(since))
}

func (p *page) lateEntries(since time.Time) []*vault.Entry {
	if len(p.day.Late) == 0 {
		return nil
	}
	earlier := activity.Between(p.day.History, time.Time{}, p.snap.Schema.Start(since))
	return slices.DeleteFunc(earlier, func(e *vault.Entry) bool { return !p.day.Late[e.ID] })
}

func (p *page) todaysObjectives(objectives []checklist.Objective) {
	lines := p.labels(objectives, isOpen)
	for _, done := range p.labels(objectives, isDone) {
		lines = append(lines, "✓ "+done)
	}
	p.items(lines, 10, p.planLink(p.day.Date))
}

func (p *page) readyTasks(tasks []task.Task) {
	var ready []string
	for _, t := range tasks {
		if t.Status == task.Ready {
			ready = append(ready, p.link(t.Path)+" ("+note.Escape(t.Assignee)+")")
		}
	}
	if len(ready) > 0 {
		p.item("Tasks that are ready: %s", "Задачи, которые можно брать: %s", p.some(ready, 4))
	}
}

func (p *page) nudges(all []nudge.Nudge) {
	all = slices.DeleteFunc(all, func(n nudge.Nudge) bool { return n.Resting })
	best := nudge.Best(all, 7)
	for _, n := range best {
		p.line("- " + n.Markdown + " " + note.Code(n.ID))
	}
	if len(all) > len(best) {
		p.item("… and %d more: `nexus nudge ls`", "… и ещё %d: `nexus nudge ls`", len(all)-len(best))
	}
}
