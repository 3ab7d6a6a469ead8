package change

import (
	"reflect"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/model/custody"
	"nexus/internal/text/filename"
	"nexus/schema"
)

// takeUpRules has the guards and generators go by the schema and the team that the plan leaves.
// A new layout holds only from the next change on.
func (p *Plan) takeUpRules() (err error) {
	rules, team := p.Before.Schema, slices.Clone(p.Before.Team)
	isChanged := false
	for _, s := range p.Steps() {
		if !custody.Steers(s.Path) || p.Action.Adopts {
			continue
		}
		isChanged = true
		if s.Path != "SCHEMA.md" {
			team = withPolicy(team, filename.Stem(s.Path), s.New)
		} else if rules, err = schema.Parse(s.New); err != nil {
			return err
		}
	}
	if isChanged && reflect.DeepEqual(rules.Layout, p.Before.Schema.Layout) {
		p.After.SetRules(rules, team)
	}
	return nil
}

func withPolicy(team policy.Team, name string, text []byte) policy.Team {
	team = slices.DeleteFunc(team, func(agent policy.Policy) bool { return agent.Name == name })
	if text == nil {
		return team
	}
	return append(team, policy.Parse(name, text))
}
