// Package say carries words between agents, as entries of the log that change no file.
package say

import (
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/team/roster"
)

// Request asks to tell everyone, or one agent, something.
type Request struct {
	Text string `json:"text"`
	For  string `json:"for,omitempty" jsonschema:"an agent, or owner"`
	change.Options
}

// Unsaved implements change.Request.
func (r Request) Unsaved() change.Text { return change.Text{Name: "say.md", Content: r.Text} }

// Plan plans the entry.
func (r Request) Plan(p *change.Plan) (err error) {
	if strings.TrimSpace(r.Text) == "" {
		return fault.New(fault.Usage, "there is nothing to say")
	}
	p.LogsAnyway = true
	p.Message = strings.TrimSpace(p.Message + "\n" + r.Text)
	p.For, err = roster.Addressee(p.Before.Team, r.For)
	return err
}
