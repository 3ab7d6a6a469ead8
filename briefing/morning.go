package briefing

import (
	"cmp"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/memory/lesson"
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/storage/action"
	"nexus/internal/team/decision"
	"nexus/internal/team/proposal"
	"nexus/internal/team/task"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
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
	since, briefed := agenda.Previous(p.snap, p.snap.Schema.Layout.Briefings, d.Date)
	if !briefed {
		since = d.Date.AddDate(0, 0, -7)
	}
	entries := slices.Concat(p.lateEntries(since), activity.Between(d.History, p.start(since), p.end()))

	nudges := make(chan []nudge.Nudge, 1)
	go func() {
		nudges <- nudge.Find(nudge.Input{Snapshot: p.snap, History: d.History, Objectives: objectives, Day: d.Date})
	}()

	p.section("Waiting for you", "Ждёт вас")
	p.failures(h.Troubles)
	p.waiting(entries, tasks, h.Findings)

	p.section("Today's %s", "%s на сегодня", p.dated(p.snap.Schema.Layout.Plans, d.Date, p.Say("plan", "План")))
	p.today(objectives, tasks)

	switch {
	case !briefed:
		p.section("The last week", "За последнюю неделю")
	case agenda.Days(since, d.Date) == 1:
		p.section("Since yesterday", "Со вчерашнего дня")
	default:
		p.section("Since %s", "С %s", p.Lang.Date(since))
	}
	p.work(entries, since, room{projects: 5, agents: 5, files: 3, events: 2, tight: true})

	p.section("Worth a look", "Стоит посмотреть")
	all := <-nudges
	best := nudge.Best(all, 7)
	for _, n := range best {
		p.line("- " + n.Markdown + " " + note.Code(n.ID))
	}
	if len(all) > len(best) {
		p.item("… and %d more: `nexus nudge ls`", "… и ещё %d: `nexus nudge ls`", len(all)-len(best))
	}

	p.section("New lessons", "Новые уроки")
	p.lessons(entries)

	p.section("Vault health", "Состояние хранилища")
	p.health(h, entries)
	return p.text(), nil
}

func (p *page) lateEntries(since time.Time) []*vault.Entry {
	if len(p.Late) == 0 {
		return nil
	}
	earlier := activity.Between(p.History, time.Time{}, p.start(since))
	return slices.DeleteFunc(earlier, func(e *vault.Entry) bool { return !p.Late[e.ID] })
}

func (p *page) job(name string) string {
	return cmp.Or(map[string]string{"brief": p.Say("briefing", "утренняя сводка"), "closeout": p.Say("closeout", "итоги дня")}[name], name)
}

func (p *page) failures(troubles []Trouble) {
	var lines []string
	for _, t := range slices.Backward(troubles) {
		if t.Error != "" {
			lines = append(lines, p.Say("The scheduled %s failed on %s: %s", "Сбой по расписанию (%s, %s): %s", p.job(t.Job), p.Lang.Date(t.Date), quote(t.Error)))
		}
	}
	p.items(lines, 3, "`nexus doctor`")
}

func (p *page) waiting(entries []*vault.Entry, tasks []task.Task, findings []lint.Finding) {
	var conflicts, proposals, objections, messages, stuck []string
	for _, f := range findings {
		switch f.Rule {
		case "merge-conflict", "secret", "raw-modified", "log-rewritten", "zone-violation":
			conflicts = append(conflicts, p.finding(f))
		}
	}
	for _, pr := range proposal.Waiting(p.snap) {
		proposals = append(proposals, p.Say("%s proposes: %s %s", "Предложение от %s: %s %s", note.Escape(pr.Agent), p.link(pr.Path), note.Code("nexus proposal approve "+pr.ID)))
	}
	for _, o := range decision.Objections(p.snap) {
		objections = append(objections, p.Say("%s objects to %s: “%s”", "Возражение от %s к %s: «%s»", note.Escape(o.Agent), p.link(o.Path), quote(o.Text)))
	}
	for _, e := range slices.Backward(entries) {
		if action.Of(e.Action).TellsOwner && e.For == policy.Owner {
			messages = append(messages, p.Say("%s tells you: “%s” %s", "%s пишет вам: «%s» %s", note.Escape(e.Agent), note.Plain(e.Message, 300), note.Code("nexus log "+e.ID)))
		}
	}
	for _, t := range tasks {
		switch {
		case t.Lapsed:
			stuck = append(stuck, p.Say("The claim of %s on %s lapsed with no result", "%s: срок работы над задачей %s истёк, результата нет", note.Escape(t.Holder), p.link(t.Path)))
		case t.Status == task.Triage:
			stuck = append(stuck, p.Say("The task %s needs an assignee", "Задаче %s нужен исполнитель", p.link(t.Path)))
		}
	}
	p.items(slices.Compact(conflicts), 3, "`nexus lint`")
	p.items(proposals, 5, "`nexus proposal ls`")
	p.items(objections, 3, "`nexus lint`")
	p.items(messages, 5, "`nexus log`")
	p.items(stuck, 3, "`nexus task ls`")
}

func (p *page) today(objectives []checklist.Objective, tasks []task.Task) {
	lines := p.labels(objectives, checklist.Objective.Open)
	for _, done := range p.labels(objectives, func(o checklist.Objective) bool { return o.Done }) {
		lines = append(lines, "✓ "+done)
	}
	p.items(lines, 10, p.dated(p.snap.Schema.Layout.Plans, p.Day.Date, p.Say("plan", "план")))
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

func (p *page) lessons(entries []*vault.Entry) {
	taught := map[string]bool{}
	for _, e := range entries {
		if action.AddLesson.Is(e.Action) && len(e.Changes) > 0 {
			taught[e.Changes[0].Path] = true
		}
	}
	if len(taught) == 0 {
		return
	}
	var lines []string
	for _, l := range lesson.All(p.snap) {
		if label := note.Clip(note.Flatten(l.Text), 160); taught[l.Path] && l.Holds() && l.Count > 1 {
			lines = append(lines, note.LinkTo(l.Path, label)+p.Say(" (taught %s)", " (уже %s)", p.Count(l.Count, lang.Noun{"time", "times", "раз", "раза", "раз"})))
		} else if taught[l.Path] && l.Holds() {
			lines = append(lines, note.LinkTo(l.Path, label))
		}
	}
	p.items(lines, 4, "`nexus lesson ls`")
}
