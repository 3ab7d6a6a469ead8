package connect

import (
	"cmp"
	"context"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/action"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/adopt"
)

// Admit refuses a caller that the team has no place for.
type Admit func(change.Caller) error

// joins reports whether the connection's agent is the host's own, and must first be added to the team.
func (j *job) joins() bool {
	_, isKnown := j.team.Find(j.Agent)
	return j.host.JoinsTeam && j.Agent == j.host.Name && !isKnown
}

// join adds it with the zones of any coding agent. Whoever gives no name is taken for the owner.
func (j *job) join(ctx context.Context) error {
	name := j.host.Name
	by := change.Caller{Agent: cmp.Or(j.asked.By, policy.Owner)}
	options := change.Options{DryRun: j.asked.DryRun}
	_, err := j.writer.Make(ctx, by, action.ChangeAgent, options, func(p *change.Plan) error {
		l := lang.Lang(p.Before.Schema.Language)
		agent := adopt.CodingAgent(name, l, &p.Before.Schema.Layout)
		file := policyfile.Path(name)
		j.Granted = append(j.Granted, "a place in the team, in "+file+": it "+agent.Describe(j.Project))
		j.team = append(slices.Clone(p.Before.Team), agent)
		p.Message = l.Say("Add %s", "Новый агент: %s", name)
		return p.Put(file, policyfile.Text(agent), change.Exact)
	})
	if fault.Is(err, fault.Denied) {
		return fault.New(fault.Denied, "only the owner can add %s to the team", name).
			WithHint("Have them connect it, or name an agent with %s.", message.Flag("agent"))
	}
	return err
}
