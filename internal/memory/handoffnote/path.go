package handoffnote

import (
	"fmt"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/model/notekind"
	"nexus/internal/model/sparename"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// All returns the vault's notes of hand-offs that are on disk.
func All(snap *vault.Snapshot) (notes []*vault.File) {
	layout := &snap.Schema.Layout
	for _, f := range slices.Concat(snap.Under(layout.Projects), snap.Under(notekind.Handoffs.Path(layout))) {
		if notekind.IsHandoffs(snap, f.Path) && !f.Absent {
			notes = append(notes, f)
		}
	}
	return notes
}

// ProjectOf returns the project whose hand-offs a note holds, or "" for an agent's own.
// That is its folder's, or once the project's page is renamed, that of the page which it opens with.
func ProjectOf(snap *vault.Snapshot, f *vault.File) string {
	if notekind.Handoffs.Holds(&snap.Schema.Layout, f.Path) {
		return ""
	}
	folder := path.Base(path.Dir(f.Path))
	if snap.ProjectPage(folder) != nil {
		return folder
	}
	if page := opensWith(snap, f); page != nil && snap.ProjectPage(page.Project()) == page {
		return page.Project()
	}
	return folder
}

func opensWith(snap *vault.Snapshot, f *vault.File) *vault.File {
	n := f.Note()
	if len(n.Links) == 0 || len(n.Headings) < 2 {
		return nil
	}
	firstSection := n.Headings[1] // the one before is the title
	if n.Links[0].Line > firstSection.Line {
		return nil
	}
	page, _ := snap.Resolve(f.Path, n.Links[0].Name())
	return page
}

// Project returns the name under which a project's hand-offs are kept, which is another once it has been renamed.
func Project(snap *vault.Snapshot, name string) string {
	if f := firstNote(snap, name); f != nil {
		return ProjectOf(snap, f)
	}
	return name
}

// firstNote returns the note in a project's folder, or else the one that it left behind in another.
func firstNote(snap *vault.Snapshot, project string) (left *vault.File) {
	if project == "" {
		return nil
	}
	for _, f := range All(snap) {
		if filename.Same(snap.ProjectAt(f.Path), project) {
			return f
		}
		if left == nil && filename.Same(ProjectOf(snap, f), project) {
			left = f
		}
	}
	return left
}

// fullBytes is the size past which a note goes on in another part.
// Each commit stores a changed note again, so this bounds the cost of a write.
const fullBytes = 128 << 10

// Current returns the note that takes a project's next section, or with no project the agent's.
func Current(snap *vault.Snapshot, project, agent string) (string, error) {
	first, err := snap.Locate(firstPath(snap, project, agent))
	if err != nil {
		return "", err
	}
	stem := strings.TrimSuffix(first, notekind.HandoffsSuffix)
	file := first
	for part := 2; isFull(snap.File(file)); part++ {
		file = fmt.Sprintf("%s.part%d%s", stem, part, notekind.HandoffsSuffix)
	}
	return file, nil
}

func isFull(f *vault.File) bool { return f != nil && f.Size > fullBytes }

func firstPath(snap *vault.Snapshot, project, agent string) string {
	layout := &snap.Schema.Layout
	if project == "" {
		name := policy.Base(agent) + notekind.HandoffsSuffix
		return sparename.ToWrite(snap, path.Join(notekind.Handoffs.Path(layout), name))
	}
	if f := firstNote(snap, project); f != nil {
		return f.Path
	}
	return sparename.ToWrite(snap, path.Join(layout.Projects, project, project+notekind.HandoffsSuffix))
}

// Snapshot returns as much of a vault as it takes to read the notes of hand-offs.
func Snapshot(v *vault.Vault) *vault.Snapshot {
	layout := &v.Schema.Layout
	return v.SnapshotOf(layout.Projects, notekind.Handoffs.Path(layout))
}
