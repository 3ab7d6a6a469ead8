package handoffnote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/schema"
)

// Append plans a section at the end of a note of a project, which it makes if there is none.
func Append(p *change.Plan, file, project string, s Section) error {
	l := lang.Lang(p.Before.Schema.Language)
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
		if data == nil {
			data = newNote(p, project, l)
		}
		return note.AppendBlock(data, s.format(l)), nil
	})
}

func (s Section) format(l lang.Lang) string {
	heading := []string{s.When, s.Agent}
	if s.IsAside {
		heading = append(heading, asideMark.In(l))
	}
	inert := note.Prose
	if s.IsAutomatic() {
		heading = append(heading, automaticMark.In(l)+" "+s.Conversation)
		inert = note.Escape // nobody meant its words to link anywhere
	}
	text := "## " + strings.Join(heading, separator) + "\n"
	for _, line := range s.Lines {
		text += line.format(l, inert)
	}
	for _, e := range s.Endings {
		text += e.format(l)
	}
	return text
}

func (line Line) format(l lang.Lang, inert func(string) string) string {
	var marks []string
	if line.Pinned {
		marks = append(marks, pinnedMark.In(l))
	}
	if line.Until != "" {
		marks = append(marks, untilMark.In(l)+" "+line.Until)
	}
	label := line.Kind.Label(l)
	if len(marks) > 0 {
		label += " (" + strings.Join(marks, ", ") + ")"
	}
	return fmt.Sprintf("- **%s:** %s ^%s\n", label, inert(line.Text), line.ID)
}

// Quote returns as much of a line's text as its ending repeats.
func Quote(text string) string { return note.Clip(note.Flatten(text), 100) }

func (e Ending) format(l lang.Lang) string {
	label := closedLabel
	text := l.Say("“%s”", "«%s»", note.Escape(e.Words)) + fmt.Sprintf(" (`%s`, %s)", e.ID, e.When)
	if e.By != "" {
		label = replacedLabel
		text += " → " + note.Code(e.By)
	}
	if e.Why != "" {
		text += ". " + note.Prose(e.Why)
	}
	return fmt.Sprintf("- **%s:** %s\n", label.In(l), text)
}

func newNote(p *change.Plan, project string, l lang.Lang) []byte {
	title := l.Say("Hand-offs: %s", "Передача дел: %s", cmp.Or(project, policy.Base(p.Agent)))
	body := "# " + note.Escape(title) + "\n"
	if page := p.Before.ProjectPage(project); page != nil {
		link := note.LinkTo(page.Path, page.Title())
		body += l.Say("\nProject: %s. The newest is last.\n", "\nПроект: %s. Новые записи внизу.\n", link)
	}
	rules := p.Before.Schema
	fields := []note.Pair{note.TextField(rules.Key("summary"), noteSummary.In(l))}
	if allowsType(rules, noteType) {
		fields = append(fields, note.TextField(rules.Key("type"), noteType))
	}
	return note.Compose(body, fields...)
}

const noteType = "summary"

var noteSummary = lang.Phrase{
	English: "What was done, decided and rejected, and what comes next",
	Russian: "Что сделано, решено и отвергнуто, и что дальше",
}

func allowsType(rules *schema.Schema, pageType string) bool {
	field, isListed := rules.Field("type")
	takesAny := len(field.Choices) == 0
	return isListed && (takesAny || slices.Contains(field.Choices, pageType))
}
