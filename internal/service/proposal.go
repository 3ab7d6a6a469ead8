package service

import (
	"nexus/internal/change"
	"nexus/internal/team"
)

// propose plans and checks a change as usual, zones apart, and has p ask for it.
func propose(p *change.Plan, request *team.Request, build func(*change.Plan) error) (*team.Proposal, error) {
	wanted := p.Trial()
	wanted.Action, wanted.Message, wanted.Proposing = p.Action, p.Message, true
	if err := build(wanted); err != nil {
		return nil, err
	}
	if err := writer.Check(wanted); err != nil {
		return nil, err
	}
	id, err := team.Propose(p, wanted, request)
	if err != nil {
		return nil, err
	}
	return proposalIn(p, id), nil
}

func proposalIn(p *change.Plan, id string) *team.Proposal {
	for _, proposal := range team.Proposals(p.After.Snapshot) {
		if proposal.ID == id {
			return &proposal
		}
	}
	return nil
}

// Proposals is a list of proposals.
type Proposals struct {
	Proposals []team.Proposal `json:"proposals"`
}

// Proposals lists the proposals that wait, or all.
func (s *Service) Proposals(all bool) (Proposals, error) {
	snap, err := s.Snapshot()
	switch {
	case err != nil:
		return Proposals{}, err
	case all:
		return Proposals{team.Proposals(snap)}, nil
	}
	return Proposals{team.Waiting(snap)}, nil
}

// Shown is one proposal with its diff.
type Shown struct {
	Proposal team.Proposal `json:"proposal"`
}

// Proposal returns one proposal with its diff.
func (s *Service) Proposal(id string) (Shown, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return Shown{}, err
	}
	proposal, err := team.ShowProposal(snap, id)
	return Shown{proposal}, err
}

// Approve makes a proposed change, if it still passes every check.
func (s *Service) Approve(id string, o Options) (Result, error) {
	return s.settle("approve", id, o, team.Approve)
}

// Reject turns a proposal down.
func (s *Service) Reject(id string, o Options) (Result, error) {
	return s.settle("reject", id, o, team.Reject)
}

func (s *Service) settle(action, id string, o Options, verb func(*change.Plan, string, team.Replay) (string, error)) (Result, error) {
	var proposal *team.Proposal
	result, err := s.change(action, o, func(p *change.Plan) error {
		id, err := verb(p, id, replay)
		proposal = proposalIn(p, id)
		return err
	})
	result.Proposal = proposal
	return result, err
}

func replay(p *change.Plan, r team.Request) error {
	if r.Undo != "" {
		return planUndo(p, r.Undo)
	}
	ops, err := ParseOps(string(r.Operations))
	if err != nil {
		return err
	}
	if len(ops) == 1 {
		return ops[0].plan(p)
	}
	return planOps(p, ops)
}
