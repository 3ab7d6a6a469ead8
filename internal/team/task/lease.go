package task

import (
	"cmp"
	"maps"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/local"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/shortid"
)

// DefaultLease is how long a claim lasts with no heartbeat.
const DefaultLease = 30 * time.Minute

const (
	longestLease = 7 * 24 * time.Hour
	// heartbeatsKept is how long after its end a renewal is remembered.
	heartbeatsKept = 30 * 24 * time.Hour
)

// heartbeats holds until when each lease was renewed, so that renewing fills no log.
const heartbeats = local.File[map[string]time.Time]("leases")

// leaseOf is what a task's note keeps of a token, since everyone reads the note.
func leaseOf(token string) string { return shortid.Of(token) + shortid.Of(token, "lease") }

func leaseEnd(now time.Time, lease time.Duration) (time.Time, error) {
	lease = cmp.Or(lease, DefaultLease)
	if lease < time.Second || lease > longestLease {
		return time.Time{}, fault.New(fault.Usage, "a lease lasts from 1s to 168h, not %s", lease)
	}
	return now.Add(lease), nil
}

func (t Task) claimedError() error {
	holder := cmp.Or(t.Holder, t.Assignee)
	return fault.New(fault.Conflict, "task %s is claimed by %s until %s", t.ID, holder, t.Until.Format(moment.Minute)).
		WithHint("Take another: %s.", message.Verb("task ls").With("status", string(Ready)))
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
		return t.claimedError()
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
	if err := t.checkHeld(p.Agent, r.Claim); err != nil {
		return t, err
	}
	if r.DryRun {
		return t, nil
	}
	if err := t.renew(p, until); err != nil {
		return Task{}, err
	}
	t, _, err = asPlanned(p, t.ID)
	return t, err
}

func (t Task) renew(p *change.Plan, until time.Time) error {
	isLongOver := func(_ string, end time.Time) bool { return p.Now.Sub(end) > heartbeatsKept }
	return heartbeats.Update(p.Before.Root, func(beats *map[string]time.Time) error {
		maps.DeleteFunc(*beats, isLongOver)
		local.Put(beats, t.lease, until)
		return nil
	})
}
