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
	projects := map[string][]string{}
	for page := range snap.Pages() {
		if name := page.Project(); name != "" && snap.ProjectPage(name) == page {
			projects[page.Status()] = append(projects[page.Status()], p.link(page.Path))
		}
	}
	order := []string{"draft", "blocked", "active"}
	p.section("Projects", "Проекты")
	for _, status := range slices.SortedFunc(maps.Keys(projects), func(a, b string) int {
		return cmp.Or(slices.Index(order, b)-slices.Index(order, a), cmp.Compare(a, b))
	}) {
		p.line("- **" + cmp.Or(note.Plain(status, 40), p.Say("no status", "без статуса")) + "**: " + p.some(projects[status], 25))
	}
	p.section("Hubs", "Узловые страницы")
	for _, hub := range snap.Hubs(10) {
		p.item("%s, linked from %d", "%s, входящих ссылок: %d", p.link(hub.Path), snap.Backlinks(hub))
	}
	var orphans []string
	for _, orphan := range linkgraph.Orphans(snap) {
		orphans = append(orphans, p.link(orphan.Path))
	}
	p.section("Orphans", "Страницы без входящих ссылок")
	p.items(orphans, 15, "`nexus graph`")
	if core := linkgraph.Core(snap, 15, 30); len(core.Edges) > 0 {
		p.section("The core of the graph", "Ядро графа")
		p.line(strings.TrimSpace(note.Fence("mermaid", core.Mermaid())))
	}
	if p.out.Len() == 0 {
		return p.Say("The wiki has no pages yet.\n", "В вики пока нет страниц.\n")
	}
	return p.text()
}
