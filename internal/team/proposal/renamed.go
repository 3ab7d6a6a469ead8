package proposal

import (
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// nameNow follows an agent that has been renamed since it proposed.
func nameNow(snap *vault.Snapshot, agent string) string {
	name := policy.Base(agent)
	if _, isOnTeam := snap.Team.Find(name); isOnTeam {
		return agent
	}
	history, _ := snap.Log() // without it the name stays
	for i := range history {
		for _, c := range history[i].Changes {
			if c.From == policyfile.Path(name) && c.Path == policyfile.Path(filename.Stem(c.Path)) {
				name = filename.Stem(c.Path)
			}
		}
	}
	return name + strings.TrimPrefix(agent, policy.Base(agent))
}

// restamped gives a proposed note the name that its agent has now.
func (pr Proposal) restamped(p *change.Plan, content []byte) ([]byte, error) {
	proposedAs := p.Before.File(pr.Path).Text("agent")
	if proposedAs == pr.Agent {
		return content, nil
	}
	return note.MapItems(content, p.Before.Schema.Key("agent"), func(name string) string {
		return strings.Replace(name, policy.Base(proposedAs), policy.Base(pr.Agent), 1)
	})
}
