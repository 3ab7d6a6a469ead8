package change

import (
	"bytes"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/text/filename"
)

// Effect says what the step does, as zones see it. They judge the diff, whatever the verb.
func (s *Step) Effect() policy.Action {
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

// May returns nil if agent's zones allow an effect on a file in this plan's project.
func (p *Plan) May(agent, file string, effect policy.Action) error {
	who, err := p.Before.Team.Active(agent)
	if err != nil {
		return err
	}
	return who.Allows(&p.Before.Schema.Layout, p.Project, file, effect)
}

// Permits returns nil if agent could make the whole change itself.
func (p *Plan) Permits(agent string) error {
	for _, s := range p.Steps() {
		if !s.Role.needsZone() {
			continue
		}
		if err := p.May(agent, s.Path, s.Effect()); err != nil {
			return err
		}
	}
	for _, c := range p.carriedFiles() {
		if c.rides && !p.steersMore(c) {
			continue
		}
		if err := p.mayMove(agent, c.from, c.to); err != nil {
			return err
		}
	}
	for _, folder := range p.Folders() {
		if p.isJudgedByItsFiles(folder.From) {
			continue
		}
		if err := p.mayMove(agent, folder.From+anyFile, folder.To+anyFile); err != nil {
			return err
		}
	}
	return nil
}

// steersMore reports whether a dot file or dot folder would join a folder that
// is there already, and so hold for that one's files.
func (p *Plan) steersMore(c *carried) bool {
	folder, _, isHidden := strings.Cut(c.to, "/.")
	name := path.Base(c.to)
	isHarmless := name == ".gitkeep" || name == ".DS_Store"
	if !isHidden || isHarmless || p.Undoes {
		return false
	}
	changesOnlyCase := filename.Same(c.from, c.to)
	return p.Before.IsFolder(folder) && !changesOnlyCase
}

// anyFile stands in for a folder's files where it has none that zones could judge.
const anyFile = "/any"

func (p *Plan) isJudgedByItsFiles(folder string) bool {
	return slices.ContainsFunc(p.moves(), func(m move) bool { return !m.rides && filename.Under(m.from, folder) })
}

func (p *Plan) mayMove(agent, from, to string) error {
	if err := p.May(agent, from, policy.Delete); err != nil {
		return err
	}
	return p.May(agent, to, policy.Create)
}

// CheckZone refuses what the zones are sure to refuse. It comes before other checks,
// whose advice an agent could not follow there anyway.
func (p *Plan) CheckZone(file string, effect policy.Action) error {
	if p.Proposing {
		return p.May(policy.Owner, file, effect)
	}
	return p.May(p.Agent, file, effect)
}

// checkZones lets through what was approved, whose approver has been judged, and what is only proposed.
func (p *Plan) checkZones() error {
	if p.ApprovedBy != "" || p.Proposing {
		return nil
	}
	return p.Permits(p.Agent)
}

// CheckRemovable refuses to move or remove a symlink, or a file outside the zones.
func (p *Plan) CheckRemovable(file string) error {
	resolved, err := p.FollowSymlink(file)
	if err != nil {
		return err
	}
	if resolved != file {
		return fault.New(fault.Invalid, "%s is a symlink, which Nexus does not move or remove", file)
	}
	return p.CheckZone(file, policy.Delete)
}
