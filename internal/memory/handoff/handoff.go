// Package handoff is what one conversation leaves for the next.
package handoff

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/memory/record"
	"nexus/internal/text/arguments"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Lines are what a hand-off says, one item each.
type Lines struct {
	Did      arguments.Texts `json:"did,omitempty"`
	Decided  arguments.Texts `json:"decided,omitempty"`
	Rejected arguments.Texts `json:"rejected,omitempty"`
	Next     arguments.Texts `json:"next,omitempty"`
}

func (l Lines) all() []handoffnote.Line {
	return slices.Concat(
		linesOf(handoffnote.Did, l.Did),
		linesOf(handoffnote.Decided, l.Decided),
		linesOf(handoffnote.Rejected, l.Rejected),
		linesOf(handoffnote.Next, l.Next),
	)
}

func linesOf(kind handoffnote.Kind, texts []string) (lines []handoffnote.Line) {
	for _, text := range note.Lines(texts...) {
		lines = append(lines, handoffnote.Line{Kind: kind, Text: text})
	}
	return lines
}

// Request leaves a hand-off.
type Request struct {
	Lines
	Closes  arguments.Texts `json:"closes,omitempty" jsonschema:"ids of next steps that are done"`
	Project string          `json:"project,omitempty" jsonschema:"if not your own"`
	// Model is set by the service.
	Model model.Folder `json:"-"`
	change.Options
}

// Left is the records that a hand-off made, and the standing ones that look like their subjects.
type Left struct {
	Records []*record.Record `json:"records"`
	Similar []record.Similar `json:"similar"`
}

// Unsaved implements change.Request.
func (r Request) Unsaved() change.Text {
	lines := slices.Concat(r.Did, r.Decided, r.Rejected, r.Next)
	return change.Text{Name: "handoff.md", Content: strings.Join(lines, "\n")}
}

// Plan plans the hand-off as a new section of its note.
func (r Request) Plan(p *change.Plan) (left Left, err error) {
	d, err := record.NewDraft(p)
	if err != nil {
		return left, err
	}
	closed, err := d.FindAll(r.Closes)
	if err != nil {
		return left, err
	}
	lines := r.all()
	if len(lines)+len(closed) == 0 {
		others := message.Flags{"did", "decided", "rejected"}
		return left, fault.New(fault.Usage, "the hand-off is empty").
			WithHint("Give at least one of %s and %s.", others, message.Flag("next"))
	}
	for _, line := range lines {
		d.Add(line)
		p.Message = cmp.Or(p.Message, record.Message(line.Text))
	}
	for _, step := range closed {
		if err := d.End(step, "", r.Message); err != nil {
			return left, err
		}
		p.Message = cmp.Or(p.Message, record.Message(step.Text))
	}
	if left.Records, err = d.Write(p.Project); err != nil {
		return left, err
	}
	left.Similar = d.SimilarTo(left.Records, p.Project, note.Lines(r.Did...), r.Model)
	return left, nil
}
