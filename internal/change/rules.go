package change

import (
	"reflect"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/model/schemafile"
	"nexus/internal/text/filename"
	"nexus/schema"
)

// takeUpRules has the guards and generators go by the schema and the team that the plan leaves, and refuses a schema
// that cannot be read. Other places for Nexus's own files hold only from the next change on.
func (p *Plan) takeUpRules() (err error) {
	rules, team := p.Before.Schema, slices.Clone(p.Before.Team)
	isChanged := false
	for _, s := range p.Steps() {
		if !custody.Steers(s.Path) {
			continue
		}
		isChanged = true
		if !schemafile.Is(s.Path) {
			team = withPolicy(team, filename.Stem(s.Path), s.New)
		} else if rules, err = p.PlannedSchema(); err != nil {
			return err
		}
	}
	keepsOwnPlaces := reflect.DeepEqual(ownPlaces(rules.Layout), ownPlaces(p.Before.Schema.Layout))
	if isChanged && !p.Action.Adopts && keepsOwnPlaces {
		p.After.SetRules(rules, team)
	}
	return nil
}

func ownPlaces(l schema.Layout) schema.Layout {
	l.Wiki, l.Templates, l.Projects, l.Daily = nil, nil, "", ""
	return l
}

// PlannedSchema reads the rules as the plan leaves them so far.
func (p *Plan) PlannedSchema() (*schema.Schema, error) {
	file, text, err := schemafile.Find(p.Read)
	if err != nil {
		return nil, err
	}
	if text == nil {
		return nil, fault.New(fault.Invalid, "%s holds the vault's rules, and has to stay", p.Before.Schema.File)
	}
	return schema.ParseFile(file, text)
}

func withPolicy(team policy.Team, name string, text []byte) policy.Team {
	team = slices.DeleteFunc(team, func(agent policy.Policy) bool { return agent.Name == name })
	if text == nil {
		return team
	}
	return append(team, policy.Parse(name, text))
}
