package record

import (
	"cmp"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/message"
)

// ForgetRequest ends a record that no longer holds, or is done. Its line stays.
type ForgetRequest struct {
	ID         string `json:"id"`
	ReplacedBy string `json:"replaced_by,omitempty"`
	change.Options
}

// Plan plans the ending, in the note of the record's project. It returns the record as it then is.
func (r ForgetRequest) Plan(p *change.Plan) (*Record, error) {
	d, err := NewAside(p)
	if err != nil {
		return nil, err
	}
	old, err := d.Find(r.ID)
	if err != nil {
		return nil, err
	}
	successor, err := r.successorOf(old, d.Book)
	if err != nil {
		return nil, err
	}
	if err := d.End(old, successor, r.Message); err != nil {
		return nil, err
	}
	p.Message = cmp.Or(p.Message, Message(old.Text))
	p.Project = old.Project
	_, err = d.Write(old.Project)
	return old, err
}

// successorOf returns the id of the record that takes the old one's place, or "" if none does.
func (r ForgetRequest) successorOf(old *Record, b *Book) (string, error) {
	if r.ReplacedBy == "" {
		return "", nil
	}
	successor, err := b.Find(r.ReplacedBy)
	switch {
	case err != nil:
		return "", err
	case successor == old:
		return "", fault.New(fault.Usage, "record %s cannot replace itself", old.ID)
	case !successor.Stands() && old.successor != successor:
		return "", fault.New(fault.Conflict, "record %s is %s, so it can replace none", successor.ID, successor.Status).
			WithHint("See what stands with %s.", message.Verb("recall").On("question", successor.ID))
	}
	return successor.ID, nil
}
