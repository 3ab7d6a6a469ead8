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
	var section, first string
	for _, kind := range Kinds {
		for _, line := range note.Lines(r.Of(kind)...) {
			section += fmt.Sprintf("- **%s:** %s\n", kind.In(l), note.Prose(line))
			first = cmp.Or(first, line)
		}
	}
	if section == "" {
		return fault.New(fault.Usage, "the hand-off is empty").
			WithHint("Give at least one of %s and %s.", message.Flags{"did", "decided", "rejected"}, message.Flag("next"))
	}
	p.Message = cmp.Or(p.Message, note.Clip(first, 200))
	file, err := p.Before.Locate(Path(p.Before, p.Project, p.Agent))
	if err != nil {
		return err
	}
	if p.Project != "" && !p.Taken(file) && p.Before.ProjectPage(p.Project) == nil {
		p.Warn("handoff", file, "the project %s has no page yet; check its name", p.Project)
	}
	return p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
		if data == nil {
			data = newNote(p, l)
		}
		if isRepeated(p, data, section) {
			return data, nil
		}
		return note.AppendBlock(data, fmt.Sprintf("## %s · %s\n%s", p.Now.Format(moment.Minute), p.Agent, section)), nil
	})
}

// isRepeated reports whether the note ends in the same section by the same agent, of the same day.
func isRepeated(p *change.Plan, data []byte, section string) bool {
	earlier := Parse(data)
	if len(earlier) == 0 {
		return false
	}
	last := earlier[len(earlier)-1]
	return last.Agent == p.Agent && strings.HasPrefix(last.When, p.Today()) &&
		strings.HasSuffix(note.Tidy(string(data)), p.Agent+"\n"+note.Tidy(section))
}

func newNote(p *change.Plan, l lang.Lang) []byte {
	title := l.Say("Hand-offs: %s", "Передача дел: %s", cmp.Or(p.Project, policy.Base(p.Agent)))
	body := "# " + note.Escape(title) + "\n"
	if page := p.Before.ProjectPage(p.Project); page != nil {
		link := note.LinkTo(page.Path, page.Title())
		body += l.Say("\nProject: %s. The newest is last.\n", "\nПроект: %s. Новые записи внизу.\n", link)
	}
	rules := p.Before.Schema
	summary := l.Say("What was done, decided and rejected, and what comes next", "Что сделано, решено и отвергнуто, и что дальше")
	fields := []note.Pair{note.TextField(rules.Key("summary"), summary)}
	if kind, listed := rules.Field("type"); listed && (len(kind.Choices) == 0 || slices.Contains(kind.Choices, "summary")) {
		fields = append(fields, note.TextField(rules.Key("type"), "summary"))
	}
	return note.Compose(body, fields...)
}
