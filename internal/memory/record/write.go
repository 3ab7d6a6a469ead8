package record

import (
	"maps"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/handoffnote"
	"nexus/internal/storage/logfile"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
)

// Draft is a section that a verb is putting together.
type Draft struct {
	*Book
	p       *change.Plan
	section handoffnote.Section
}

// NewDraft starts a hand-off by the plan's agent.
func NewDraft(p *change.Plan) (*Draft, error) {
	b, err := Read(p.Before, p.Now)
	section := handoffnote.Section{When: p.Now.Format(moment.Minute), Agent: p.Agent}
	return &Draft{Book: b, p: p, section: section}, err
}

// NewAside starts a section that is no hand-off.
func NewAside(p *change.Plan) (*Draft, error) {
	d, err := NewDraft(p)
	d.section.IsAside = true
	return d, err
}

// NewAutomatic starts the hand-off that a hook leaves for a conversation, as of its last activity.
func NewAutomatic(p *change.Plan, conversation string, when time.Time) (*Draft, error) {
	d, err := NewDraft(p)
	d.section.Conversation = conversation
	d.section.When = when.In(p.Now.Location()).Format(moment.Minute)
	return d, err
}

// Add adds a line, and returns its id.
func (d *Draft) Add(l handoffnote.Line) string {
	for l.ID == "" || d.byID[l.ID] != nil {
		l.ID = logfile.NewID()[:shortid.Length]
	}
	l.Block = l.ID
	l.Text = note.OneLine(l.Text)
	d.section.Lines = append(d.section.Lines, l)
	return l.ID
}

// Find returns the record with an id, or the only one whose id starts so. The id may stand as a note or a link has it.
func (b *Book) Find(id string) (*Record, error) {
	id = cleanID(id)
	if r := b.byID[id]; r != nil {
		return r, nil
	}
	id, err := opsnote.Pick(slices.Collect(maps.Keys(b.byID)), opsnote.Record, id, func(id string) string { return id })
	return b.byID[id], err
}

func cleanID(typed string) string { return strings.ToLower(strings.Trim(typed, " `^#[]()")) }

// End adds the ending of a record, with the id of its successor if it has one. One that has ended stays as it is.
func (d *Draft) End(r *Record, by, why string) error {
	isEnding := slices.ContainsFunc(d.section.Endings, func(e handoffnote.Ending) bool { return e.ID == r.ID })
	switch {
	case isEnding:
		return nil
	case r.Status == Replaced && by != "" && by != r.ReplacedBy:
		return fault.New(fault.Conflict, "record %s was replaced by %s on %s", r.ID, r.ReplacedBy, r.Ended).
			WithHint("See what stands with %s.", message.Verb("recall").On("question", r.ID))
	case r.Status == Replaced, r.Status == Closed && by == "":
		d.p.Tell("record %s was %s already", r.ID, r.Status)
		return nil
	case r.isPinnedByOwner && d.p.Agent != policy.Owner:
		return fault.New(fault.Denied, "the owner pinned record %s, so only the owner ends it", r.ID).
			WithHint("Tell the owner with %s.", message.Verb("say").With("for", policy.Owner))
	}
	e := handoffnote.Ending{ID: r.ID, By: by, When: r.First.When, Words: handoffnote.Quote(r.Text)}
	e.Why = note.OneLine(why)
	d.section.Endings = append(d.section.Endings, e)
	return nil
}

// Write plans the section into a project's note, and returns the records that its lines say.
func (d *Draft) Write(project string) ([]*Record, error) {
	file, err := handoffnote.Current(d.snap, project, d.p.Agent)
	if err != nil {
		return nil, err
	}
	if last := d.lastIn(file); d.repeats(last) {
		return d.recordsOf(last), nil
	}
	if len(d.section.Lines)+len(d.section.Endings) == 0 {
		return []*Record{}, nil
	}
	s := newSection(d.section, file, d.ProjectNamed(project))
	d.warnOfUnknown(s)
	if err := handoffnote.Append(d.p, file, project, d.section); err != nil {
		return nil, err
	}
	d.play(s)
	d.settle(d.p.Today())
	projects := []string{s.Project}
	for _, e := range s.Endings {
		ended := d.byID[e.ID]
		projects = append(projects, ended.Project)
		d.p.Tell("%s %s: %s", ended.Status, ended.ID, e.Words)
	}
	return d.recordsOf(s), d.drawOverviews(d.p, slices.Compact(projects))
}

func (d *Draft) lastIn(file string) *Section {
	for _, s := range slices.Backward(d.Sections) {
		if s.Path == file && !s.IsAutomatic() {
			return s
		}
	}
	return nil
}

// repeats reports whether the agent has just said the same, as it does when it tries a call again.
func (d *Draft) repeats(last *Section) bool {
	if last == nil || len(d.section.Endings) > 0 {
		return false
	}
	isOwnOfToday := last.Agent == d.p.Agent && last.Date() == d.p.Today() && last.IsAside == d.section.IsAside
	return isOwnOfToday && slices.EqualFunc(last.Lines, d.section.Lines, func(was, is handoffnote.Line) bool {
		hasEnded := d.byID[was.ID] != nil && !d.byID[was.ID].Stands()
		hasSameMarks := was.Pinned == is.Pinned && was.Until == is.Until
		return !hasEnded && hasSameMarks && was.Kind == is.Kind && was.Text == is.Text
	})
}

func (d *Draft) recordsOf(s *Section) []*Record {
	records := []*Record{}
	for _, l := range s.Lines {
		if r := d.byID[l.ID]; r != nil && !slices.Contains(records, r) {
			records = append(records, r)
		}
	}
	return records
}

func (d *Draft) warnOfUnknown(s *Section) {
	isKnown := slices.ContainsFunc(d.Sections, func(other *Section) bool { return other.Project == s.Project })
	if s.Project != "" && !isKnown && d.snap.ProjectPage(s.Project) == nil {
		d.p.Warn("handoff", s.Path, "the project %s has no page yet; check its name", s.Project)
	}
}
