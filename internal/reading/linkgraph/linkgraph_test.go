package linkgraph_test

import (
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/linkgraph"
	"nexus/vault"
)

func smallWiki(t *testing.T) *vault.Snapshot {
	v := testvault.English(t)
	for path, text := range map[string]string{
		"wiki/a.md": "---\nsources: [raw/chart.pdf, https://example.com, raw/zzz.md]\n---\n" +
			"[[hub]] [[hub]] [[b]] [[a]] [[zzz]] [[zzz]]\nSo.^[raw/clip.md]\n",
		"wiki/b.md":                     "[[hub]]\n",
		"wiki/hub.md":                   "# The Hub\n",
		"wiki/projects/p/p-handoffs.md": "Text.\n",
		"ops/procedure.md":              "[[hub]]\n",
		"plans/2026-03-01.md":           "[[a]]\n",
		"raw/clip.md":                   "---\ncreated: 2026-01-01\nsource: A friend\n---\n",
		"raw/chart.pdf":                 "%PDF",
		"raw/chart.md": "---\ntitle: Chart\nsha256: abc\ncreated: 2026-01-01\ningested: 2026-02-01\n" +
			"source_url: https://example.com/chart\n---\n[[chart.pdf]]\n",
	} {
		v.Save(path, text)
	}
	return v.Snapshot()
}

func TestGraph(t *testing.T) {
	t.Parallel()
	snap := smallWiki(t)
	g := testvault.Must(linkgraph.Request{}.Graph(snap))
	edges := []linkgraph.Edge{
		{From: "wiki/a.md", To: "wiki/b.md"},
		{From: "wiki/a.md", To: "wiki/hub.md"},
		{From: "wiki/b.md", To: "wiki/hub.md"},
	}
	expect.Equal(t, "one edge for each pair of pages", g.Edges, edges)
	expect.Equal(t, "links in, from any note", g.Node("wiki/hub.md").In, 3)
	expect.Equal(t, "links out, to other pages", g.Node("wiki/a.md").Out, 2)
	expect.Equal(t, "hubs", g.Hubs, []string{"wiki/hub.md"})
	expect.Equal(t, "orphans, whatever a plan links to, and without hand-offs", g.Orphans, []string{"wiki/a.md"})

	for _, c := range []struct {
		name               string
		maxPages, maxEdges int
		titles             []string
		edges              []linkgraph.Edge
	}{
		{"a link in weighs more than a link out", 2, 9, []string{"The Hub", "b"}, edges[2:]},
		{"edges are bounded", 3, 1, []string{"The Hub", "b", "a"}, edges[:1]},
	} {
		t.Run("core/"+c.name, func(t *testing.T) {
			core := linkgraph.Core(snap, c.maxPages, c.maxEdges)
			var titles []string
			for _, n := range core.Nodes {
				titles = append(titles, n.Title)
			}
			expect.Equal(t, "pages", titles, c.titles)
			expect.Equal(t, "edges", core.Edges, c.edges)
		})
	}
}

func TestATitleIsNoMarkupInAnExport(t *testing.T) {
	g := linkgraph.Graph{
		Nodes: []linkgraph.Node{{Path: "a.md", Title: `"A" <b>\`}, {Path: "b.md", Title: "Река, 2"}},
		Edges: []linkgraph.Edge{{From: "a.md", To: "b.md"}},
	}
	expect.Equal(t, "DOT", g.DOT(), `digraph wiki {
  "a.md" [label="\"A\" <b>\\"];
  "b.md" [label="Река, 2"];
  "a.md" -> "b.md";
}
`)
	expect.Equal(t, "Mermaid", g.Mermaid(), `graph LR
  n0["#34;A#34; #60;b#62;#92;"]
  n1["Река, 2"]
  n0 --> n1
`)
}

func TestLinks(t *testing.T) {
	t.Parallel()
	snap := smallWiki(t)
	type linked = []linkgraph.Linked
	chart := linkgraph.Linked{
		Path: "raw/chart.pdf", Title: "Chart", Ingested: "2026-02-01", Origin: "https://example.com/chart",
	}
	for name, want := range map[string]linkgraph.Links{
		"a page names each file once, and never itself": {
			Path: "wiki/a.md",
			Out:  linked{{Path: "wiki/hub.md", Title: "The Hub", Line: 4}, {Path: "wiki/b.md", Title: "b", Line: 4}},
			In:   linked{},
			Sources: linked{
				chart,
				{Path: "https://example.com"},
				{Path: "raw/zzz.md", Missing: true},
				{Path: "raw/clip.md", Title: "clip", Ingested: "2026-01-01", Origin: "A friend"},
			},
			Broken: []string{"zzz"},
		},
		"a source has its citers, and its companion's fields": {
			Path:       "raw/chart.pdf",
			Out:        linked{},
			In:         linked{{Path: "wiki/a.md", Title: "a"}},
			Sources:    linked{},
			Broken:     []string{},
			Provenance: &chart,
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect.Equal(t, "links", testvault.Must(linkgraph.LinksRequest{Page: want.Path}.Links(snap)), want)
		})
	}
	for page, words := range map[string]string{"zzz": "zzz", ".agents/codex.md": "is hidden, so it is no part of"} {
		t.Run("refuses "+page, func(t *testing.T) {
			_, err := linkgraph.LinksRequest{Page: page}.Links(snap)
			expect.Refusal(t, err, fault.NotFound, words)
		})
	}
}

func TestTheLinksOfAnUnreadableNoteComeWithTheCause(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("wiki/a.md", "# A\r\rSee [[b]].\r")
	links := testvault.Must(linkgraph.LinksRequest{Page: "a"}.Links(v.Snapshot()))
	expect.Text(t, links.Unreadable, "bare CR")
}
