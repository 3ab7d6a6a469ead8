package lesson

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/team/opsnote"
	"nexus/internal/team/roster"
	"nexus/internal/text/arguments"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/internal/text/words"
)

// AddRequest teaches a lesson, for the first time or again.
type AddRequest struct {
	Text  string          `json:"text"`
	Wrong arguments.Texts `json:"wrong,omitempty" jsonschema:"a phrase that must not come back"`
	For   string          `json:"for,omitempty" jsonschema:"only this agent"`
	In    string          `json:"in,omitempty" jsonschema:"only this folder"`
	Pin   bool            `json:"pin,omitempty"`
	change.Options
}

// Unsaved implements change.Request.
func (r AddRequest) Unsaved() change.Text { return change.Text{Name: "lesson.md", Content: r.Text} }

// Plan plans a new lesson, or raises the count of the same one.
func (r AddRequest) Plan(p *change.Plan) (Lesson, error) {
	l, err := r.lesson(p)
	if err != nil {
		return l, err
	}
	if l, err = l.orEarlier(p); err != nil {
		return l, err
	}
	if err := l.addWrong(r.Wrong); err != nil {
		return l, err
	}
	if !l.Holds() {
		l.Pinned, l.pinnedBy = false, ""
		p.Warn("lesson", l.Path, "this lesson had been retired, and now holds again")
	}
	if r.Pin && l.pinnedBy != policy.Owner {
		l.pinnedBy = p.Agent
	}
	l.Pinned = l.Pinned || r.Pin
	l.Count++
	l.Status = Active
	l.Updated = p.Today()
	p.Message = cmp.Or(p.Message, l.Text)
	p.For = l.For
	err = l.save(p)
	return l, err
}

// lesson returns the request as a lesson that has not been taught yet.
func (r AddRequest) lesson(p *change.Plan) (l Lesson, err error) {
	if l.Text, err = opsnote.Sentence("the lesson", r.Text); err != nil {
		return l, err
	}
	if l.For, err = roster.Addressee(p.Before.Team, r.For); err != nil {
		return l, err
	}
	if folder := strings.TrimRight(r.In, `/\`); folder != "" {
		l.In, err = p.Before.Locate(folder)
	}
	l.ID = l.key()
	l.Agent = p.Agent
	l.Wrong = []string{}
	return l, err
}

// key is the same for two lessons that differ in case, spacing or closing punctuation.
func (l Lesson) key() string {
	fields := strings.Fields(words.Fold(l.Text))
	for i := range fields {
		fields[i] = strings.TrimRight(fields[i], ".,;:!…")
	}
	return shortid.Of(strings.Join(fields, " "), l.For, filename.Fold(l.In))
}

// orEarlier returns the same lesson as the vault has it, or else l.
func (l Lesson) orEarlier(p *change.Plan) (Lesson, error) {
	found := l
	for _, earlier := range All(p.Before) {
		if earlier.key() == l.key() {
			found = earlier
		}
		if !earlier.Holds() && slices.Equal(PhraseOf(earlier.Text), PhraseOf(l.Text)) {
			if err := mayRevive(p, earlier); err != nil {
				return l, err
			}
		}
	}
	return found, nil
}

func (l *Lesson) addWrong(phrases []string) error {
	for _, phrase := range phrases {
		terms := PhraseOf(phrase)
		if len(terms) == 0 {
			return fault.New(fault.Usage, "the wrong phrase %q has no word to look for", phrase)
		}
		if !slices.ContainsFunc(l.Wrong, func(have string) bool { return slices.Equal(PhraseOf(have), terms) }) {
			l.Wrong = append(l.Wrong, note.Flatten(note.OneLine(phrase)))
		}
	}
	return nil
}

// save changes the lesson's note, or gives it one.
func (l *Lesson) save(p *change.Plan) error {
	fields := []note.Pair{
		note.TextField("status", string(l.Status)),
		note.PlainField("count", strconv.Itoa(l.Count)),
		note.PlainField("pinned", strconv.FormatBool(l.Pinned)),
		note.TextField("pinned_by", l.pinnedBy),
		note.ListField("wrong", l.Wrong...),
		note.PlainField("updated", l.Updated),
	}
	if l.Path != "" {
		return opsnote.SetFields(p, l.Path, fields...)
	}
	l.Path = opsnote.NewPath(p, notekind.Lessons, l.ID, l.Text)
	fields = append(fields,
		note.TextField("for", l.For),
		note.TextField("in", l.In),
		note.TextField("agent", p.Agent),
		note.PlainField("created", l.Updated),
		note.TextField("id", l.ID),
		note.TextField("title", note.Clip(note.Flatten(l.Text), 80)),
	)
	return p.Put(l.Path, note.Compose(note.Prose(l.Text)+"\n", note.Given(fields...)...), change.Granted)
}

// mayRevive lets an agent bring back only what the log shows that an agent retired.
// The owner may have done it by hand.
func mayRevive(p *change.Plan, retired Lesson) error {
	if p.Agent == policy.Owner {
		return nil
	}
	data, err := p.Read(retired.Path)
	if err != nil {
		return err
	}
	history, err := p.Before.Log()
	if err != nil {
		return err
	}
	byOwner, byAgent := false, false // both, if two clones retired it
	for _, e := range history {
		retires := action.RetireLesson.Is(e.Action)
		if !retires && !action.AddLesson.Is(e.Action) || len(e.Changes) == 0 || e.Changes[0].Path != retired.Path {
			continue
		}
		if e.Agent == policy.Owner {
			byOwner = retires
		} else if _, current := note.AsOf(data, e.Changes[0].New); retires && current {
			byAgent = true
		}
	}
	if byAgent && !byOwner {
		return nil
	}
	return fault.New(fault.Denied, "the owner retired lesson %s, so only the owner brings it back", retired.ID).
		WithHint("If it holds after all, tell the owner with %s.", message.Verb("say").With("for", policy.Owner))
}

// RetireRequest ends a lesson that no longer holds.
type RetireRequest struct {
	ID string `json:"id"`
	change.Options
}

// Plan plans the change to its note.
func (r RetireRequest) Plan(p *change.Plan) (Lesson, error) {
	l, err := opsnote.Pick(All(p.Before), "lesson", r.ID, func(l Lesson) string { return l.ID })
	if err != nil || !l.Holds() {
		return l, err
	}
	// A pin with no name was set by hand.
	if l.Pinned && cmp.Or(l.pinnedBy, policy.Owner) == policy.Owner && p.Agent != policy.Owner {
		return l, fault.New(fault.Denied, "the owner pinned lesson %s, so only the owner retires it", l.ID)
	}
	l.Status = Retired
	p.Message = cmp.Or(p.Message, l.Text)
	return l, opsnote.SetFields(p, l.Path, note.TextField("status", string(Retired)), note.PlainField("updated", p.Today()))
}
