package briefing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nexus/internal/reading/linkgraph"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Dashboard returns the vault at a glance: projects by status, hubs, orphans and a small graph.
func Dashboard(snap *vault.Snapshot) string {
	p := newPage(Day{Snapshot: snap})
	p.projectsByStatus()
	p.hubs()
	p.orphans()
	p.coreOfGraph()
	if p.isEmpty() {
		return p.Say("The wiki has no pages yet.\n", "В вики пока нет страниц.\n")
	}
	return p.text()
}

func (p *page) projectsByStatus() {
	links := map[string][]string{}
	for f := range p.snap.Pages() {
		if p.snap.ProjectPage(f.Project()) == f {
			links[f.Status()] = append(links[f.Status()], p.link(f.Path))
		}
	}
	p.section("Projects", "Проекты")
	for _, status := range slices.SortedFunc(maps.Keys(links), compareStatuses) {
		label := cmp.Or(note.Plain(status, 40), p.Say("no status", "без статуса"))
		p.line("- **" + label + "**: " + p.some(links[status], 25))
	}
}

// prominence puts these statuses ahead of all others, which follow by name.
var prominence = map[string]int{"active": 3, "blocked": 2, "draft": 1}

func compareStatuses(a, b string) int { return cmp.Or(prominence[b]-prominence[a], cmp.Compare(a, b)) }

func (p *page) hubs() {
	p.section("Hubs", "Узловые страницы")
	for _, hub := range p.snap.Hubs(10) {
		p.item("%s, linked from %d", "%s, входящих ссылок: %d", p.link(hub.Path), p.snap.Backlinks(hub))
	}
}

func (p *page) orphans() {
	var links []string
	for _, orphan := range linkgraph.Orphans(p.snap) {
		links = append(links, p.link(orphan.Path))
	}
	p.section("Orphans", "Страницы без входящих ссылок")
	p.items(links, 15, "`nexus graph`")
}

func (p *page) coreOfGraph() {
	const maxPages, maxEdges = 15, 30
	core := linkgraph.Core(p.snap, maxPages, maxEdges)
	if len(core.Edges) > 0 {
		p.section("The core of the graph", "Ядро графа")
		p.line(strings.TrimSpace(note.Fence("mermaid", core.Mermaid())))
	}
}
