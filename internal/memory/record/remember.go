package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/meaning/model"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/arguments"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
)

// RememberRequest records one thing at the moment it is settled.
type RememberRequest struct {
	Text string `json:"text" jsonschema:"one sentence that names its subject, with the reason"`
	// As is a fact where it is empty.
	As       string          `json:"as,omitempty" jsonschema:"decided, rejected, next or fact (default)"`
	Replaces arguments.Texts `json:"replaces,omitempty" jsonschema:"ids that it ends"`
	Pin      bool            `json:"pin,omitempty"`
	Until    string          `json:"until,omitempty" jsonschema:"its last day"`
	Project  string          `json:"project,omitempty"`
	// Model is set by the service.
	Model model.Folder `json:"-"`
	change.Options
}

// Remembered is the record that was made, and the standing ones that look like its subject.
type Remembered struct {
	Record  *Record   `json:"record"`
	Similar []Similar `json:"similar"`
}

// Unsaved implements change.Request.
func (r RememberRequest) Unsaved() change.Text {
	return change.Text{Name: "record.md", Content: r.Text}
}

// Plan plans the record's line, and the endings of those that it replaces.
func (r RememberRequest) Plan(p *change.Plan) (Remembered, error) {
	line, err := r.line(p)
	if err != nil {
		return Remembered{}, err
	}
	d, err := NewAside(p)
	if err != nil {
		return Remembered{}, err
	}
	replaced, err := d.FindAll(r.Replaces)
	if err != nil {
		return Remembered{}, err
	}
	id := d.Add(line)
	for _, old := range replaced {
		if heir := old.Heir(); heir != old && heir != nil && heir.Text == line.Text { // the call is tried again
			continue
		}
		if err := d.End(old, id, r.Message); err != nil {
			return Remembered{}, err
		}
	}
	p.Message = cmp.Or(p.Message, Message(line.Text))
	p.Project = cmp.Or(p.Project, onlyProject(replaced))
	records, err := d.Write(p.Project)
	if err != nil {
		return Remembered{}, err
	}
	return Remembered{Record: records[0], Similar: d.SimilarTo(records, p.Project, nil, r.Model)}, nil
}

var kinds = []handoffnote.Kind{handoffnote.Decided, handoffnote.Rejected, handoffnote.Fact, handoffnote.Next}

func (r RememberRequest) line(p *change.Plan) (l handoffnote.Line, err error) {
	l.Pinned = r.Pin
	l.Kind = cmp.Or(handoffnote.Kind(strings.ToLower(strings.TrimSpace(r.As))), handoffnote.Fact)
	if !slices.Contains(kinds, l.Kind) {
		const format = "%s is %q, and must be decided, rejected, fact or next"
		return l, fault.New(fault.Usage, format, message.Flag("as"), r.As)
	}
	if l.Text, err = opsnote.Sentence(message.New("the record"), r.Text); err != nil {
		return l, err
	}
	until, err := moment.Parse(r.Until, p.Now, moment.Ahead)
	if err != nil || until.Start.IsZero() {
		return l, err
	}
	l.Until = until.Start.In(p.Now.Location()).Format(time.DateOnly)
	if l.Until < p.Today() {
		return l, fault.New(fault.Usage, "%s is past, so the record would never stand", l.Until)
	}
	return l, nil
}

// FindAll finds the records of some ids, which may be joined by commas or spaces.
func (b *Book) FindAll(ids []string) (records []*Record, err error) {
	for id := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(ids, " "), ",", " ")) {
		r, err := b.Find(id)
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

// onlyProject returns the project that all the records are of, or "".
func onlyProject(records []*Record) string {
	isOfAnother := func(r *Record) bool { return r.Project != records[0].Project }
	if len(records) == 0 || slices.ContainsFunc(records, isOfAnother) {
		return ""
	}
	return records[0].Project
}
