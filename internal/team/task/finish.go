package task

import (
	"cmp"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// FinishRequest gives a task's result. The owner needs no claim.
type FinishRequest struct {
	ID    string `json:"id"`
	Claim string `json:"claim,omitempty" jsonschema:"the token from claim"`
	// Summary is the message where none is given.
	Summary string   `json:"summary,omitempty"`
	Pages   []string `json:"pages,omitempty" jsonschema:"produced"`
	change.Options
}

// Unsaved implements change.Request.
func (r FinishRequest) Unsaved() change.Text {
	lines := append([]string{cmp.Or(r.Summary, r.Message)}, r.Pages...)
	return change.Text{Name: "result.md", Content: strings.Join(lines, "\n")}
}

// Plan plans the change to its note.
func (r FinishRequest) Plan(p *change.Plan) (Task, error) {
	t, _, err := openTask(p, r.ID)
	if err != nil {
		return Task{}, err
	}
	if err := r.checkClaim(t, p.Agent); err != nil {
		return Task{}, err
	}
	summary, err := r.summary(p)
	if err != nil {
		return Task{}, err
	}
	links, err := r.links(p)
	if err != nil {
		return Task{}, err
	}
	p.Message = cmp.Or(p.Message, strings.TrimSuffix(t.Title+": "+summary, ": "))
	result := []note.Pair{
		Done.field(),
		note.TextField("summary", note.Flatten(summary)),
		note.ListField("pages", links...),
		note.PlainField("updated", p.Now.Format(time.RFC3339)),
	}
	return t.set(p, append(result, released()...)...)
}

func (r FinishRequest) checkClaim(t Task, agent string) error {
	if agent == policy.Owner && r.Claim == "" {
		return nil
	}
	return t.checkHeld(agent, r.Claim)
}

func (r FinishRequest) summary(p *change.Plan) (string, error) {
	summary := cmp.Or(r.Summary, p.Message)
	if summary == "" {
		return "", nil
	}
	return opsnote.Sentence(message.New("the summary"), summary)
}

func (r FinishRequest) links(p *change.Plan) ([]string, error) {
	var links []string
	for _, page := range r.Pages {
		file, err := p.Before.Find(page)
		if err != nil {
			return nil, err
		}
		links = append(links, note.LinkTo(file, ""))
	}
	return links, nil
}
