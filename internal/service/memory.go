package service

import (
	"context"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/lesson"
	"nexus/internal/reading/check"
	"nexus/internal/storage/action"
	"nexus/vault"
)

// Handoff records what the next conversation on a project must know.
func (s *Service) Handoff(ctx context.Context, r handoff.Request) (Result, error) {
	return s.As(s.On(r.Project)).change(ctx, action.Handoff, r, r.Plan)
}

// LessonResult is the answer to a change of a lesson.
type LessonResult struct {
	Result
	Lesson lesson.Lesson `json:"lesson"`
	// Pages are the places that say one of its wrong phrases now.
	Pages []fault.Finding `json:"pages"`
}

// AddLesson records a lesson, or counts it once more.
func (s *Service) AddLesson(ctx context.Context, r lesson.AddRequest) (answer LessonResult, err error) {
	var after *vault.Draft
	answer.Result, err = s.change(ctx, action.AddLesson, r, func(p *change.Plan) error {
		after = p.After
		return into(&answer.Lesson, r.Plan)(p)
	})
	if err == nil { // reading every page needs no lock
		answer.Pages = check.Contradictions(after.Snapshot, answer.Lesson)
	}
	return answer, err
}

// RetireLesson ends a lesson that no longer holds.
func (s *Service) RetireLesson(ctx context.Context, r lesson.RetireRequest) (answer LessonResult, err error) {
	answer.Pages = []fault.Finding{}
	answer.Result, err = s.change(ctx, action.RetireLesson, r, into(&answer.Lesson, r.Plan))
	return answer, err
}

// Lessons lists lessons.
func (s *Service) Lessons(ctx context.Context, r lesson.ListRequest) (lesson.List, error) {
	return reading(ctx, s, r.List)
}
