package vault_test

import "testing"

func TestAProjectsPageStandsBesideItsFolderOrInIt(t *testing.T) {
	t.Parallel()
	snap := vaultWith(t, files{
		"wiki/projects/atlas.md":         "",
		"wiki/projects/atlas/atlas.md":   "",
		"wiki/projects/birch/birch.md":   "",
		"wiki/projects/birch/index.md":   "",
		"wiki/projects/cedar/index.md":   "",
		"wiki/projects/cedar/README.md":  "",
		"wiki/projects/delta/README.md":  "",
		"wiki/projects/ember/notes.md":   "",
		"wiki/projects.md":               "",
		"archive/wiki/projects/fjord.md": "",
	}).Snapshot()
	for project, want := range map[string]string{
		"atlas": "wiki/projects/atlas.md",
		"ATLAS": "wiki/projects/atlas.md",
		"birch": "wiki/projects/birch/birch.md",
		"cedar": "wiki/projects/cedar/index.md",
		"delta": "wiki/projects/delta/README.md",
		"ember": "",
		"fjord": "",
		"":      "",
	} {
		if got := pathOf(snap.ProjectPage(project)); got != want {
			t.Errorf("the page of %q is %q, want %q", project, got, want)
		}
	}
}

func TestAPageBelongsToAProjectByItsPlaceOrElseItsField(t *testing.T) {
	t.Parallel()
	cases := []struct{ path, text, want string }{
		{"wiki/projects/atlas.md", "", "atlas"},
		{"wiki/projects/atlas/deep/a.md", "---\nproject: birch\n---\n", "atlas"},
		{"wiki/b.md", "---\nproject: birch\n---\n", "birch"},
		{"wiki/c.md", "---\nproject: \"[[projects/birch|Birch]]\"\n---\n", "birch"},
		{"wiki/d.md", "", ""},
	}
	content := files{}
	for _, c := range cases {
		content[c.path] = c.text
	}
	snap := vaultWith(t, content).Snapshot()
	for _, c := range cases {
		if got := snap.File(c.path).Project(); got != c.want {
			t.Errorf("%s with %q belongs to %q, want %q", c.path, c.text, got, c.want)
		}
	}
}
