package conversation

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/host"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/transcript"
	"nexus/internal/upkeep/connect"
	"nexus/vault"
)

// Places knows which agent a host is in a folder, and on which project.
type Places struct {
	root string
	// connections come with the deepest folder first.
	connections []host.Connection
	// projects has those that the vault or the user has named, by their folded names.
	projects map[string]string
	chosen   string
}

// NewPlaces takes the project that the user chose, if any.
func NewPlaces(snap *vault.Snapshot, chosen string) Places {
	p := Places{root: snap.Root, connections: connectionsOf(snap.Root), projects: map[string]string{}, chosen: chosen}
	for _, f := range snap.Under(snap.Schema.Layout.Projects) {
		project := snap.ProjectAt(f.Path)
		p.projects[filename.Fold(project)] = project
	}
	p.projects[filename.Fold(chosen)] = chosen
	return p
}

func connectionsOf(root string) []host.Connection {
	all, _ := connect.Connections.Read(root) // doctor tells of a list that is damaged
	slices.SortStableFunc(all, func(a, b host.Connection) int { return len(b.Dir) - len(a.Dir) })
	return all
}

// IsChosen reports whether the user asked for a project's conversations.
func (p Places) IsChosen(project string) bool {
	return p.chosen == "" || filename.Same(project, p.chosen)
}

// CallerOf returns who had a conversation that was read from a file, and took place in a folder.
func (p Places) CallerOf(origin transcript.Origin, file, folder string) change.Caller {
	caller := change.Caller{Agent: string(origin)}
	for _, c := range p.connections {
		isHere := c.Config == "" && folder != "" && host.IsWithin(c.Dir, folder)
		isOfProfile := c.Config != "" && isBeside(c.Config, file)
		if c.Host == string(origin) && (isHere || isOfProfile) {
			caller = change.Caller{Agent: c.Agent, Project: c.Project}
			break
		}
	}
	caller.Project = cmp.Or(caller.Project, p.projectIn(folder))
	return caller
}

// isBeside reports whether a database or a file of memory is of the profile that has some settings.
func isBeside(settings, file string) bool {
	folder := filepath.Dir(file)
	if transcript.IsMemory(file) {
		folder = filepath.Dir(folder)
	}
	return host.AreOneFile(settings, filepath.Join(folder, filepath.Base(settings)))
}

// projectIn goes by any host's connection, then by a folder that is named as a project is, then by its own name.
func (p Places) projectIn(folder string) string {
	home, _ := os.UserHomeDir() // with none, no folder is it
	if folder == "" || folder == home || host.IsWithin(p.root, folder) {
		return ""
	}
	for _, c := range p.connections {
		if c.Project != "" && host.IsWithin(c.Dir, folder) {
			return c.Project
		}
	}
	names := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' }) // of any system
	for _, name := range slices.Backward(names) {
		if project := p.projects[filename.Fold(name)]; project != "" {
			return project
		}
	}
	if len(names) == 0 {
		return ""
	}
	name, _ := note.Redact(names[len(names)-1])
	return filename.Slug(name)
}

// IsCaptured reports whether the owner has asked for an agent's conversations in a folder.
// Outside the connected folders that takes the word of all its connections.
func IsCaptured(root, hostName, agent, folder string) bool {
	own := slices.DeleteFunc(connectionsOf(root), func(c host.Connection) bool {
		return c.Host != hostName || c.Agent != agent
	})
	for _, c := range own {
		if folder != "" && host.IsWithin(c.Dir, folder) {
			return c.Captures
		}
	}
	return len(own) > 0 && !slices.ContainsFunc(own, func(c host.Connection) bool { return !c.Captures })
}
