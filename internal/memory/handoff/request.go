package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/schema"
)

// Request leaves a hand-off.
type Request struct {
	Lines
	Project string `json:"project,omitempty" jsonschema:"if not your own"`
	change.Options
}

// Unsaved implements change.Request.
func (r Request) Unsaved() change.Text {
	lines := slices.Concat(r.Did, r.Decided, r.Rejected, r.Next)
	return change.Text{Name: "handoff.md", Content: strings.Join(lines, "\n")}
}

// Plan plans the hand-off as a new section of its note.
func (r Request) Plan(p *change.Plan) error {
	l := lang.Lang(p.Before.Schema.Language)
	bullets, firstLine := r.bullets(l)
	if bullets == "" {
		others := message.Flags{"did", "decided", "rejected"}
		return fault.New(fault.Usage, "the hand-off is empty").
			WithHint("Give at least one of %s and %s.", others, message.Flag("next"))
	}
	p.Message = cmp.Or(p.Message, note.Clip(firstLine, 200))
	file, err := p.Before.Locate(Path(p.Before, p.Project, p.Agent))
	if err != nil {
		return err
	}
	isProjectsFirst := p.Project != "" && !p.Taken(file)
	if isProjectsFirst && p.Before.ProjectPage(p.Project) == nil {
		p.Warn("handoff", file, "the project %s has no page yet; check its name", p.Project)
	}
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
		if data == nil {
			data = newNote(p, l)
		}
		if isRepeated(p, data, bullets) {
			return data, nil
		}
		heading := fmt.Sprintf("## %s · %s\n", p.Now.Format(moment.Minute), p.Agent)
		return note.AppendBlock(data, heading+bullets), nil
	})
}

// bullets returns the lines as the note holds them, and the first as it was given.
func (r Request) bullets(l lang.Lang) (bullets, firstLine string) {
	for _, kind := range Kinds {
		for _, line := range note.Lines(r.Of(kind)...) {
			bullets += fmt.Sprintf("- **%s:** %s\n", kind.In(l), note.Prose(line))
			firstLine = cmp.Or(firstLine, line)
		}
	}
	return bullets, firstLine
}

// isRepeated reports whether the note ends in the same section by the same agent, of the same day.
func isRepeated(p *change.Plan, data []byte, bullets string) bool {
	earlier := Parse(data)
	if len(earlier) == 0 {
		return false
	}
	last := earlier[len(earlier)-1]
	isOwnOfToday := last.Agent == p.Agent && strings.HasPrefix(last.When, p.Today())
	saysTheSame := strings.HasSuffix(note.Tidy(string(data)), p.Agent+"\n"+note.Tidy(bullets))
	return isOwnOfToday && saysTheSame
}

func newNote(p *change.Plan, l lang.Lang) []byte {
	title := l.Say("Hand-offs: %s", "Передача дел: %s", cmp.Or(p.Project, policy.Base(p.Agent)))
	body := "# " + note.Escape(title) + "\n"
	if page := p.Before.ProjectPage(p.Project); page != nil {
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
