package hook

import (
	"context"
	"time"

	"nexus/internal/host"
	"nexus/internal/memory/session"
)

// sighting is of no session in a helper that has one of its own, which is read with its parent's.
func (c call) sighting() (seen session.Sighting, isOfSession bool) {
	seen.Session = session.Session{Host: c.host.Name, ID: c.Session, Agent: c.Agent, Project: c.Project, Folder: c.Cwd}
	if c.Helper == "" {
		seen.Transcript = c.host.Hooks.TranscriptOf(c.Event)
	}
	return seen, c.Helper == "" || c.Helper != c.Session
}

// follow notes that the session goes on. If that fails, its end still reads the transcript.
func (c call) follow(ctx context.Context, done ...host.Edit) {
	seen, isOfSession := c.sighting()
	for _, edit := range done {
		seen.Files = append(seen.Files, edit.Path)
	}
	if isOfSession {
		_, _ = c.Follow(ctx, seen)
	}
}

// settle records what the session has left so far.
func (c call) settle(ctx context.Context, hasEnded bool) error {
	if c.Helper != "" {
		return nil
	}
	seen, _ := c.sighting()
	seen.HasEnded = hasEnded
	return c.Settle(ctx, seen)
}

// patience is how long a context waits for what it should tell of. What is not settled by then, a later sweep takes.
const patience = 4 * time.Second

// settleBeforeContext settles the sessions that have fallen silent, this one too, and this one if it was compacted.
func (c call) settleBeforeContext(ctx context.Context, wasCompacted bool) {
	if c.Helper != "" {
		return
	}
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = c.Sweep(patient, session.Sweep{})
	c.follow(ctx)
	if wasCompacted {
		_ = c.settle(patient, false)
	}
}
