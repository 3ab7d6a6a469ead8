package daynote

import (
	"context"
	"strings"

	"nexus/briefing"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/storage/action"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// CloseoutRequest asks for the evening's note, with what a person or an agent adds to it.
type CloseoutRequest struct {
	Request
	Journal string   `json:"journal,omitempty"`
	Next    []string `json:"next,omitempty"`
}

// Unsaved implements change.Request.
func (r CloseoutRequest) Unsaved() change.Text {
	return change.Text{Name: "closeout.md", Content: strings.Join(append([]string{r.Journal}, r.Next...), "\n")}
}

// Closeout writes the day's journal note, and tomorrow's objectives. Words that were added go under the agent's name.
func (r CloseoutRequest) Closeout(ctx context.Context, w change.Writer, agent string) (Note, error) {
	return r.write(ctx, w, action.Closeout, func(p *change.Plan, d briefing.Day) (string, error) {
		addsWords := r.Journal != "" || len(r.Next) > 0
		if addsWords && agent != "" {
			if _, err := p.Before.Team.Active(agent); err != nil {
				return "", err
			}
			p.Agent = agent
		}
		return r.plan(p, d)
	})
}

func (r CloseoutRequest) plan(p *change.Plan, d briefing.Day) (string, error) {
	if secrets := note.FindSecrets([]byte(r.Unsaved().Content)); len(secrets) > 0 {
		return "", fault.New(fault.Invalid, "the text holds %s", message.Stored(secrets[0].Text)).
			WithHint("Say where the credential is kept instead.")
	}
	if err := agenda.Close(p, d.Date, r.Next); err != nil {
		return "", err
	}
	d.Snapshot = p.After.Ignoring(p.Unpublished())
	text, err := briefing.Evening(d)
	if err != nil {
		return "", err
	}
	l := languageOf(p)
	file := agenda.PathToWrite(p, p.Before.Schema.Layout.Journal, d.Date)
	title := l.Say("Closeout: %s", "Итоги дня: %s", l.LongDate(d.Date))
	if err := p.SetRegion(file, title, text); err != nil {
		return "", err
	}
	return file, agenda.Journal(p, file, r.Journal)
}
