package service

import (
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/team"
	"nexus/lint"
)

// Handoff records what the next conversation on this project must know.
func (s *Service) Handoff(h team.Handoff, o Options) (Result, error) {
	result, err := s.change("handoff", o, h.Record)
	return result, s.keep(err, o, "handoff.md", strings.Join(slices.Concat(h.Did, h.Decided, h.Rejected, h.Next), "\n"))
}

// Learned is the answer to a change of a lesson.
type Learned struct {
	Result
	Lesson team.Lesson `json:"lesson"`
	// Pages are the places that say one of its wrong phrases now.
	Pages []fault.Finding `json:"pages"`
}

// AddLesson records a lesson, or counts it once more.
func (s *Service) AddLesson(l team.Lesson, o Options) (Learned, error) {
	answer := Learned{Pages: []fault.Finding{}}
	var plan *change.Plan
	var err error
	answer.Result, err = s.change("lesson", o, func(p *change.Plan) (err error) {
		plan = p
		answer.Lesson, err = team.AddLesson(p, l)
		return err
	})
	if err == nil && len(answer.Lesson.Wrong) > 0 { // reading every page needs no lock
		answer.Pages = append(answer.Pages, slices.DeleteFunc(lint.Rule(plan.After.Snapshot, "lesson"),
			func(f fault.Finding) bool { return !slices.Contains(answer.Lesson.Wrong, f.Target) })...)
	}
	return answer, s.keep(err, o, "lesson.md", l.Text)
}

// RetireLesson ends a lesson that no longer holds.
func (s *Service) RetireLesson(id string, o Options) (answer Learned, err error) {
	answer.Pages = []fault.Finding{}
	answer.Result, err = s.change("lesson-retire", o, func(p *change.Plan) (err error) {
		answer.Lesson, err = team.RetireLesson(p, id)
		return err
	})
	return answer, err
}

// Lessons is a list of lessons.
type Lessons struct {
	Lessons []team.Lesson `json:"lessons"`
}

// Lessons lists the active lessons, or all. A name keeps those that concern that agent.
func (s *Service) Lessons(agent string, all bool) (Lessons, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return Lessons{}, err
	}
	return Lessons{slices.DeleteFunc(team.Lessons(snap), func(l team.Lesson) bool {
		return !all && !l.Active() || agent != "" && !l.Concerns(agent)
	})}, nil
}

// Objected is the answer to an objection.
type Objected struct {
	Result
	Objection team.Objection `json:"objection"`
}

// Object raises an objection to a decision.
func (s *Service) Object(page, text string, o Options) (answer Objected, err error) {
	answer.Result, err = s.change("object", o, func(p *change.Plan) (err error) {
		answer.Objection, err = team.Object(p, page, text)
		return err
	})
	return answer, s.keep(err, o, "objection.md", text)
}

// Resolve ends objections to a decision.
func (s *Service) Resolve(page, id string, o Options) (Result, error) {
	return s.change("resolve", o, func(p *change.Plan) error { return team.Resolve(p, page, id) })
}

// AcceptDecision marks a decision that nobody objects to as accepted.
func (s *Service) AcceptDecision(page string, o Options) (Result, error) {
	return s.change("decide", o, func(p *change.Plan) error { return team.AcceptDecision(p, page) })
}

// Agents is the team.
type Agents struct {
	Agents []policy.Policy `json:"agents"`
}

// Agents lists the team.
func (s *Service) Agents() (Agents, error) {
	v, err := s.Open()
	if err != nil {
		return Agents{}, err
	}
	return Agents{append([]policy.Policy{}, v.Team...)}, nil
}

// AddAgent gives the team a new member.
func (s *Service) AddAgent(agent policy.Policy, o Options) (Result, error) {
	return s.change("agent", o, func(p *change.Plan) error { return team.AddAgent(p, agent) })
}

// SetAgentStatus pauses, resumes or retires an agent.
func (s *Service) SetAgentStatus(name, status, successor string, o Options) (Result, error) {
	return s.change("agent", o, func(p *change.Plan) error { return team.SetStatus(p, name, status, successor) })
}
