package vault_test

import (
	"slices"
	"testing"
)

func TestWhichLinksAreBacklinksAndWhichAreCitations(t *testing.T) {
	t.Parallel()
	const generated = "<!-- nexus:begin -->\n[[source]]\n<!-- nexus:end -->\n"
	type counts struct{ in, backlinks, citers int }
	for _, c := range []struct {
		path, text string
		want       counts
	}{
		{"wiki/a.md", "[[source]] and [[source]]", counts{in: 2, backlinks: 1, citers: 1}},
		{"ops/a.md", "[[source]]", counts{in: 1, backlinks: 1}},
		{"wiki/a.md", "So it is.^[raw/source.md]", counts{in: 1, citers: 1}},
		{"wiki/a.md", "---\nsources: [raw/source.md]\n---\n", counts{citers: 1}},
		{"wiki/a.md", generated, counts{in: 1}},
		{"index.md", "[[source]]", counts{in: 1}},
		{"plans/2026-03-02.md", "[[source]]", counts{in: 1}},
	} {
		snap := vaultWith(t, files{"raw/source.md": "[[source]]", c.path: c.text}).Snapshot()
		source := snap.File("raw/source.md")
		got := counts{len(snap.In(source)), snap.Backlinks(source), len(snap.Citers(source))}
		if got != c.want {
			t.Errorf("%q in %s gives %+v, want %+v", c.text, c.path, got, c.want)
		}
	}
}

func TestHubsHaveTheMostBacklinksAndAtLeastTwo(t *testing.T) {
	t.Parallel()
	snap := vaultWith(t, files{
		"wiki/one.md": "", "wiki/pair.md": "", "wiki/triple.md": "",
		"a.md": "[[triple]] [[pair]] [[one]]",
		"b.md": "[[triple]] [[pair]]",
		"c.md": "[[triple]]",
	}).Snapshot()
	for n, want := range map[int][]string{0: nil, 1: {"wiki/triple.md"}, 5: {"wiki/triple.md", "wiki/pair.md"}} {
		if got := pathsOf(snap.Hubs(n)); !slices.Equal(got, want) {
			t.Errorf("Hubs(%d) are %q, want %q", n, got, want)
		}
	}
}
