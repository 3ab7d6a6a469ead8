package record

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/handoffnote"
)

// PinRequest pins a record that stands, by saying it again.
type PinRequest struct {
	ID string
	change.Options
}

// Plan plans its line, in the note of its project.
func (r PinRequest) Plan(p *change.Plan) error {
	d, err := NewAside(p)
	if err != nil {
		return err
	}
	old, err := d.Find(r.ID)
	if err != nil {
		return err
	}
	if !old.Stands() {
		return fault.New(fault.Conflict, "record %s no longer stands", old.ID)
	}
	d.Add(handoffnote.Line{Kind: old.Kind, Text: old.Text, Until: old.Until, Pinned: true})
	p.Message, p.Project = cmp.Or(p.Message, Message(old.Text)), old.Project
	_, err = d.Write(old.Project)
	return err
}
