package briefing

import (
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/text/checklist"
	"nexus/internal/text/lang"
)

// Evening returns the closeout of a day: its objectives, its work, and tomorrow's objectives.
func Evening(d Day) (string, error) {
	p, next := newPage(d), d.Date.AddDate(0, 0, 1)
	today, err := p.objectives(d.Date)
	if err != nil {
		return "", err
	}
	tomorrow, err := p.objectives(next)
	if err != nil {
		return "", err
	}
	plans, plan := p.snap.Schema.Layout.Plans, p.Say("plan", "план")
	p.section("Done", "Сделано")
	p.items(p.labels(today, func(o checklist.Objective) bool { return o.Done }), 30, p.dated(plans, d.Date, plan))
	p.section(agenda.NotDone[0], agenda.NotDone[1])
	p.items(p.labels(today, checklist.Objective.Open), 30, p.dated(plans, d.Date, plan))

	entries := activity.Between(d.History, p.start(d.Date), p.end())
	p.section("The day's work", "Работа за день")
	p.work(entries, d.Date, room{projects: 12, agents: 8, files: 8, events: 6})
	p.section("Lessons", "Уроки")
	p.lessons(entries)

	// What was not done is listed above already.
	planned := p.labels(tomorrow, func(o checklist.Objective) bool { return o.Open() && o.Carried == 0 })
	p.section("Tomorrow's %s", "%s на завтра", p.dated(plans, next, p.Say("plan", "План")))
	p.items(planned, 30, p.dated(plans, next, plan))
	if carried := p.labels(tomorrow, func(o checklist.Objective) bool { return o.Open() && o.Carried > 0 }); len(carried) > 0 {
		p.item("%s carried over", "Перенесено: %s", p.Count(len(carried), lang.Noun{"objective", "objectives", "цель", "цели", "целей"}))
	}
	if p.out.Len() == 0 {
		return p.Say("Nothing was planned or logged.\n", "Ни планов, ни записей за день.\n"), nil
	}
	return p.text(), nil
}
