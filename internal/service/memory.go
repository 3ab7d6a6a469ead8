package service

import (
	"context"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/memory/handoff"
	"nexus/internal/memory/lesson"
	"nexus/internal/memory/record"
	"nexus/internal/reading/check"
	"nexus/internal/storage/action"
	"nexus/vault"
)

// HandedOff is the answer to a hand-off.
type HandedOff struct {
	Result
	handoff.Left
}

// Handoff records what the next conversation on a project must know.
func (s *Service) Handoff(ctx context.Context, r handoff.Request) (answer HandedOff, err error) {
	r.Model = s.Model
	answer.Result, err = s.As(s.On(r.Project)).change(ctx, action.Handoff, r, into(&answer.Left, r.Plan))
	return answer, err
}

// Remembered is the answer to a new record.
type Remembered struct {
	Result
	record.Remembered
}

// Remember records one thing at the moment it is settled.
func (s *Service) Remember(ctx context.Context, r record.RememberRequest) (answer Remembered, err error) {
	r.Model = s.Model
	answer.Result, err = s.As(s.On(r.Project)).change(ctx, action.Remember, r, into(&answer.Remembered, r.Plan))
	return answer, err
}

// Forgotten is the answer to the end of a record.
type Forgotten struct {
	Result
	Record *record.Record `json:"record"`
}

// Forget ends a record that no longer holds, or is done.
func (s *Service) Forget(ctx context.Context, r record.ForgetRequest) (answer Forgotten, err error) {
	answer.Result, err = s.change(ctx, action.Forget, r, into(&answer.Record, r.Plan))
	return answer, err
}

// Recall returns the standing records that answer a question.
func (s *Service) Recall(ctx context.Context, r record.RecallRequest) (record.Recalled, error) {
	r.Model = s.Model
	return opening(ctx, s, func(v *vault.Vault) (record.Recalled, error) {
		return r.Recall(v, s.On(r.Project).Project, s.Now())
	})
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

// Pin keeps a record in every context.
func (s *Service) Pin(ctx context.Context, r record.PinRequest) (Result, error) {
	return s.change(ctx, action.Remember, r, r.Plan)
}

// Records returns them all, whether or not they stand.
func (s *Service) Records(ctx context.Context) (*record.Book, error) {
	return reading(ctx, s, func(snap *vault.Snapshot) (*record.Book, error) { return record.Read(snap, s.Now()) })
}
