// Package roster keeps the team: it adds agents, pauses and retires them, and checks who may be addressed.
package roster

import (
	"cmp"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// ListRequest asks for the team.
type ListRequest struct{}

// List is the team.
type List struct {
	Agents []policy.Policy `json:"agents"`
}

// AddRequest asks for a new agent.
type AddRequest struct {
	Name  string   `json:"name"`
	Role  string   `json:"role,omitempty"`
	Write []string `json:"write,omitempty"`
	Add   []string `json:"add,omitempty"`
	Deny  []string `json:"deny,omitempty"`
	change.ZonedOptions
}

// Plan plans its policy.
func (r AddRequest) Plan(p *change.Plan) error {
	if !policy.ValidName(r.Name) {
		return fault.New(fault.Invalid, "%q cannot be an agent's name", r.Name).
			WithHint("Use lower-case letters, digits and dashes. owner, nexus and external are reserved.")
	}
	file := policyfile.Path(r.Name)
	if _, taken := p.Before.Team.Find(r.Name); taken {
		return fault.New(fault.Conflict, "the agent %s exists", r.Name).WithHint("Its zones are in %s.", file)
	}
	l := lang.Lang(p.Before.Schema.Language)
	p.Message = cmp.Or(p.Message, l.Say("Add %s", "Новый агент: %s", r.Name))
	agent := policy.Policy{Name: r.Name, Role: r.Role, Write: r.Write, Add: r.Add, Deny: r.Deny}
	return p.Put(file, policyfile.Text(agent), change.Exact)
}

// StatusRequest asks for an agent's pause, return or retirement.
type StatusRequest struct {
	Name      string `json:"name"`
	Status    string `json:"status"`
	Successor string `json:"successor,omitempty"`
	change.Options
}

var russianStatus = map[string]string{
	policy.Active:  "снова работает",
	policy.Paused:  "на паузе",
	policy.Retired: "больше не работает",
}

// Plan plans the change to its policy.
func (r StatusRequest) Plan(p *change.Plan) error {
	agent, known := p.Before.Team.Find(strings.ToLower(r.Name))
	switch {
	case !known:
		return noAgent(fault.NotFound, p.Before.Team, r.Name)
	case agent.Name == policy.Owner:
		return fault.New(fault.Invalid, "the owner is always active")
	case agent.Status == policy.Retired && r.Status == policy.Paused:
		return fault.New(fault.Conflict, "%s is retired", agent.Name).
			WithHint("%s brings it back.", message.Verb("agent resume"))
	}
	successor, err := Addressee(p.Before.Team, r.Successor)
	if err != nil {
		return err
	}
	if policy.Base(successor) == agent.Name {
		return fault.New(fault.Invalid, "%s cannot succeed itself", agent.Name)
	}
	file := policyfile.Path(agent.Name)
	if err := p.May(p.Agent, file, policy.Change); err != nil {
		return err
	}
	status := lang.Lang(p.Before.Schema.Language).Say(r.Status, russianStatus[r.Status])
	p.Message = cmp.Or(p.Message, agent.Name+": "+status)
	return p.UpdateInPassing(file, func(data []byte) ([]byte, error) {
		return note.SetAll(data, note.TextField("status", r.Status), note.TextField("successor", successor))
	})
}

// Addressee checks the name of an agent that something is meant for. It may be empty.
func Addressee(team policy.Team, name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" {
		return "", nil
	}
	agent, known := team.Find(name)
	switch {
	case !known:
		return "", noAgent(fault.NotFound, team, name)
	case agent.Status == policy.Retired:
		return "", fault.New(fault.Invalid, "%s is retired", name).
			WithHint("Address %s instead.", cmp.Or(agent.Successor, policy.Owner))
	}
	return name, nil
}

// Admit checks that a door can be opened for a caller: by a connection, a token or a server.
// A paused one may still read.
func Admit(team policy.Team, caller change.Caller) error {
	if _, known := team.Find(caller.Agent); !known {
		return noAgent(fault.Denied, team, caller.Agent).
			WithHint("The owner adds one with %s.", message.Verb("agent add"))
	}
	return caller.Check()
}

func noAgent(code fault.Code, team policy.Team, name string) *fault.Error {
	return fault.New(code, "there is no agent %q; the team is %s", name, strings.Join(team.Names(), ", "))
}
