package team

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

func (t Task) claimed() error {
	return fault.New(fault.Conflict, "task %s is claimed by %s until %s", t.ID, cmp.Or(t.Holder, t.Assignee), t.Until.Format("2006-01-02 15:04")).
		WithHint("Take another: nexus task ls --status ready.")
}

// Claim plans a lease on a task, or with no id on the agent's oldest ready one.
// It returns the task's id and the lease's token.
func Claim(p *change.Plan, id string, lease time.Duration) (_, token string, err error) {
	if id == "" {
		tasks, err := Tasks(p.Before, p.Now)
		i := slices.IndexFunc(tasks, func(t Task) bool { return t.Status == Ready && policy.Base(t.Assignee) == policy.Base(p.Agent) })
		if err != nil || i < 0 {
			return "", "", cmp.Or(err, error(fault.New(fault.NotFound, "no task is ready for %s", p.Agent)))
		}
		id = tasks[i].ID
	}
	t, _, err := openTask(p, id)
	switch {
	case err != nil:
	case t.Status == InProgress:
		err = t.claimed()
	case t.Assignee != "" && policy.Base(t.Assignee) != policy.Base(p.Agent) && p.Agent != policy.Owner && !t.Lapsed:
		err = fault.New(fault.Denied, "task %s is for %s", t.ID, t.Assignee).WithHint("To take it over: nexus task edit %s --for %s", t.ID, policy.Base(p.Agent))
	case t.At.After(p.Now):
		err = fault.New(fault.Conflict, "task %s is scheduled for %s", t.ID, t.At.Format("2006-01-02 15:04"))
	case len(t.waits) > 0:
		err = fault.New(fault.Conflict, "task %s comes after %s, which must be done first", t.ID, strings.Join(t.waits, ", "))
	}
	if err != nil {
		return "", "", err
	}
	token, p.Message = strings.ToLower(rand.Text()[:16]), cmp.Or(p.Message, t.Title)
	return t.ID, token, setFields(p, t.Path, note.TextField("status", InProgress), note.TextField("assignee", policy.Base(p.Agent)),
		note.TextField("holder", p.Agent), note.TextField("lease", leaseOf(token)),
		note.PlainField("lease_until", p.Now.Add(lease).Format(time.RFC3339)), note.PlainField("claims", strconv.Itoa(t.claims+1)))
}

// heldBy checks that a caller has the lease. The token may be left out while no
// earlier claim could be mistaken for this one.
func (t Task) heldBy(agent, token string) error {
	switch {
	case t.Lapsed:
		return fault.New(fault.Conflict, "the claim on task %s lapsed at %s", t.ID, t.Until.Format("2006-01-02 15:04")).WithHint("Claim it again.")
	case t.Status != InProgress:
		return fault.New(fault.Conflict, "task %s is not claimed", t.ID).WithHint("Claim it first: nexus task claim %s", t.ID)
	case token != "" && leaseOf(token) != t.lease:
		return fault.New(fault.Conflict, "that is not the current claim on task %s, which %s holds", t.ID, t.Holder)
	case policy.Base(agent) != policy.Base(cmp.Or(t.Holder, t.Assignee)), token == "" && t.Holder != "" && agent != t.Holder:
		return t.claimed()
	case token == "" && t.claims > 1:
		return fault.New(fault.Conflict, "task %s has been claimed more than once", t.ID).WithHint("Pass the token that your claim gave as --claim.")
	}
	return nil
}

// Heartbeat renews a lease. It changes no note, and the caller holds the vault's lock.
func Heartbeat(p *change.Plan, id, token string, lease time.Duration, dryRun bool) (string, error) {
	t, _, err := openTask(p, id)
	if err == nil {
		err = t.heldBy(p.Agent, token)
	}
	if err != nil || dryRun {
		return t.ID, err
	}
	return t.ID, heartbeats.Update(p.Before.Root, func(beats *map[string]time.Time) error {
		maps.DeleteFunc(*beats, func(_ string, until time.Time) bool { return p.Now.Sub(until) > 30*24*time.Hour })
		local.Put(beats, t.lease, p.Now.Add(lease))
		return nil
	})
}

// Finish plans a task's result. The owner needs no claim.
func Finish(p *change.Plan, id, token, summary string, pages []string) (string, error) {
	t, _, err := openTask(p, id)
	if err == nil && (p.Agent != policy.Owner || token != "") {
		err = t.heldBy(p.Agent, token)
	}
	if summary = cmp.Or(summary, p.Message); err == nil && summary != "" {
		summary, err = sentence("the summary", summary)
	}
	if err != nil {
		return "", err
	}
	var links []string
	for _, page := range pages {
		file, err := p.Before.Find(page)
		if err != nil {
			return "", err
		}
		links = append(links, note.LinkTo(file, ""))
	}
	p.Message = cmp.Or(p.Message, strings.TrimSuffix(t.Title+": "+summary, ": "))
	return t.ID, setFields(p, t.Path, note.TextField("status", Done), note.TextField("summary", note.Flatten(summary)),
		note.ListField("pages", links...), note.PlainField("updated", p.Now.Format(time.RFC3339)),
		note.TextField("holder", ""), note.TextField("lease", ""), note.TextField("lease_until", ""))
}

// Brief returns a task with its details and the results that it builds on.
func (t Task) Brief(snap *vault.Snapshot, tasks []Task) Task {
	data, _ := snap.File(t.Path).Read() // lint reports a file that cannot be read
	body, _ := note.Body(data)
	if t.Details = strings.TrimSpace(string(body)); strings.HasPrefix(t.Details, "# ") {
		_, t.Details, _ = strings.Cut(t.Details, "\n")
	}
	t.Details = note.Unescape(strings.TrimSpace(t.Details))
	for _, before := range tasks {
		if slices.Contains(t.After, before.ID) {
			t.Inputs = append(t.Inputs, before)
		}
	}
	return t
}
