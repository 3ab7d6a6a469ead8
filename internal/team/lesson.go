package team

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/internal/text/words"
	"nexus/schema"
	"nexus/vault"
)

// Lesson is a correction, or what worked or failed, that later work should see.
type Lesson struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	Text string `json:"text"`
	// Wrong lists the phrases that must not come back.
	Wrong []string `json:"wrong"`
	// For and In narrow it to one agent or one folder.
	For    string `json:"for"`
	In     string `json:"in"`
	Pinned bool   `json:"pinned"`
	// Count is how often it had to be taught.
	Count   int    `json:"count"`
	Status  string `json:"status"`
	Agent   string `json:"agent"`
	Updated string `json:"updated"`

	pinnedBy string
}

// Active reports whether the lesson still holds.
func (l Lesson) Active() bool { return l.Status != "retired" }

// Concerns reports whether the lesson is for an agent.
func (l Lesson) Concerns(agent string) bool {
	return l.For == "" || l.For == agent || l.For == policy.Base(agent)
}

// Covers reports whether the lesson holds for a file.
func (l Lesson) Covers(file string) bool {
	return l.In == "" || filename.Under(file, l.In) || filename.Same(filename.TrimMD(file), filename.TrimMD(l.In))
}

// Lessons returns every lesson: the pinned first, then the most repeated, then the newest.
func Lessons(snap *vault.Snapshot) []Lesson {
	return lessons(snap, func(*vault.File) bool { return true })
}

// Corrections returns the active lessons that name a wrong phrase.
func Corrections(snap *vault.Snapshot) []Lesson {
	return lessons(snap, func(f *vault.File) bool { return len(f.List("wrong")) > 0 && f.Status() != "retired" })
}

func lessons(snap *vault.Snapshot, keep func(*vault.File) bool) []Lesson {
	all := []Lesson{}
	for _, f := range notesIn(snap, lessonsFolder) {
		if !keep(f) {
			continue
		}
		data, _ := f.Read() // lint reports a file that cannot be read
		body, _ := note.Body(data)
		count, _ := strconv.Atoi(f.Text("count"))
		all = append(all, Lesson{ID: idOf(f), Path: f.Path, Text: note.Unescape(strings.Join(strings.Fields(string(body)), " ")),
			Wrong: append([]string{}, f.List("wrong")...), For: f.Text("for"), In: strings.Trim(f.Text("in"), "/"),
			Pinned: strings.EqualFold(f.Text("pinned"), "true"), Count: max(count, 1), Status: cmp.Or(f.Status(), "active"),
			Agent: f.Text("agent"), Updated: f.Text("updated"), pinnedBy: f.Text("pinned_by")})
	}
	pin := func(l Lesson) string { return strconv.FormatBool(l.Pinned) }
	slices.SortStableFunc(all, func(a, b Lesson) int {
		return cmp.Or(cmp.Compare(pin(b), pin(a)), b.Count-a.Count, cmp.Compare(b.Updated, a.Updated))
	})
	return all
}

// key is the same for two lessons that differ in case, spacing or closing punctuation.
func (l Lesson) key() string {
	fields := strings.Fields(words.Fold(l.Text))
	for i := range fields {
		fields[i] = strings.TrimRight(fields[i], ".,;:!…")
	}
	return shortid.Of(strings.Join(fields, " "), l.For, filename.Fold(l.In))
}

// mayRevive lets an agent bring back only what the log shows that an agent retired. The owner may have done it by hand.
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
		if !strings.HasPrefix(e.Action, "lesson") || len(e.Changes) == 0 || e.Changes[0].Path != retired.Path {
			continue
		}
		retires := e.Action == "lesson-retire"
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
		WithHint("If it holds after all, tell the owner with nexus say --for owner.")
}

// AddLesson plans a new lesson, or raises the count of the same one.
func AddLesson(p *change.Plan, l Lesson) (_ Lesson, err error) {
	if l.Text, err = sentence("the lesson", l.Text); err != nil {
		return l, err
	}
	if l.For, err = Addressee(p.Before.Team, l.For); err != nil {
		return l, err
	}
	if l.In = strings.TrimRight(l.In, `/\`); l.In != "" {
		if l.In, err = p.Before.Locate(l.In); err != nil {
			return l, err
		}
	}
	given := l
	l.ID, l.Count, l.Agent, l.Wrong = l.key(), 0, p.Agent, []string{}
	for _, earlier := range Lessons(p.Before) {
		if earlier.key() == given.key() {
			l = earlier
		}
		if !earlier.Active() && slices.Equal(PhraseOf(earlier.Text), PhraseOf(given.Text)) {
			if err := mayRevive(p, earlier); err != nil {
				return l, err
			}
		}
	}
	for _, phrase := range given.Wrong {
		terms := PhraseOf(phrase)
		if len(terms) == 0 {
			return l, fault.New(fault.Usage, "the wrong phrase %q has no word to look for", phrase)
		} else if !slices.ContainsFunc(l.Wrong, func(have string) bool { return slices.Equal(PhraseOf(have), terms) }) {
			l.Wrong = append(l.Wrong, note.Flatten(note.OneLine(phrase)))
		}
	}
	if !l.Active() {
		l.Pinned, l.pinnedBy = false, ""
		p.Warn("lesson", l.Path, "this lesson had been retired, and now holds again")
	}
	if given.Pinned && l.pinnedBy != policy.Owner {
		l.pinnedBy = p.Agent
	}
	l.Count, l.Pinned, l.Status, l.Updated = l.Count+1, l.Pinned || given.Pinned, "active", p.Today()
	p.Message, p.For = cmp.Or(p.Message, l.Text), l.For
	fields := []note.Pair{note.TextField("status", l.Status), note.PlainField("count", strconv.Itoa(l.Count)),
		note.PlainField("pinned", strconv.FormatBool(l.Pinned)), note.TextField("pinned_by", l.pinnedBy), note.ListField("wrong", l.Wrong...), note.PlainField("updated", l.Updated)}
	if l.Path != "" {
		return l, setFields(p, l.Path, fields...)
	}
	l.Path = newPath(p, lessonsFolder, l.ID, l.Text)
	fields = append(fields, note.TextField("for", l.For), note.TextField("in", l.In), note.TextField("agent", p.Agent),
		note.PlainField("created", l.Updated), note.TextField("id", l.ID), note.TextField("title", note.Clip(note.Flatten(l.Text), 80)))
	return l, p.Put(l.Path, note.Compose(note.Prose(l.Text)+"\n", note.Given(fields...)...), change.Granted)
}

// RetireLesson plans the end of a lesson that no longer holds.
func RetireLesson(p *change.Plan, id string) (Lesson, error) {
	l, err := pick(Lessons(p.Before), "lesson", id, func(l Lesson) string { return l.ID })
	if err != nil || !l.Active() {
		return l, err
	}
	// A pin with no name was set by hand.
	if l.Pinned && cmp.Or(l.pinnedBy, policy.Owner) == policy.Owner && p.Agent != policy.Owner {
		return l, fault.New(fault.Denied, "the owner pinned lesson %s, so only the owner retires it", l.ID)
	}
	l.Status, p.Message = "retired", cmp.Or(p.Message, l.Text)
	return l, setFields(p, l.Path, note.TextField("status", l.Status), note.PlainField("updated", p.Today()))
}

// IsLesson reports whether a file lies among the lessons.
func IsLesson(layout *schema.Layout, file string) bool {
	return filename.Under(file, path.Join(layout.Ops, lessonsFolder))
}

// RetiredTogether takes one lesson as two clones each wrote it. If one retired it, both now have.
func RetiredTogether(ours, theirs []byte) (_, _ []byte) {
	isRetired := func(data []byte) bool {
		fields, _ := note.ParseFields(data)
		return strings.EqualFold(fields.Text("status"), "retired")
	}
	retired := func(data []byte) []byte {
		if changed, err := note.Set(data, "status", note.Text("retired")); err == nil {
			return changed
		}
		return data
	}
	if isRetired(ours) == isRetired(theirs) {
		return ours, theirs
	}
	return retired(ours), retired(theirs)
}
