package service

import (
	"context"

	"nexus/internal/change"
	"nexus/internal/storage/action"
	"nexus/internal/team/decision"
	"nexus/internal/team/proposal"
	"nexus/internal/team/roster"
	"nexus/internal/team/say"
	"nexus/internal/team/task"
	"nexus/internal/team/token"
	"nexus/vault"
)

// Say logs an entry with no file, for everyone or for one agent.
func (s *Service) Say(ctx context.Context, r say.Request) (Result, error) {
	return s.change(ctx, action.Say, r, r.Plan)
}

// TaskResult is the answer to a change of a task, with that task as it then stands.
type TaskResult struct {
	Result
	Task task.Task `json:"task"`
}

type taskRequest interface {
	change.Request
	Plan(*change.Plan) (task.Task, error)
}

func (s *Service) changeTask(ctx context.Context, a action.Action, r taskRequest) (answer TaskResult, err error) {
	answer.Result, err = s.change(ctx, a, r, into(&answer.Task, r.Plan))
	return answer, err
}

// AddTask records work for someone.
func (s *Service) AddTask(ctx context.Context, r task.AddRequest) (TaskResult, error) {
	return s.As(s.On(r.Project)).changeTask(ctx, action.AddTask, r)
}

// EditTask changes who a task is for, when, or after what.
func (s *Service) EditTask(ctx context.Context, r task.EditRequest) (TaskResult, error) {
	return s.changeTask(ctx, action.EditTask, r)
}

// ClaimTask takes a lease on a task.
func (s *Service) ClaimTask(ctx context.Context, r task.ClaimRequest) (TaskResult, error) {
	return s.changeTask(ctx, action.Claim, r)
}

// Heartbeat renews a lease, and logs nothing.
func (s *Service) Heartbeat(ctx context.Context, r task.HeartbeatRequest) (TaskResult, error) {
	return s.changeTask(ctx, action.Heartbeat, r)
}

// FinishTask records a task's result.
func (s *Service) FinishTask(ctx context.Context, r task.FinishRequest) (TaskResult, error) {
	return s.changeTask(ctx, action.FinishTask, r)
}

// CancelTask ends a task that is no longer wanted.
func (s *Service) CancelTask(ctx context.Context, r task.CancelRequest) (TaskResult, error) {
	return s.changeTask(ctx, action.CancelTask, r)
}

// Tasks lists tasks.
func (s *Service) Tasks(ctx context.Context, r task.ListRequest) (task.List, error) {
	return readingNow(ctx, s, r.List)
}

// Proposals lists proposals.
func (s *Service) Proposals(ctx context.Context, r proposal.ListRequest) (proposal.List, error) {
	return reading(ctx, s, r.List)
}

// ShowProposal returns one proposal with its diff.
func (s *Service) ShowProposal(ctx context.Context, r proposal.ShowRequest) (proposal.Detail, error) {
	return reading(ctx, s, r.Show)
}

// Approve makes a proposed change, if it still passes every check.
func (s *Service) Approve(ctx context.Context, r proposal.SettleRequest) (Result, error) {
	var settled *proposal.Proposal
	result, err := s.change(ctx, action.Approve, r, into(&settled, r.Approve))
	return Result{result.Result, settled}, err
}

// Reject turns a proposal down.
func (s *Service) Reject(ctx context.Context, r proposal.SettleRequest) (Result, error) {
	var settled *proposal.Proposal
	result, err := s.change(ctx, action.Reject, r, into(&settled, r.Reject))
	return Result{result.Result, settled}, err
}

// ObjectionResult is the answer to an objection.
type ObjectionResult struct {
	Result
	Objection decision.Objection `json:"objection"`
}

// Object raises an objection to a decision.
func (s *Service) Object(ctx context.Context, r decision.ObjectRequest) (answer ObjectionResult, err error) {
	answer.Result, err = s.change(ctx, action.Object, r, into(&answer.Objection, r.Plan))
	return answer, err
}

// Resolve ends objections to a decision.
func (s *Service) Resolve(ctx context.Context, r decision.ResolveRequest) (Result, error) {
	return s.change(ctx, action.Resolve, r, r.Plan)
}

// AcceptDecision marks a decision that nobody objects to as accepted.
func (s *Service) AcceptDecision(ctx context.Context, r decision.AcceptRequest) (Result, error) {
	return s.change(ctx, action.Decide, r, r.Plan)
}

// ReplaceDecision has one decision page end another.
func (s *Service) ReplaceDecision(ctx context.Context, r decision.ReplaceRequest) (Result, error) {
	return s.change(ctx, action.Replace, r, r.Plan)
}

// Agents lists the team.
func (s *Service) Agents(ctx context.Context, _ roster.ListRequest) (roster.List, error) {
	return opening(ctx, s, func(v *vault.Vault) (roster.List, error) { return roster.List{Agents: v.Team}, nil })
}

// AddAgent gives the team a new member.
func (s *Service) AddAgent(ctx context.Context, r roster.AddRequest) (Result, error) {
	return s.change(ctx, action.ChangeAgent, r, r.Plan)
}

// SetAgentStatus pauses, resumes or retires an agent.
func (s *Service) SetAgentStatus(ctx context.Context, r roster.StatusRequest) (Result, error) {
	return s.change(ctx, action.ChangeAgent, r, task.WithHandOver(r))
}

// Admit checks that a door can be opened for the caller.
func (s *Service) Admit(ctx context.Context) error {
	v, err := s.Open(ctx)
	if err != nil {
		return err
	}
	return roster.Admit(v.Team, s.Caller)
}

// AddToken makes a token that stands for an agent.
func (s *Service) AddToken(ctx context.Context, r token.AddRequest) (token.Issued, error) {
	return opening(ctx, s, func(v *vault.Vault) (token.Issued, error) { return r.Add(v, s.Caller, s.Now()) })
}

// Tokens lists the tokens.
func (s *Service) Tokens(_ context.Context, r token.ListRequest) (token.List, error) {
	return r.List(s.Root)
}

// RevokeToken ends tokens.
func (s *Service) RevokeToken(_ context.Context, r token.RevokeRequest) (token.List, error) {
	return r.Revoke(s.Root, s.Caller)
}
