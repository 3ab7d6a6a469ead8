package change

import (
	"bytes"
	"path"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/internal/note"
)

// Action says what the step does, as zones see it. They judge the diff, whatever the verb.
func (s *Step) Action() policy.Action {
	switch {
	case s.Old == nil:
		return policy.Create
	case s.New == nil || s.To != "":
		return policy.Delete
	case bytes.HasPrefix(s.New, s.Old):
		return policy.Append
	}
	return policy.Change
}

// May returns nil if agent's zones allow an action on a file in this plan's project.
func (p *Plan) May(agent, file string, action policy.Action) error {
	who, err := p.Before.Team.Active(agent)
	if err != nil {
		return err
	}
	return who.Allows(&p.Before.Schema.Layout, p.Project, file, action)
}

// Permits returns nil if agent could make the whole change itself.
func (p *Plan) Permits(agent string) error {
	for _, s := range p.Steps() {
		if s.Role >= Exact {
			if err := p.May(agent, s.Path, s.Action()); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkFiles holds each new file to the rules for names, and each file to its size limit.
func (p *Plan) checkFiles() error {
	for _, s := range p.Steps() {
		switch {
		case len(s.New) > note.MaxSourceBytes:
			return fault.New(fault.Invalid, "%s is over the limit of 90 MiB", s.Path)
		case len(s.New) > note.MaxBytes && len(s.New) > len(p.Origin(s).Old) && filename.IsNote(s.Path):
			return fault.New(fault.Invalid, "%s would be over the limit of 16 MiB for a note", s.Path).WithHint("Split it.")
		case s.Old != nil || s.New == nil:
			continue
		}
		// A folder that is there already is not this change's fault.
		known := path.Dir(s.Path)
		for known != "." && len(p.Before.Under(known)) == 0 {
			known = path.Dir(known)
		}
		added := s.Path
		if known != "." {
			added = s.Path[len(known)+1:]
		}
		if why := filename.Unfit(added); why != "" && p.Action != "undo" {
			return fault.New(fault.Invalid, "cannot create %s: %s", s.Path, why).WithHint("This name would do: %s", path.Join(known, filename.Mend(added)))
		}
		for folder := path.Dir(s.Path); folder != "."; folder = path.Dir(folder) {
			if other := p.Occupant(folder); other != "" {
				return fault.New(fault.Invalid, "cannot create %s: %s is a file", s.Path, other)
			}
		}
	}
	return nil
}
