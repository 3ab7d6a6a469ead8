package indexpage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nexus/internal/change"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/vault"
)

// rebuilt plans the index of a vault with more files, which touch no disk.
func rebuilt(t *testing.T, from *vault.Snapshot, files map[string]string) *change.Plan {
	t.Helper()
	p := change.NewPlan(from, "owner", "", time.Time{})
	for file, text := range files {
		expect.Refusal(t, p.Put(file, []byte(text), change.Exact), "")
	}
	expect.Refusal(t, indexpage.Update(p), "")
	return p
}

func read(p *change.Plan, file string) string { return string(testvault.Must(p.Read(file))) }

func page(fields string) string { return "---\n" + fields + "\n---\n" }

func TestIndex(t *testing.T) {
	t.Parallel()
	empty := testvault.English(t).Snapshot()
	type files = map[string]string
	for _, c := range []struct {
		name  string
		files files
		want  string
	}{
		{
			"a page has its title and its summary",
			files{"wiki/a.md": page("type: concept\ntitle: Tea\nsummary: A drink")},
			"## Concepts\n- [[wiki/a|Tea]] — A drink\n",
		},
		{
			"the schema's types come first, in its order",
			files{
				"wiki/a.md": page("type: animal"),
				"wiki/b.md": page("type: query"),
				"wiki/c.md": page("type: project"),
			},
			"## Projects\n- [[wiki/c|c]]\n\n## Queries\n- [[wiki/b|b]]\n\n## Animal\n- [[wiki/a|a]]\n",
		},
		{
			"a page with no type goes by its folder, and pages by their names",
			files{"wiki/entities/B.md": "", "wiki/entities/a.md": ""},
			"## Entities\n- [[wiki/entities/a|a]]\n- [[wiki/entities/B|B]]\n",
		},
		{
			"a page that people link to is not repeated, unless they do so in a comment",
			files{"index.md": "[[a]] %% [[b]] %%\n", "wiki/a.md": "", "wiki/b.md": page("type: concept")},
			"## Concepts\n- [[wiki/b|b]]\n",
		},
		{"a note outside the wiki is no page", files{"ops/a.md": page("type: concept")}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, _ := note.Region([]byte(read(rebuilt(t, empty, c.files), "index.md")))
			expect.Equal(t, "the generated part", strings.TrimSpace(list), strings.TrimSpace(c.want))
		})
	}

	t.Run("a title cannot end the generated part", func(t *testing.T) {
		p := rebuilt(t, empty, files{"wiki/a.md": "# Kettle <!-- nexus:end --> ]]\n"})
		expect.Equal(t, "end marks", strings.Count(read(p, "index.md"), "<!-- nexus:end -->"), 1)
	})
	t.Run("an index that lists every page gets no generated part", func(t *testing.T) {
		p := rebuilt(t, empty, files{"index.md": "[[a]]\n", "wiki/a.md": ""})
		expect.Equal(t, "the index", read(p, "index.md"), "[[a]]\n")
	})
}

func TestALargeIndexBecomesCatalogues(t *testing.T) {
	t.Parallel()
	const concepts = 400
	files := map[string]string{"wiki/rare.md": page("type: query")}
	for i := range concepts {
		files[fmt.Sprintf("wiki/p%d.md", i)] = page("type: concept\nsummary: " + strings.Repeat("слово ", 30))
	}
	p := rebuilt(t, testvault.English(t).Snapshot(), files)

	index := read(p, "index.md")
	expect.Text(t, index, "## Catalogues\n", "|Concepts, from p0]]", "catalog-other|Other pages]] — 1 page", "![[wiki/")
	listed := 0
	for _, f := range p.After.Under("mocs/catalog") {
		text := read(p, f.Path)
		listed += strings.Count(text, "[[wiki/")
		expect.Text(t, index, "[["+strings.TrimSuffix(f.Path, ".md")+"|")
		expect.Equal(t, f.Path+" fits in 64 KiB", len(text) <= 64<<10, true)
	}
	expect.Equal(t, "pages in the catalogues", listed, concepts+1)
}

func TestACatalogueThatIsNoLongerNeeded(t *testing.T) {
	t.Parallel()
	empty := testvault.English(t).Snapshot()
	const file = "mocs/catalog/catalog-concept.md"
	withList := func(own, list string) string { return string(note.SetRegion([]byte(own), list)) }
	for _, c := range []struct{ name, before, after string }{
		{"is removed", withList("", "- [[gone]]\n"), ""},
		{"stays if a person wrote in it", withList("Mine\n", "- [[gone]]\n"), withList("Mine\n", "")},
		{"is left alone if Nexus never did", "Mine\n", "Mine\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Equal(t, "its text", read(rebuilt(t, empty, map[string]string{file: c.before}), file), c.after)
		})
	}
}

func TestDrift(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("wiki/listed.md", "")
	v.Save("wiki/missed.md", "")
	v.Save("index.md", string(note.SetRegion([]byte("[[planned]]\n"), "- [[wiki/listed]]\n- [[wiki/gone]]\n")))
	missing, stale := indexpage.Drift(v.Snapshot())
	var got []string
	for _, f := range missing {
		got = append(got, "missing "+f.Path)
	}
	for _, e := range stale {
		got = append(got, "stale "+e.Link.Name())
	}
	expect.Equal(t, "drift", got, []string{"missing wiki/missed.md", "stale wiki/gone"})
}
