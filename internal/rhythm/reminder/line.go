package reminder

import (
	"fmt"
	"slices"
	"strings"

	"nexus/internal/memory/lesson"
	"nexus/internal/memory/record"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/model/succession"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/team/decision"
	"nexus/internal/text/cost"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/vault"
)

// line is one thing that is known.
type line struct {
	lead, text string
	// source is the id or the path that leads to the rest.
	source, mark string
}

// lineTokens lets any two lines fit beside the heading.
const lineTokens = 125

func (l line) String() string {
	for letters := 400; ; letters -= 20 {
		text := fmt.Sprintf("%s: %s (%s)\n", l.lead, note.Clip(note.OneLine(l.text), letters), note.OneLine(l.source))
		if cost.Tokens(text) <= lineTokens || letters <= 20 {
			return text
		}
	}
}

func lessonLine(label string, l lesson.Lesson) line {
	return line{lead: "- " + label, text: l.Text, source: l.ID, mark: agentcontext.MarkOf(l)}
}

// recordLine names the project for a reader who works on none.
func recordLine(indent string, r *record.Record, readers string) line {
	lead := indent + r.Kind.Label(lang.English) + ", " + r.Date
	if readers == "" && r.Project != "" {
		lead += ", in " + note.OneLine(r.Project)
	}
	return line{lead: lead, text: r.Text, source: r.ID, mark: r.ID}
}

// decisionPages returns those that are in force for a project.
func decisionPages(snap *vault.Snapshot, project string) (lines []line) {
	var pages []*vault.File
	for page := range snap.Pages() {
		if notekind.Concerns(page.Project(), project) && decision.IsPage(page) && !life.NeverHeld(page.Status()) {
			pages = append(pages, page)
		}
	}
	table := succession.Among(snap, slices.Values(pages))
	for _, page := range pages {
		if !table.FateAsWritten(page).HasEnded {
			text := strings.TrimSuffix(page.Title()+": "+page.Summary(), ": ")
			lines = append(lines, line{lead: "- Decision page", text: text, source: page.Path, mark: page.Path})
		}
	}
	return lines
}
