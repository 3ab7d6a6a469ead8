package service

import (
	"context"
	"time"

	"nexus/internal/memory/session"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/activity"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/rhythm/reminder"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/storage/action"
	"nexus/vault"
)

// Context returns what the caller must know before it acts.
func (s *Service) Context(ctx context.Context, r agentcontext.Request) (agentcontext.Context, error) {
	return searching(ctx, s, func(in query.Searcher) (agentcontext.Context, error) {
		caller := s.On(r.Project)
		passages, err := in.Passages(ctx, r.Topic, caller.Project)
		if err != nil {
			return agentcontext.Context{}, err
		}
		return r.Build(agentcontext.Input{Caller: caller, Snapshot: in.Snapshot, Now: in.Now, Passages: passages})
	})
}

// ContextUpdate returns what is new to a conversation that has had its context.
func (s *Service) ContextUpdate(ctx context.Context, r agentcontext.UpdateRequest) (agentcontext.Context, error) {
	return readingNow(ctx, s, func(snap *vault.Snapshot, now time.Time) (agentcontext.Context, error) {
		return r.Build(agentcontext.Input{Caller: s.Caller, Snapshot: snap, Now: now})
	})
}

// Remind returns what a user's prompt touches. It waits for no writer.
func (s *Service) Remind(_ context.Context, r reminder.Request) (reminder.Reminder, error) {
	v, err := vault.Open(s.Root)
	if err != nil {
		return reminder.Reminder{}, err
	}
	r.Model = s.Model
	return r.Find(v, s.Caller, s.Now())
}

// Inbox returns what was said to the caller and has not been given to it yet.
func (s *Service) Inbox(ctx context.Context, r agentcontext.InboxRequest) ([]string, error) {
	return opening(ctx, s, func(v *vault.Vault) ([]string, error) { return r.Take(v, s.Agent, s.Now()) })
}

// Tally counts an agent's entries. It waits for no writer.
func (s *Service) Tally(_ context.Context, r activity.TallyRequest) (activity.Tally, error) {
	v, err := vault.Open(s.Root)
	if err != nil {
		return activity.Tally{}, err
	}
	return r.Count(v, s.Agent)
}

// Trend returns the work and the size of the wiki, day by day.
func (s *Service) Trend(ctx context.Context, r activity.TrendRequest) ([]activity.Day, error) {
	return readingNow(ctx, s, r.Trend)
}

// Today returns the owner's day at a glance.
func (s *Service) Today(ctx context.Context, r daynote.TodayRequest) (daynote.Today, error) {
	return readingNow(ctx, s, r.Read)
}

// Brief writes the morning briefing, and drafts the day's plan where there is none.
func (s *Service) Brief(ctx context.Context, r daynote.Request) (daynote.Note, error) {
	s.sweepFirst(ctx, r.DryRun, session.Sweep{CountsRunning: true})
	return r.Brief(ctx, s.writer())
}

// Week returns the digest of a week.
func (s *Service) Week(ctx context.Context, r daynote.WeekRequest) (daynote.Digest, error) {
	return readingNow(ctx, s, r.Read)
}

// Closeout writes the day's journal note, and tomorrow's objectives.
func (s *Service) Closeout(ctx context.Context, r daynote.CloseoutRequest) (daynote.Note, error) {
	n, err := r.Closeout(ctx, s.writer(), s.Agent)
	return n, s.keep(r, err)
}

// Tick runs the daily jobs that are due, and then embeds for a while.
func (s *Service) Tick(ctx context.Context, r daynote.TickRequest) (daynote.TickResult, error) {
	s.sweepFirst(ctx, r.DryRun, session.Sweep{})
	result, err := r.Tick(ctx, s.writer())
	if !r.DryRun && s.Model.IsInstalled() {
		awhile, cancel := context.WithTimeout(ctx, query.TickEmbeds)
		defer cancel()
		_, _ = s.Embed(awhile, query.EmbedRequest{InBackground: true}) // search and doctor tell of a damaged model
	}
	return result, err
}

// InstallSchedule has a scheduler call tick.
func (s *Service) InstallSchedule(ctx context.Context, r schedule.Request) (schedule.Setup, error) {
	return r.Install(s.Root, func() (time.Time, error) {
		return opening(ctx, s, func(v *vault.Vault) (time.Time, error) { return v.Schema.Day(s.Now()), nil })
	})
}

// RemoveSchedule takes that back.
func (s *Service) RemoveSchedule(_ context.Context, r schedule.Request) (schedule.Setup, error) {
	return r.Remove(s.Root)
}

// Nudges lists what deserves attention.
func (s *Service) Nudges(ctx context.Context, r nudge.ListRequest) (nudge.List, error) {
	return readingNow(ctx, s, r.List)
}

// TickObjective marks one of today's as done, or as open again.
func (s *Service) TickObjective(ctx context.Context, r agenda.TickRequest) (Result, error) {
	return s.change(ctx, action.Edit, r, r.Plan)
}

// Dismiss keeps a nudge away until its facts change.
func (s *Service) Dismiss(ctx context.Context, r nudge.DismissRequest) (Result, error) {
	return s.change(ctx, action.Dismiss, r, r.Plan)
}
