package briefing

import (
	"fmt"
	"time"

	"nexus/internal/memory/usage"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

var usualDays = lang.Noun{"usual day", "usual days", "обычный день", "обычных дня", "обычных дней"}

// spending is one line on the tokens of the days from since to yesterday.
func (p *page) spending(since time.Time) {
	d := usage.DigestOf(p.snap, since, p.day.Date.AddDate(0, 0, -1))
	if len(d.Agents) == 0 {
		return
	}
	var shares []string
	var peaks string
	for _, a := range d.Agents {
		agent := note.Plain(a.Agent, 60)
		shares = append(shares, agent+" "+usage.Short(a.Tokens))
		if a.Peak != nil {
			peaks += p.Say(" **%s was far above its usual** on %s: as much as %s.",
				" **У %s расход намного выше обычного** %s: как за %s.",
				agent, p.Date(a.Peak.Day), p.Count(int(a.Peak.Times), usualDays))
		}
	}
	line := p.Say("Tokens: %s (%s)", "Токены: %s (%s)", usage.Short(d.Total.Tokens()), p.some(shares, 4))
	if d.Total.Cost != nil {
		line += fmt.Sprintf(", \\$%.2f", *d.Total.Cost) + p.Say(" reported", " по данным хостов")
	}
	if p.heading == "" { // so it follows the list of work
		line = "\n" + line
	}
	p.line(line + "." + peaks + " `nexus usage`")
}
