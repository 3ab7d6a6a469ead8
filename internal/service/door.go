package service

import (
	"maps"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
)

// Known checks that a door can be opened for an agent on the caller's project.
func (s *Service) Known(agent string) error {
	v, err := s.Open()
	if err != nil {
		return err
	}
	if _, known := v.Team.Find(agent); !known {
		return fault.New(fault.Denied, "there is no agent %q; the team is %s", agent, strings.Join(v.Team.Names(), ", ")).
			WithHint("The owner adds one with nexus agent add.")
	}
	return (&Service{Agent: agent, Project: s.Project}).named()
}

// Configure edits a host's files in the vault, as one entry of Nexus's own.
func (s *Service) Configure(action, host string, edits map[string]func([]byte) ([]byte, error)) error {
	t, err := s.begin(false)
	if err != nil {
		return err
	}
	defer t.end()
	_, err = t.apply(policy.Nexus, action, host, func(p *change.Plan) error {
		for _, path := range slices.Sorted(maps.Keys(edits)) {
			file, err := p.Before.Locate(path)
			if err == nil {
				err = p.Update(file, change.Generated, edits[path])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return err
}
