package check

import (
	"cmp"
	"regexp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/memory/lesson"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/team/decision"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

func contested(c *checker, f *vault.File) {
	if f.Place != schema.Wiki {
		return
	}
	for _, o := range decision.ObjectionsTo(f) {
		c.report(f.Path, fieldLine(f, decision.ObjectionsKey), o.ID, "%s objects: %s", o.Agent, note.Clip(o.Text, 200))
	}
}

func fieldLine(f *vault.File, key string) int {
	field, _ := f.Head().Fields.Get(key)
	return max(field.Line, 1)
}

// speaksNow reports whether a note says what holds today, unlike a source or a record of the past.
func (r *run) speaksNow(f *vault.File) bool {
	return f.IsNote() && holdsLinks(f) && f.Place != schema.Index && !notekind.IsKept(r.Snapshot, f.Path)
}

// ownText returns a note with its generated part blanked, so that lines keep their numbers.
func ownText(f *vault.File) string {
	data, _ := f.Read() // the unreadable rule reports a failure
	text := string(data)
	if region, found := note.Region(data); found {
		if !strings.Contains(text, region) {
			text = strings.ReplaceAll(text, "\r\n", "\n")
		}
		text = strings.Replace(text, region, strings.Repeat("\n", strings.Count(region, "\n")), 1)
	}
	return text
}

// correction is one wrong phrase of a lesson.
type correction struct {
	lesson.Lesson
	wrong  string
	phrase lesson.Phrase
}

func (r *run) readCorrections() (all []correction) {
	for _, l := range lesson.Corrections(r.Snapshot) {
		for _, wrong := range l.Wrong {
			all = append(all, correction{l, wrong, lesson.PhraseOf(wrong)})
		}
	}
	return all
}

func (r *run) readPhrases() *lesson.Phrases {
	phrases := make([]lesson.Phrase, len(r.corrections()))
	for i, l := range r.corrections() {
		phrases[i] = l.phrase
	}
	return lesson.NewPhrases(phrases)
}

func corrected(c *checker, f *vault.File) {
	if len(c.corrections()) == 0 || !c.speaksNow(f) || c.cleared.has(f) {
		return
	}
	text := ownText(f)
	found := c.phrases().Find(text)
	if len(found) == 0 {
		c.cleared.add(f)
	}
	var last lesson.Occurrence // with the start of its line
	for i, o := range found {
		l := c.corrections()[o.Phrase]
		here := lesson.Occurrence{Phrase: o.Phrase, Offset: strings.LastIndexByte(text[:o.Offset], '\n') + 1}
		whole, _, _ := strings.Cut(text[here.Offset:], "\n")
		// A page may well quote the correction itself.
		if (i == 0 || here != last) && l.Covers(f.Path) && !strings.Contains(whole, l.Text) {
			line := 1 + strings.Count(text[:o.Offset], "\n")
			c.report(f.Path, line, l.wrong, "it says %q, which was corrected: %s", l.wrong, note.Clip(l.Text, 300))
		}
		last = here
	}
}

// routing matches the words by which a sentence gives someone work.
var routing = regexp.MustCompile(`(?i)\[ \]|→|->|@|\b(ask|assign|assigned|assignee|owner|owns|hand|hands|send|sends|route|routes|routed|delegate|escalate|ping|tell|contact|` +
	`responsible|handles|reviews|runs|will|should|must|goes to|go to)\b|поруч[аи]|переда[йвтё]|спроси|спрашива|назнач|отправ[ьил]|отвечает|ответственн|обра[тщ]|долж[ен]|ведёт`)

type retiree struct {
	policy.Policy
	name *regexp.Regexp
}

func (r *run) readRetirees() (all []retiree) {
	for _, agent := range r.Team {
		if agent.Status == policy.Retired {
			all = append(all, retiree{agent, regexp.MustCompile(`(?i)(^|[^\pL\pN_./-])` + regexp.QuoteMeta(agent.Name) + `($|[^\pL\pN_-])`)})
		}
	}
	return all
}

// retiredAgent looks at who answers for a page or task, at any mention in a
// procedure, and elsewhere at sentences that hand out work.
func retiredAgent(c *checker, f *vault.File) {
	if len(c.retirees()) == 0 || !f.IsNote() || !life.Of(f.Status()).IsWorkedFrom() {
		return
	}
	task := notekind.Tasks.Holds(&c.Schema.Layout, f.Path)
	if !task && !c.speaksNow(f) {
		return
	}
	for _, gone := range c.retirees() {
		instead := cmp.Or(gone.Successor, "an active agent")
		for _, key := range []string{"owner", "assignee"} {
			if policy.Base(strings.ToLower(f.Text(key))) == gone.Name {
				c.report(f.Path, fieldLine(f, c.Schema.Key(key)), gone.Name, "its %s is %s, who is retired; give it to %s", key, gone.Name, instead)
			}
		}
		if task {
			continue
		}
		body, number := note.Body([]byte(ownText(f)))
		for line := range strings.Lines(string(body)) {
			if strings.Contains(strings.ToLower(line), gone.Name) && gone.name.MatchString(line) && (f.Place == schema.Ops || routing.MatchString(line)) {
				c.report(f.Path, number, gone.Name, "it routes work to %s, who is retired; name %s instead", gone.Name, instead)
			}
			number++
		}
	}
}
