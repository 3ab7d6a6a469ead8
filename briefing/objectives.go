package briefing

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/rhythm/agenda"
	"nexus/internal/text/checklist"
	"nexus/internal/text/note"
)

// objectives reads through the snapshot, which may hold a plan that is not on disk yet.
func (p *page) objectives(day time.Time) ([]checklist.Objective, error) {
	read := func(file string) ([]byte, error) { return p.snap.File(file).Read() }
	return agenda.Of(p.snap, read, day)
}

func isOpen(o checklist.Objective) bool    { return o.Open() }
func isDone(o checklist.Objective) bool    { return o.Done }
func isFresh(o checklist.Objective) bool   { return o.Open() && o.Carried == 0 }
func isCarried(o checklist.Objective) bool { return o.Open() && o.Carried > 0 }

func (p *page) labels(objectives []checklist.Objective, keep func(checklist.Objective) bool) (labels []string) {
	for _, o := range objectives {
		if keep(o) {
			labels = append(labels, p.label(o))
		}
	}
	return labels
}

// label keeps an objective's own Markdown, unless that is long or could reach beyond its line.
func (p *page) label(o checklist.Objective) string {
	if len(o.Text) > 600 || reachesBeyondLine(o.Text) {
		o.Text = note.Prose(note.Clip(note.Unescape(o.Text), 300))
	}
	return o.Label(p.Lang)
}

// reachesBeyondLine looks for the start of HTML, math, a comment or an embed.
func reachesBeyondLine(markdown string) bool {
	return slices.ContainsFunc([]string{"<", "$", "%%", "!["}, func(start string) bool {
		return strings.Contains(markdown, start)
	})
}
