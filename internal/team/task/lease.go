package task

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/local"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
	"nexus/vault"
)

// DefaultLease is how long a claim lasts with no heartbeat.
const DefaultLease = 30 * time.Minute

// heartbeats holds until when each lease was renewed, so that renewing fills no log.
const heartbeats = local.File[map[string]time.Time]("leases")

// leaseOf is what a task's note keeps of a token, since everyone reads the note.
func leaseOf(token string) string { return shortid.Of(token) + shortid.Of(token, "lease") }

func leaseEnd(now time.Time, lease time.Duration) (time.Time, error) {
	lease = cmp.Or(lease, DefaultLease)
	if lease < time.Second || lease > 7*24*time.Hour {
		return time.Time{}, fault.New(fault.Usage, "a lease lasts from 1s to 168h, not %s", lease)
	}
	return now.Add(lease), nil
}

func (t Task) isClaimed() error {
	holder := cmp.Or(t.Holder, t.Assignee)
	return fault.New(fault.Conflict, "task %s is claimed by %s until %s", t.ID, holder, t.Until.Format(moment.Minute)).
		WithHint("Take another: %s.", message.Verb("task ls").With("status", string(Ready)))
}

// ClaimRequest asks for a lease on a task, or with no id on the agent's oldest ready one.
type ClaimRequest struct {
	ID    string        `json:"id,omitempty"`
	Lease time.Duration `json:"-"`
	change.Options
}

// Plan plans the lease. The task that it returns has the lease's token, and all that its holder needs.
func (r ClaimRequest) Plan(p *change.Plan) (Task, error) {
	until, err := leaseEnd(p.Now, r.Lease)
	if err != nil {
		return Task{}, err
	}
	t, tasks, err := r.choose(p)
	if err != nil {
		return Task{}, err
	}
	if err := t.checkFree(p.Agent, p.Now); err != nil {
		return Task{}, err
	}
	token := strings.ToLower(rand.Text()[:16])
	p.Message = cmp.Or(p.Message, t.Title)
	t, err = t.set(p,
		InProgress.field(),
		note.TextField("assignee", policy.Base(p.Agent)),
		note.TextField("holder", p.Agent),
		note.TextField("lease", leaseOf(token)),
		note.PlainField("lease_until", until.Format(time.RFC3339)),
		note.PlainField("claims", strconv.Itoa(t.claims+1)),
	)
	if err != nil {
		return Task{}, err
	}
	t.Claim = token
	t.Details = detailsIn(p.After.File(t.Path))
	t.Inputs = slices.DeleteFunc(tasks, func(before Task) bool { return !slices.Contains(t.After, before.ID) })
	return t, nil
}

func (r ClaimRequest) choose(p *change.Plan) (Task, []Task, error) {
	if r.ID != "" {
		return openTask(p, r.ID)
	}
	tasks, err := All(p.Before, p.Now)
	if err != nil {
		return Task{}, nil, err
	}
	for _, t := range tasks {
		if t.Status == Ready && t.IsFor(p.Agent) {
			return t, tasks, nil
		}
	}
	return Task{}, nil, fault.New(fault.NotFound, "no task is ready for %s", p.Agent)
}

func (t Task) checkFree(agent string, now time.Time) error {
	switch {
	case t.Status == InProgress:
		return t.isClaimed()
	case t.Assignee != "" && !t.IsFor(agent) && agent != policy.Owner && !t.Lapsed:
		return fault.New(fault.Denied, "task %s is for %s", t.ID, t.Assignee).
			WithHint("To take it over: %s", message.Verb("task edit").On("id", t.ID).With("for", policy.Base(agent)))
	case t.At.After(now):
		return fault.New(fault.Conflict, "task %s is scheduled for %s", t.ID, t.At.Format(moment.Minute))
	case len(t.waits) > 0:
		return fault.New(fault.Conflict, "task %s comes after %s, which must be done first", t.ID, strings.Join(t.waits, ", "))
	}
	return nil
}

func detailsIn(f *vault.File) string {
	data, _ := f.Read() // the plan has just put it
	body, _ := note.Body(data)
	details := strings.TrimSpace(string(body))
	if strings.HasPrefix(details, "# ") {
		_, details, _ = strings.Cut(details, "\n")
	}
	return note.Unescape(strings.TrimSpace(details))
}

// checkHeld checks that a caller has the lease. The token may be left out while no
// earlier claim could be mistaken for this one.
func (t Task) checkHeld(agent, token string) error {
	isOtherAgent := policy.Base(agent) != policy.Base(cmp.Or(t.Holder, t.Assignee))
	isOtherHelper := t.Holder != "" && agent != t.Holder
	switch {
	case t.Lapsed:
		return fault.New(fault.Conflict, "the claim on task %s lapsed at %s", t.ID, t.Until.Format(moment.Minute)).
			WithHint("Claim it again.")
	case t.Status != InProgress:
		return fault.New(fault.Conflict, "task %s is not claimed", t.ID).
			WithHint("Claim it first: %s", message.Verb("task claim").On("id", t.ID))
	case token != "" && leaseOf(token) != t.lease:
		return fault.New(fault.Conflict, "that is not the current claim on task %s, which %s holds", t.ID, t.Holder)
	case isOtherAgent, token == "" && isOtherHelper:
		return t.isClaimed()
	case token == "" && t.claims > 1:
		return fault.New(fault.Conflict, "task %s has been claimed more than once", t.ID).
			WithHint("Pass the token that your claim gave as %s.", message.Flag("claim"))
	}
	return nil
}

// HeartbeatRequest asks for a lease to be renewed.
type HeartbeatRequest struct {
	ID    string        `json:"id"`
	Claim string        `json:"claim,omitempty" jsonschema:"the token from claim"`
	Lease time.Duration `json:"-"`
	change.Options
}

// Plan renews it. That changes no note, and takes a plan only for the vault's lock.
func (r HeartbeatRequest) Plan(p *change.Plan) (Task, error) {
	until, err := leaseEnd(p.Now, r.Lease)
	if err != nil {
		return Task{}, err
	}
	t, _, err := openTask(p, r.ID)
	if err != nil {
		return Task{}, err
	}
	if err := t.checkHeld(p.Agent, r.Claim); err != nil || r.DryRun {
		return t, err
	}
	err = heartbeats.Update(p.Before.Root, func(beats *map[string]time.Time) error {
		maps.DeleteFunc(*beats, func(_ string, until time.Time) bool { return p.Now.Sub(until) > 30*24*time.Hour })
		local.Put(beats, t.lease, until)
		return nil
	})
	if err != nil {
		return Task{}, err
	}
	t, _, err = asPlanned(p, t.ID)
	return t, err
}

// FinishRequest gives a task's result. The owner needs no claim.
type FinishRequest struct {
	ID    string `json:"id"`
	Claim string `json:"claim,omitempty" jsonschema:"the token from claim"`
	// Summary is the message where none is given.
	Summary string   `json:"summary,omitempty"`
	Pages   []string `json:"pages,omitempty" jsonschema:"produced"`
	change.Options
}

// Unsaved implements change.Request.
func (r FinishRequest) Unsaved() change.Text {
	lines := append([]string{cmp.Or(r.Summary, r.Message)}, r.Pages...)
	return change.Text{Name: "result.md", Content: strings.Join(lines, "\n")}
}

// Plan plans the change to its note.
func (r FinishRequest) Plan(p *change.Plan) (Task, error) {
	t, _, err := openTask(p, r.ID)
	if err == nil && (p.Agent != policy.Owner || r.Claim != "") {
		err = t.checkHeld(p.Agent, r.Claim)
	}
	summary := cmp.Or(r.Summary, p.Message)
	if err == nil && summary != "" {
		summary, err = opsnote.Sentence("the summary", summary)
	}
	if err != nil {
		return Task{}, err
	}
	var links []string
	for _, page := range r.Pages {
		file, err := p.Before.Find(page)
		if err != nil {
			return Task{}, err
		}
		links = append(links, note.LinkTo(file, ""))
	}
	p.Message = cmp.Or(p.Message, strings.TrimSuffix(t.Title+": "+summary, ": "))
	return t.set(p,
		Done.field(),
		note.TextField("summary", note.Flatten(summary)),
		note.ListField("pages", links...),
		note.PlainField("updated", p.Now.Format(time.RFC3339)),
		note.TextField("holder", ""),
		note.TextField("lease", ""),
		note.TextField("lease_until", ""),
	)
}
