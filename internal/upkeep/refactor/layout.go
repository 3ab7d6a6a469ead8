package refactor

import (
	"maps"
	"path"
	"slices"
	"strings"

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

// moved returns where a path is afterwards.
func (m folderMove) moved(folder string) string {
	if !filename.Within(folder, m.from) {
		return folder
	}
	return m.to + folder[len(m.from):]
}

// followed returns what a folder under a key of the layout becomes.
// Notes that were moved into a place of another kind are meant to be of that kind.
func (m folderMove) followed(key, folder string) string {
	if m.suits(key, folder) {
		return m.moved(folder)
	}
	return folder
}

func (m folderMove) suits(key, folder string) bool {
	place := m.placeAfter(folder)
	switch key {
	case "wiki":
		return place == schema.Other
	case "projects": // whose notes are pages only within the wiki
		takesItAlong := func(wiki string) bool {
			return filename.Within(folder, wiki) && m.followed("wiki", wiki) != wiki
		}
		return place == schema.Wiki || slices.ContainsFunc(m.layout.Wiki, takesItAlong)
	}
	return place == schema.Other || place == schema.Wiki
}

func (m folderMove) placeAfter(folder string) schema.Place {
	return m.layout.Place(m.moved(folder) + "/x.md")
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

// stranded returns the parts of the layout that move and that it cannot follow. Nexus's own are among them,
// since git's attributes and other clones go by those.
func (m folderMove) stranded() []string {
	l := m.layout
	parts := slices.Concat(l.Raw, []string{l.Ops, l.Mocs, l.Briefings, l.Plans, l.Journal, l.Index})
	for key, folders := range m.ownersFolders() {
		for _, folder := range folders {
			staysInWiki := key == "wiki" && m.placeAfter(folder) == schema.Wiki
			if !m.suits(key, folder) && !staysInWiki {
				parts = append(parts, folder)
			}
		}
	}
	slices.Sort(parts)
	return slices.DeleteFunc(parts, func(part string) bool { return m.moved(part) == part })
}

// followInRules keeps the pages, templates, projects and daily notes what they were, and the zones over any folder.
func followInRules(p *change.Plan, from, to string) error {
	rules, err := p.PlannedSchema()
	if err != nil {
		return err
	}
	m := folderMove{from: from, to: to, layout: &rules.Layout}
	stranded := m.stranded()
	switch {
	case !slices.ContainsFunc(slices.Collect(maps.Keys(m.ownersFolders())), m.changes):
	case !mayChange(p, rules.File):
		stranded = append(stranded, from)
	default:
		p.Tell("The layout in %s now has %s.", rules.File, to)
		inBlock := func(data []byte) ([]byte, error) { return note.EditBlock(data, "yaml nexus", m.inLayout) }
		if err := p.UpdateInPassing(rules.File, inBlock); err != nil {
			return err
		}
	}
	if len(stranded) > 0 { // and the zones stay with the layout
		p.Warn("layout", rules.File, "its layout still has %s; the owner can change that here",
			message.List(stranded, 5))
		return nil
	}
	return m.followInZones(p)
}

func (m folderMove) followInZones(p *change.Plan) error {
	var left []string
	for _, agent := range p.Before.Team {
		file := policyfile.Path(agent.Name)
		isMoved := func(glob string) bool { return m.asGlobs().moved(glob) != glob }
		if mayChange(p, file) && agent.Problem == "" {
			if err := p.UpdateInPassing(file, m.inZones); err != nil {
				return err
			}
		} else if slices.ContainsFunc(slices.Concat(agent.Write, agent.Add, agent.Deny), isMoved) {
			left = append(left, agent.Name)
		}
	}
	if len(left) > 0 {
		p.Warn("layout", "", "the zones of %s still have %s; the owner can change them", message.List(left, 5), m.from)
	}
	return nil
}

// mayChange is false of a symlink too, and of what a sparse checkout leaves out.
func mayChange(p *change.Plan, file string) bool {
	resolved, err := p.FollowSymlink(file)
	return err == nil && resolved == file && !p.WorkTree().Absent(file) && p.CheckZone(file, policy.Change) == nil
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

// asGlob has a folder's name match only itself. A policy reads a backslash as a slash.
var asGlob = strings.NewReplacer("[", "[[]", "{", "[{]", "}", "[}]")

func (m folderMove) asGlobs() folderMove {
	return folderMove{from: asGlob.Replace(m.from), to: asGlob.Replace(m.to)}
}

func (m folderMove) inZones(data []byte) (_ []byte, err error) {
	for _, key := range []string{"write", "add", "deny"} {
		if data, err = note.MapItems(data, key, m.asGlobs().moved); err != nil {
			return nil, err
		}
	}
	return data, nil
}
