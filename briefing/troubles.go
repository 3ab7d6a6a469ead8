package briefing

import "slices"

// The jobs, as a Trouble names them.
const (
	briefJob    = "brief"
	closeoutJob = "closeout"
)

func (p *page) job(name string) string {
	switch name {
	case briefJob:
		return p.Say("briefing", "утренняя сводка")
	case closeoutJob:
		return p.Say("closeout", "итоги дня")
	}
	return name
}

// failures lists the runs that failed, the last first.
func (p *page) failures(troubles []Trouble) {
	var lines []string
	for _, t := range slices.Backward(troubles) {
		if t.Error == "" {
			continue
		}
		lines = append(lines, p.Say("The scheduled %s failed on %s: %s", "Сбой по расписанию (%s, %s): %s",
			p.job(t.Job), p.Date(t.Date), quote(t.Error)))
	}
	p.items(lines, 3, "`nexus doctor`")
}

func (p *page) missed(troubles []Trouble) {
	const maxDays = 4
	briefings := p.daysMissed(troubles, briefJob)
	closeouts := p.daysMissed(troubles, closeoutJob)
	if len(briefings) > 0 && slices.Equal(briefings, closeouts) {
		p.item("The scheduled briefing and closeout were missed on %s", "Пропущены сводка и итоги дня: %s",
			p.some(briefings, maxDays))
		return
	}
	if len(briefings) > 0 {
		p.item("The scheduled briefing was missed on %s", "Пропущена утренняя сводка: %s", p.some(briefings, maxDays))
	}
	if len(closeouts) > 0 {
		p.item("The scheduled closeout was missed on %s", "Пропущены итоги дня: %s", p.some(closeouts, maxDays))
	}
}

func (p *page) daysMissed(troubles []Trouble, job string) (days []string) {
	for _, t := range troubles {
		if t.Job == job && t.Error == "" {
			days = append(days, p.Date(t.Date))
		}
	}
	return days
}
