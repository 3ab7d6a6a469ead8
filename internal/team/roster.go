package team

import (
	"cmp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

func policyPath(name string) string { return ".agents/" + name + ".md" }

// AddAgent plans a new agent's policy.
func AddAgent(p *change.Plan, agent policy.Policy) error {
	if !policy.ValidName(agent.Name) || policy.Base(agent.Name) != agent.Name {
		return fault.New(fault.Invalid, "%q cannot be an agent's name", agent.Name).
			WithHint("Use lower-case letters, digits and dashes. owner, nexus and external are reserved.")
	}
	if _, taken := p.Before.Team.Find(agent.Name); taken {
		return fault.New(fault.Conflict, "the agent %s exists", agent.Name).WithHint("Its zones are in %s.", policyPath(agent.Name))
	}
	p.Message = cmp.Or(p.Message, lang.Lang(p.Before.Schema.Language).Say("Add %s", "Новый агент: %s", agent.Name))
	return p.Put(policyPath(agent.Name), PolicyFile(agent), change.Exact)
}

// SetStatus plans an agent's pause, return or retirement.
func SetStatus(p *change.Plan, name, status, successor string) error {
	agent, known := p.Before.Team.Find(strings.ToLower(name))
	switch {
	case !known:
		return fault.New(fault.NotFound, "there is no agent %q; the team is %s", name, strings.Join(p.Before.Team.Names(), ", "))
	case agent.Name == policy.Owner:
		return fault.New(fault.Invalid, "the owner is always active")
	case agent.Status == policy.Retired && status == policy.Paused:
		return fault.New(fault.Conflict, "%s is retired", agent.Name).WithHint("nexus agent resume brings it back.")
	}
	successor, err := Addressee(p.Before.Team, successor)
	if err != nil {
		return err
	} else if policy.Base(successor) == agent.Name {
		return fault.New(fault.Invalid, "%s cannot succeed itself", agent.Name)
	}
	if err := p.May(p.Agent, policyPath(agent.Name), policy.Change); err != nil {
		return err
	}
	p.Message = cmp.Or(p.Message, agent.Name+": "+lang.Lang(p.Before.Schema.Language).Say(status,
		map[string]string{policy.Active: "снова работает", policy.Paused: "на паузе", policy.Retired: "больше не работает"}[status]))
	return p.Update(policyPath(agent.Name), change.Exact, func(data []byte) ([]byte, error) {
		return note.SetAll(data, note.TextField("status", status), note.TextField("successor", successor))
	})
}
