package team

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/vault"
)

// Objection is one agent's open disagreement with a decision.
type Objection struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Agent string `json:"agent"`
	Date  string `json:"date"`
	Text  string `json:"text"`
}

// ObjectionsKey is the list in a page's frontmatter that holds its open objections.
const ObjectionsKey = "objections"

var objectionItem = regexp.MustCompile(`^([0-9a-f]{8}) · (\S+) · (\d{4}-\d\d-\d\d) · (.+)`)

func (o Objection) item() string {
	return strings.Join([]string{o.ID, o.Agent, o.Date, o.Text}, " · ")
}

func parseObjections(items []string) []Objection {
	var open []Objection
	for _, item := range items {
		if m := objectionItem.FindStringSubmatch(item); m != nil {
			open = append(open, Objection{ID: m[1], Agent: m[2], Date: m[3], Text: m[4]})
		}
	}
	return open
}

// ObjectionsTo returns a page's open objections.
func ObjectionsTo(f *vault.File) []Objection {
	open := parseObjections(f.List(ObjectionsKey))
	for i := range open {
		open[i].Path = f.Path
	}
	return open
}

// Objections returns the open objections of the whole wiki.
func Objections(snap *vault.Snapshot) []Objection {
	var open []Objection
	for page := range snap.Pages() {
		open = append(open, ObjectionsTo(page)...)
	}
	return open
}

// IsDecision reports whether a page records a decision.
func IsDecision(f *vault.File) bool {
	return f.Type() == "decision" || filename.Same(path.Base(path.Dir(f.Path)), "decisions")
}

func decisionPage(p *change.Plan, page string) (*vault.File, error) {
	file, err := p.Before.Find(page)
	if err != nil {
		return nil, err
	}
	f := p.Before.File(file)
	if f == nil || !IsDecision(f) && len(ObjectionsTo(f)) == 0 {
		return nil, fault.New(fault.Invalid, "%s is not a decision page", file).WithHint("A decision has type: decision. About another page, use nexus say.")
	}
	// The verb needs no zone, but raw files and the owner's own stay closed to it.
	anywhere := policy.Policy{Name: p.Agent, Status: policy.Active, Write: []string{"**"}}
	p.Verb = "decision"
	return f, anywhere.Allows(&p.Before.Schema.Layout, p.Project, file, policy.Change)
}

// Object plans an objection to a decision.
func Object(p *change.Plan, page, text string) (Objection, error) {
	f, err := decisionPage(p, page)
	if err != nil {
		return Objection{}, err
	}
	if text, err = sentence("the objection's reason", cmp.Or(text, p.Message)); err != nil {
		return Objection{}, err
	}
	o := Objection{ID: shortid.Of(p.Agent, text), Path: f.Path, Agent: p.Agent, Date: p.Today(), Text: note.Flatten(text)}
	if slices.ContainsFunc(ObjectionsTo(f), func(open Objection) bool { return open.ID == o.ID }) {
		return o, nil
	}
	p.Message = cmp.Or(p.Message, text)
	return o, p.Update(f.Path, change.Granted, func(data []byte) ([]byte, error) { return note.AddItem(data, ObjectionsKey, o.item()) })
}

// Resolve plans the end of the objection with an id. With no id it ends the caller's own, or all for the owner.
func Resolve(p *change.Plan, page, id string) error {
	f, err := decisionPage(p, page)
	if err != nil {
		return err
	}
	open := ObjectionsTo(f)
	if id != "" {
		open = slices.DeleteFunc(open, func(o Objection) bool { return o.ID != id })
	}
	if len(open) == 0 {
		return fault.New(fault.NotFound, "%s has no open objection%s", f.Path, strings.TrimRight(" "+id, " "))
	}
	own := slices.DeleteFunc(slices.Clone(open), func(o Objection) bool { return p.Agent != policy.Owner && policy.Base(o.Agent) != policy.Base(p.Agent) })
	if len(own) == 0 {
		return fault.New(fault.Denied, "only %s or the owner resolves objection %s", open[0].Agent, open[0].ID).
			WithHint("Answer it with nexus say --for %s.", policy.Base(open[0].Agent))
	}
	l, items, record := lang.Lang(p.Before.Schema.Language), slices.Clone(f.List(ObjectionsKey)), ""
	for _, o := range own {
		items = slices.DeleteFunc(items, func(item string) bool { return item == o.item() })
		record += strings.TrimSpace(l.Say("> Objection by %s, %s: “%s” Resolved by %s, %s. %s", "> Возражение (%s, %s): «%s» Снято (%s, %s). %s",
			o.Agent, o.Date, note.Escape(o.Text), p.Agent, p.Today(), note.Prose(p.Message))) + "\n\n"
	}
	p.Message = cmp.Or(p.Message, own[0].Text)
	return p.Update(f.Path, change.Granted, func(data []byte) ([]byte, error) {
		return note.SetAll(note.AppendBlock(data, strings.TrimSpace(record)), note.ListField(ObjectionsKey, items...))
	})
}

// AcceptDecision plans a decision's change of status to accepted.
func AcceptDecision(p *change.Plan, page string) error {
	f, err := decisionPage(p, page)
	if err != nil {
		return err
	}
	if open := ObjectionsTo(f); len(open) > 0 {
		return contested(f.Path, "accepted", open)
	}
	return setFields(p, f.Path, note.TextField(p.Before.Schema.Key("status"), "accepted"))
}

func contested(file, what string, open []Objection) error {
	return fault.New(fault.Denied, "%s cannot be %s while an objection is open; %s says: %s", file, what, open[0].Agent, note.Clip(open[0].Text, 200)).
		WithHint("%s or the owner ends it with nexus decision resolve.", open[0].Agent)
}

// GuardObjections keeps every verb from papering over an objection.
func GuardObjections(p *change.Plan) error {
	status := func(fields note.Fields) string { return strings.ToLower(fields.Text(p.Before.Schema.Key("status"))) }
	for _, s := range p.Steps() {
		if s.Role < change.Granted || p.Action == "init" || p.Action == "ingest" || s.New == nil && s.To != "" {
			continue
		}
		origin := p.Origin(s)
		before, _ := note.ParseFields(origin.Old)
		after, _ := note.ParseFields(s.New)
		was, is := parseObjections(before.List(ObjectionsKey)), parseObjections(after.List(ObjectionsKey))
		if s.From != "" && s.To == "" { // it may take the place of a page that the plan removes
			if replaced, _ := note.ParseFields(s.Old); len(parseObjections(replaced.List(ObjectionsKey))) > 0 {
				return contested(s.Path, "removed", parseObjections(replaced.List(ObjectionsKey)))
			}
		}
		switch old, now := p.Before.File(origin.Path), p.After.File(s.Path); {
		case len(was) > 0 && (now == nil || !now.IsNote() || now.Ignored || old != nil && now.Place != old.Place):
			return contested(origin.Path, "removed", was)
		case !slices.Equal(was, is) && p.Verb != "decision" && p.Agent != policy.Owner:
			return fault.New(fault.Denied, "this would change the objections to %s", s.Path).
				WithHint("Keep its %s field as it is. Only nexus decision object and resolve change it.", ObjectionsKey)
		case len(is) > 0 && status(after) != status(before) && slices.Contains([]string{"accepted", "done", "archived"}, status(after)):
			return contested(s.Path, fmt.Sprintf("marked %s", status(after)), is)
		}
	}
	return nil
}
