package refactor

import (
	"path"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

// folderMove is one that the vault's rules may have to follow.
type folderMove struct {
	from, to string
	layout   *schema.Layout
}

// moved returns where a path, or a glob that starts with one, is afterwards.
func (m folderMove) moved(folder string) string {
	if !filename.Within(folder, m.from) {
		return folder
	}
	return m.to + folder[len(m.from):]
}

// followed returns what a folder under a key of the layout becomes.
// Notes that were moved into a place of another kind are meant to be of that kind.
func (m folderMove) followed(key, folder string) string {
	moved := m.moved(folder)
	place := m.layout.Place(moved + "/x.md")
	if place == schema.Other || place == schema.Wiki && key != "wiki" {
		return moved
	}
	return folder
}

// ownersFolders returns those of the layout that follow a move, by their keys.
func (m folderMove) ownersFolders() map[string][]string {
	l := m.layout
	isNexusOwn := func(folder string) bool { return folder == l.Ops+"/templates" }
	return map[string][]string{
		"wiki":      l.Wiki,
		"templates": slices.DeleteFunc(slices.Clone(l.Templates), isNexusOwn),
		"projects":  {l.Projects},
		"daily":     {l.Daily},
	}
}

func (m folderMove) changes(key string) bool {
	return slices.ContainsFunc(m.ownersFolders()[key],
		func(folder string) bool { return m.followed(key, folder) != folder })
}

// followInRules keeps the pages, templates, projects and daily notes what they were, and the zones over them.
// Nexus's own folders stay where they are, since git's attributes and other clones go by them.
func followInRules(p *change.Plan, from, to string) error {
	rules, err := p.PlannedSchema()
	if err != nil {
		return err
	}
	l, file := &rules.Layout, rules.File
	m := folderMove{from: from, to: to, layout: l}
	own := slices.Concat(l.Raw, []string{l.Ops, l.Mocs, l.Briefings, l.Plans, l.Journal, l.Index})
	left := slices.DeleteFunc(own, func(name string) bool { return m.moved(name) == name })
	isFollowed := slices.ContainsFunc([]string{"wiki", "templates", "projects", "daily"}, m.changes)
	if isFollowed && p.CheckZone(file, policy.Change) != nil {
		left, isFollowed = append(left, m.from), false
	}
	if len(left) > 0 {
		p.Warn("layout", file, "its layout still has %s; the owner can change that here", message.List(left, 5))
	}
	if !isFollowed {
		return nil
	}
	p.Tell("The layout in %s and the agents' zones now have %s.", file, m.to)
	inBlock := func(data []byte) ([]byte, error) { return note.EditBlock(data, "yaml nexus", m.inLayout) }
	if err := p.Update(file, change.Exact, inBlock); err != nil {
		return err
	}
	for _, agent := range p.Before.Team {
		if err := p.Update(policyfile.Path(agent.Name), change.Exact, m.inZones); err != nil {
			return err
		}
	}
	return nil
}

// inLayout also writes out a key whose default no longer fits.
func (m folderMove) inLayout(block note.Block) (_ note.Block, err error) {
	for key := range m.ownersFolders() {
		block = block.MapValues("layout", key, func(folder string) string {
			if clean := path.Clean(folder); m.followed(key, clean) != clean {
				return m.followed(key, clean)
			}
			return folder
		})
	}
	wiki := m.followed("wiki", m.layout.Wiki[0])
	if m.changes("wiki") && !block.Has("layout", "wiki") {
		block, err = block.With("layout", "wiki", wiki)
	}
	projects := m.followed("projects", m.layout.Projects)
	if err == nil && projects != path.Join(wiki, "projects") && !block.Has("layout", "projects") {
		block, err = block.With("layout", "projects", projects)
	}
	return block, err
}

func (m folderMove) inZones(data []byte) (_ []byte, err error) {
	for _, key := range []string{"write", "add", "deny"} {
		if data, err = note.MapItems(data, key, m.moved); err != nil {
			return nil, err
		}
	}
	return data, nil
}
