package handoff

import (
	"path"

	policy "nexus/agents-policy"
	"nexus/internal/model/notekind"
	"nexus/internal/text/filename"
	"nexus/schema"
	"nexus/vault"
)

// Path returns the note that holds a project's hand-offs, or with no project the agent's.
func Path(snap *vault.Snapshot, project, agent string) string {
	file := usualPath(&snap.Schema.Layout, project, agent)
	if f, _ := snap.Resolve("", "/"+file); f != nil {
		return f.Path
	}
	if project == "" {
		return file
	}
	// After a project is renamed, its note is still in its folder, or still links to its page.
	page := snap.ProjectPage(project)
	for _, f := range snap.Under(snap.Schema.Layout.Projects) {
		if !notekind.IsHandoffs(snap, f.Path) {
			continue
		}
		isInItsFolder := filename.Same(path.Dir(f.Path), path.Dir(file))
		if isInItsFolder || wasLeftBy(snap, page, f) {
			return f.Path
		}
	}
	return file
}

func usualPath(layout *schema.Layout, project, agent string) string {
	if project == "" {
		return path.Join(notekind.Handoffs.Path(layout), policy.Base(agent)+notekind.HandoffsSuffix)
	}
	return path.Join(layout.Projects, project, project+notekind.HandoffsSuffix)
}

// wasLeftBy reports whether a note of hand-offs opens with a link to a project's page,
// and lies in no other project's folder.
func wasLeftBy(snap *vault.Snapshot, page, f *vault.File) bool {
	links := snap.Out(f)
	headings := f.Note().Headings
	if page == nil || len(links) == 0 || len(headings) < 2 {
		return false
	}
	firstHandoff := headings[1] // the one before is the title
	opensWithIt := links[0].To == page && links[0].Link.Line < firstHandoff.Line
	folder := path.Base(path.Dir(f.Path))
	return opensWithIt && snap.ProjectPage(folder) == nil
}
