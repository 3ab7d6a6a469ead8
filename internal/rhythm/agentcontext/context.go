// Package agentcontext gathers what an agent must know before it acts, within a budget of tokens.
package agentcontext

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/record"
	"nexus/internal/text/note"
	"nexus/search"
	"nexus/vault"
)

// DefaultTokens is the budget when none is given.
const DefaultTokens = 2000

// Request asks for what the caller must know before it acts.
type Request struct {
	Topic     string `json:"topic,omitempty"`
	Project   string `json:"project,omitempty" jsonschema:"if not your own"`
	MaxTokens int    `json:"max_tokens,omitempty"`
}

// Input is what a context is made from.
type Input struct {
	change.Caller
	Snapshot *vault.Snapshot
	Now      time.Time
	// Passages are the best for the request's topic.
	Passages []search.Result
}

// Context is the text, with its estimated cost and what did not fit.
type Context struct {
	Content string    `json:"content"`
	Tokens  int       `json:"tokens"`
	Dropped []Dropped `json:"dropped"`

	// Marks has, for each line, a text that any conversation which holds the line has. A record's is its id.
	Marks []string `json:"-"`
	// Lessons has the marks of all that concern the reader, shown or not, and Ended those of an update's ended records.
	Lessons, Ended []string `json:"-"`
}

// Build returns the context. It writes nothing.
func (r Request) Build(in Input) (Context, error) {
	b, err := r.gathered(in)
	if err != nil {
		return Context{}, err
	}
	return b.context(), nil
}

func (r Request) gathered(in Input) (*builder, error) {
	if r.MaxTokens < 0 {
		return nil, fault.New(fault.Usage, "a budget of %d tokens holds nothing", r.MaxTokens)
	}
	snap := in.Snapshot
	who, isKnown := snap.Team.Find(in.Agent)
	if !isKnown && in.Agent != "" {
		_, err := snap.Team.Active(in.Agent) // which words the refusal
		return nil, err
	}
	b := &builder{Input: in, snap: snap, who: who, budget: cmp.Or(r.MaxTokens, DefaultTokens)}
	return b, b.gather(r.Topic)
}

func (b *builder) context() Context {
	c := fit(b.sections, b.budget)
	c.Lessons = b.lessonMarks
	return c
}

// builder gathers every line that a context could hold.
type builder struct {
	Input
	snap     *vault.Snapshot
	who      policy.Policy
	book     *record.Book
	budget   int
	sections []*section

	lessonMarks []string
}

// gather adds the sections in the order in which they are read.
func (b *builder) gather(topic string) error {
	log, err := readRecent(b.snap, b.Agent)
	if err != nil {
		return err
	}
	b.identity()
	b.rules()
	b.instructions()
	b.lessons()
	if err := b.records(); err != nil {
		return err
	}
	b.decisions()
	b.messages(log)
	if err := b.objectives(); err != nil {
		return err
	}
	if err := b.tasks(); err != nil {
		return err
	}
	b.waiting()
	b.othersWork(log)
	b.passages(topic)
	return nil
}

func (b *builder) section(title, how string) *section {
	s := &section{title: title, how: how}
	b.sections = append(b.sections, s)
	return s
}

// passages keeps the order of the search, in which what is newer on a subject comes first.
func (b *builder) passages(topic string) {
	s := b.section("On "+note.Clip(note.OneLine(strings.TrimSpace(topic)), 60), "nexus search")
	var above *item
	for _, p := range b.Passages {
		place := strings.TrimSuffix(p.Path+"#"+p.Heading, "#")
		line := fmt.Sprintf("%s: %s (%s)", short(place), short(p.Snippet), p.Date)
		if p.ID != "" {
			line = fmt.Sprintf("%s: %s (%s)", p.Date, short(p.Snippet), p.ID)
		}
		it := s.add(urgent+2*step, "- %s", line)
		it.needs, above = above, it
	}
}

// short keeps a text from the vault to one line of a bounded length.
func short(text string) string { return note.Clip(note.OneLine(text), 600) }

// quoted is short for what someone wrote for this reader, which is seldom cut, and then says where the rest is.
func quoted(text, where string) string {
	whole := note.OneLine(text)
	start := note.Clip(whole, 2000)
	if start == whole {
		return whole
	}
	return start + " (all of it: " + where + ")"
}
