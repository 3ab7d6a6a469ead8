package vault

import (
	"path"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// Project returns the project that the file belongs to, or "".
func (f *File) Project() string {
	if project := f.vault.ProjectAt(f.Path); project != "" {
		return project
	}
	value := f.Text("project")
	if links := note.LinksIn(value); len(links) > 0 {
		return filename.Stem(links[0].Name())
	}
	return value
}

// ProjectAt returns the project that a path belongs to by its folder alone, or "".
func (v *Vault) ProjectAt(path string) string {
	if !filename.Under(path, v.Schema.Layout.Projects) {
		return ""
	}
	name, _, _ := strings.Cut(path[len(v.Schema.Layout.Projects)+1:], "/")
	return filename.TrimMD(name)
}

// ProjectPage returns a project's own page, or nil.
func (s *Snapshot) ProjectPage(project string) *File {
	if project == "" {
		return nil
	}
	for _, name := range []string{"", project, "index", "README"} { // beside its folder, or else in it
		page := path.Join(s.Schema.Layout.Projects, project, name) + ".md"
		if f, _ := s.Resolve("", "/"+page); f != nil {
			return f
		}
	}
	return nil
}
