package session

import (
	"context"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/model/notekind"
	"nexus/internal/storage/action"
	"nexus/internal/transcript"
	"nexus/vault"
)

// entriesSince returns what the session's agent has logged since a time, in this session or in another.
func (s Session) entriesSince(v *vault.Vault, since time.Time) ([]vault.Entry, error) {
	history, err := v.History(since)
	return slices.DeleteFunc(history, func(e vault.Entry) bool {
		isInTime := !e.Time.Before(since.Truncate(time.Second)) && !e.Time.After(s.Seen.Add(silence))
		return !isInTime || policy.Base(e.Agent) != policy.Base(s.Agent) || action.Of(e.Action).IsAutomatic
	}), err
}

// logged returns those since it was opened, on its project.
func (s Session) logged(v *vault.Vault) ([]vault.Entry, error) {
	entries, err := s.entriesSince(v, s.Opened)
	return slices.DeleteFunc(entries, func(e vault.Entry) bool {
		return slices.Contains(s.Earlier, e.ID) || !notekind.Concerns(e.Project, s.Project)
	}), err
}

// companions returns the agent's other sessions that ran beside this one.
func (s Session) companions(root string) []Session {
	return slices.DeleteFunc(all(root), func(other Session) bool {
		until := other.Seen
		if !other.HasEnded {
			until = until.Add(silence)
		}
		return other.key() == s.key() || other.Agent != s.Agent || !until.After(s.Opened)
	})
}

// handedOff is where a session gave its last hand-off: before the entry at a place, and at a time.
type handedOff struct {
	place int
	time  time.Time
}

func asksForHandoff(e transcript.Entry) bool {
	return e.Call != nil && e.Call.IsHandoff && !e.Call.HasFailed
}

func isHandoff(e vault.Entry) bool { return action.Handoff.Is(e.Action) }

// lastHandoff returns nil if it gave none.
func (r read) lastHandoff(ctx context.Context, v *vault.Vault, logged []vault.Entry, companions []Session) *handedOff {
	if called := r.lastHandoffCalled(v); called != nil {
		return called
	}
	for _, e := range slices.Backward(logged) { // which also has one that was left by a script
		if !isHandoff(e) {
			continue
		}
		if hasAnyAsked(ctx, companions) {
			return nil
		}
		return r.placeOf(e)
	}
	return nil
}

// lastHandoffCalled takes a call's word only if the log bears it out, since it may have been a dry run, or cut off.
func (r read) lastHandoffCalled(v *vault.Vault) *handedOff {
	const slack = 5 * time.Second // some hosts time a call by its end
	for i, e := range slices.Backward(r.transcript.Entries) {
		if !asksForHandoff(e) {
			continue
		}
		later, _ := r.entriesSince(v, e.Time.Add(-slack)) // a log that cannot be read bears out nothing
		if slices.ContainsFunc(later, isHandoff) {
			return &handedOff{place: i + 1, time: e.Time}
		}
	}
	return nil
}

func (r read) placeOf(e vault.Entry) *handedOff {
	h := &handedOff{time: e.Time.Add(time.Second)} // the log drops the fraction
	entries := r.transcript.Entries
	for h.place < len(entries) && (entries[h.place].Time.Before(h.time) || r.Seen.Before(h.time)) {
		h.place++
	}
	return h
}

// hasAnyAsked reports whether a hand-off in the log may be that of one of some other sessions.
func hasAnyAsked(ctx context.Context, sessions []Session) bool {
	return slices.ContainsFunc(sessions, func(s Session) bool {
		return slices.ContainsFunc(s.read(ctx).transcript.Entries, asksForHandoff)
	})
}
