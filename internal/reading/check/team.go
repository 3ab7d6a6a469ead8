package check

import (
	"regexp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/model/life"
	"nexus/internal/model/notekind"
	"nexus/internal/team/decision"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

func contested(c *checker, f *vault.File) {
	if f.Place != schema.Wiki {
		return
	}
	for _, o := range decision.ObjectionsTo(f) {
		at := atField(f, decision.ObjectionsKey).about(o.ID)
		c.report(at, "%s objects: %s", o.Agent, note.Clip(o.Text, 200))
	}
}

// The signs and words by which a sentence gives someone work. The Russian ones are stems.
const (
	routingSigns   = `\[ \]|→|->|@`
	routingEnglish = `\b(ask|assign|assigned|assignee|owner|owns|hand|hands|send|sends|route|routes|routed|delegate|` +
		`escalate|ping|tell|contact|responsible|handles|reviews|runs|will|should|must|goes to|go to)\b`
	routingRussian = `поруч[аи]|переда[йвтё]|спроси|спрашива|назнач|отправ[ьил]|отвечает|ответственн|обра[тщ]|` +
		`долж[ен]|ведёт`
)

var routing = lazy.Regexp(`(?i)` + routingSigns + `|` + routingEnglish + `|` + routingRussian)

// retiree is a retired agent.
type retiree struct {
	policy.Policy
	// mention matches its name, but not as a part of a longer name or of a path.
	mention *regexp.Regexp
}

func (r *run) readRetirees() (all []retiree) {
	const before, after = `(?i)(^|[^\pL\pN_./-])`, `($|[^\pL\pN_-])`
	for _, agent := range r.Team {
		if agent.Status == policy.Retired {
			mention := regexp.MustCompile(before + regexp.QuoteMeta(agent.Name) + after)
			all = append(all, retiree{agent, mention})
		}
	}
	return all
}

func (r retiree) isNamedIn(line string) bool {
	// The plain search spares nearly every line the slow one.
	return strings.Contains(strings.ToLower(line), r.Name) && r.mention.MatchString(line)
}

func (r retiree) replacement() message.Message {
	if r.Successor == "" {
		return message.New("an active agent")
	}
	return message.New("%s", r.Successor)
}

// retiredAgent looks at who answers for a page or task, at any mention in a
// procedure, and elsewhere at sentences that hand out work.
func retiredAgent(c *checker, f *vault.File) {
	if len(c.retirees()) == 0 || !f.IsNote() || !life.Of(f.Status()).IsWorkedFrom() {
		return
	}
	isTask := notekind.Tasks.Holds(&c.Schema.Layout, f.Path)
	if !isTask && !c.speaksNow(f) {
		return
	}
	for _, gone := range c.retirees() {
		c.retireeInFields(f, gone)
		if !isTask {
			c.retireeInText(f, gone)
		}
	}
}

func (c *checker) retireeInFields(f *vault.File, gone retiree) {
	for _, key := range []string{"owner", "assignee"} {
		if policy.Base(strings.ToLower(f.Text(key))) == gone.Name {
			at := atField(f, c.Schema.Key(key)).about(gone.Name)
			c.report(at, "its %s is %s, who is retired; give it to %s", key, gone.Name, gone.replacement())
		}
	}
}

func (c *checker) retireeInText(f *vault.File, gone retiree) {
	isProcedure := f.Place == schema.Ops
	body, number := note.Body([]byte(ownText(f)))
	for line := range strings.Lines(string(body)) {
		if gone.isNamedIn(line) && (isProcedure || routing.MatchString(line)) {
			at := atLine(f.Path, number).about(gone.Name)
			c.report(at, "it routes work to %s, who is retired; name %s instead", gone.Name, gone.replacement())
		}
		number++
	}
}
