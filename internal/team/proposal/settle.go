package proposal

import (
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// SettleRequest names the proposal to approve or to reject. Its message is the reason.
type SettleRequest struct {
	ID string `json:"id"`
	change.Options
}

func (r SettleRequest) pending(p *change.Plan) (Proposal, error) {
	found, err := find(p.Before, r.ID)
	if err == nil && found.Status != Pending {
		err = fault.New(fault.Conflict, "proposal %s is %s already", found.ID, message.Stored(found.Status))
	}
	return found, err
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
	err = pr.settle(p, Approved)
	p.ApprovedBy = p.Agent
	p.Agent, p.Project = pr.Agent, pr.Project
	p.For = ""
	p.Message = strings.TrimSpace(pr.Message + "\n" + p.Message)
	return leftBy(p, pr.ID), err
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
	if p.Agent != policy.Owner && !pr.isBy(p.Agent) && !pr.couldBeMadeIn(p.Trial()) {
		const format = "only the owner, %s, or an agent that could make the change rejects proposal %s"
		return nil, fault.New(fault.Denied, format, pr.Agent, pr.ID)
	}
	err = pr.settle(p, Rejected)
	p.For = pr.Agent
	p.Message = strings.TrimSuffix(pr.Message+": "+p.Message, ": ")
	return leftBy(p, pr.ID), err
}

func (pr Proposal) couldBeMadeIn(trial *change.Plan) bool {
	return pr.plan(trial) == nil && trial.Permits(trial.Agent) == nil
}

// settle keeps the diff for the record, and drops the steps.
func (pr Proposal) settle(p *change.Plan, status Status) error {
	return p.Update(pr.Path, change.Granted, func(data []byte) ([]byte, error) {
		head, _, _ := split(data)
		return note.SetAll(note.Restyle(data, head),
			note.TextField("status", string(status)),
			note.TextField("decided_by", p.Agent),
			note.TextField("reason", note.Flatten(note.OneLine(p.Message))),
			note.PlainField("updated", p.Now.Format(time.RFC3339)),
		)
	})
}
