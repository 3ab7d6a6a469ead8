package proposal

import (
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// SettleRequest names the proposal to approve or to reject. Its message is the reason.
type SettleRequest struct {
	ID string `json:"id"`
	change.Options
}

func (r SettleRequest) pending(p *change.Plan) (Proposal, error) {
	pr, err := find(p.Before, r.ID)
	switch {
	case err != nil:
		return Proposal{}, err
	case pr.Status == Pending:
		pr.Agent = nameNow(p.Before, pr.Agent)
		return pr, nil
	case pr.Status == Approved:
		return Proposal{}, fault.New(fault.Conflict, "proposal %s is approved already", pr.ID)
	case pr.Status == Rejected:
		return Proposal{}, fault.New(fault.Conflict, "proposal %s is rejected already", pr.ID)
	}
	return Proposal{}, fault.New(fault.Conflict, "proposal %s is %s already", pr.ID, pr.Status) // set by hand
}

// Approve plans a proposal's change, under the proposer's name and the approver's.
func (r SettleRequest) Approve(p *change.Plan) (*Proposal, error) {
	pr, err := r.pending(p)
	if err != nil {
		return nil, err
	}
	if err := pr.checkApprover(p); err != nil {
		return nil, err
	}
	if err := pr.plan(p); err != nil {
		return nil, err
	}
	if err := p.Permits(p.Agent); err != nil {
		return nil, fault.Within(err, "only someone who could make the change approves it")
	}
	if err := pr.settle(p, Approved); err != nil {
		return nil, err
	}
	// From here on the entry is the proposer's.
	p.ApprovedBy = p.Agent
	p.Agent = pr.Agent
	p.Project = pr.Project
	p.For = ""
	p.Message = strings.TrimSpace(pr.Message + "\n" + p.Message)
	return leftBy(p, pr.ID), nil
}

func (pr Proposal) checkApprover(p *change.Plan) error {
	if p.Agent == policy.Owner {
		return nil
	}
	if pr.isBy(p.Agent) {
		return fault.New(fault.Denied, "%s cannot approve its own proposal", policy.Base(p.Agent)).
			WithHint("The owner can, or another agent that could make the change.")
	}
	if _, err := p.Before.Team.Active(pr.Agent); err != nil {
		return fault.Within(err, "only the owner can approve this")
	}
	return nil
}

func (pr Proposal) isBy(agent string) bool { return policy.Base(agent) == policy.Base(pr.Agent) }

// Reject plans the end of a proposal. The proposer may withdraw it, and whoever could approve it may reject it.
func (r SettleRequest) Reject(p *change.Plan) (*Proposal, error) {
	pr, err := r.pending(p)
	if err != nil {
		return nil, err
	}
	if !pr.mayBeRejectedIn(p) {
		return nil, fault.New(fault.Denied,
			"only the owner, %s, or an agent that could make the change rejects proposal %s", pr.Agent, pr.ID)
	}
	if err := pr.settle(p, Rejected); err != nil {
		return nil, err
	}
	p.For = pr.Agent
	p.Message = strings.TrimSuffix(pr.Message+": "+p.Message, ": ")
	return leftBy(p, pr.ID), nil
}

func (pr Proposal) mayBeRejectedIn(p *change.Plan) bool {
	if p.Agent == policy.Owner || pr.isBy(p.Agent) {
		return true
	}
	trial := p.Trial()
	return pr.plan(trial) == nil && trial.Permits(p.Agent) == nil
}

// settle keeps the diff for the record, and drops the steps.
func (pr Proposal) settle(p *change.Plan, status Status) error {
	return p.Update(pr.Path, change.Granted, func(data []byte) ([]byte, error) {
		return note.SetAll(note.Restyle(data, split(data).head),
			note.TextField("status", string(status)),
			note.TextField("decided_by", p.Agent),
			note.TextField("reason", note.Flatten(note.OneLine(p.Message))),
			note.PlainField("updated", p.Now.Format(time.RFC3339)),
		)
	})
}
