package briefing

import (
	"nexus/internal/memory/lesson"
	"nexus/internal/storage/action"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

var timesNoun = lang.Noun{"time", "times", "раз", "раза", "раз"}

// lessons lists those that the entries taught, and that still hold.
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
		if !taught[l.Path] || !l.Holds() {
			continue
		}
		line := note.LinkTo(l.Path, note.Clip(note.Flatten(l.Text), 160))
		if l.Count > 1 {
			line += p.Say(" (taught %s)", " (уже %s)", p.Count(l.Count, timesNoun))
		}
		lines = append(lines, line)
	}
	p.items(lines, 4, "`nexus lesson ls`")
}
