package adopt

import (
	"path"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/text/lang"
	"nexus/schema"
)

// agentsFor returns the first team, with zones that fit the layout.
func agentsFor(l lang.Lang, layout *schema.Layout) []policy.Policy {
	all := func(folders ...string) (globs []string) {
		for _, folder := range folders {
			globs = append(globs, path.Join(folder, "**"))
		}
		return globs
	}
	home := path.Dir(layout.Projects)
	return []policy.Policy{{
		Name:  "hermes",
		Role:  l.Say("Orchestrates the team and keeps the wiki in order", "Руководит командой и следит за порядком в вики"),
		Write: slices.Concat(all(layout.Wiki...), all(layout.Ops, layout.Mocs, layout.Briefings, layout.Plans, layout.Journal), []string{layout.Index}),
		Add:   all(layout.Raw...),
		Instructions: l.Say("Compile each new source into the pages that it bears on. Hand work to the others as tasks. Bring what needs a decision to the owner.",
			"Разбирай каждый новый источник по страницам, которых он касается. Передавай работу другим задачами. С тем, что требует решения, иди к владельцу."),
	}, {
		Name:  "claude-code",
		Role:  l.Say("Keeps the wiki pages of the project it works on", "Ведёт страницы проекта, над которым работает"),
		Write: []string{layout.Projects + "/{project}.md", layout.Projects + "/{project}/**"},
		Add:   all(layout.Raw...),
		Instructions: l.Say("Record each decision under your project's decisions/ folder, with the options that you rejected. End every session with a hand-off.",
			"Записывай каждое решение в папку decisions/ своего проекта вместе с отвергнутыми вариантами. Каждый сеанс заканчивай передачей дел."),
	}, {
		Name:  "codex",
		Role:  l.Say("Keeps the prompts, and answers questions from the wiki", "Ведёт промпты и отвечает на вопросы по вики"),
		Write: all(layout.Ops+"/prompts", path.Join(home, "queries")),
		Instructions: l.Say("Keep each answer that is worth having twice as a query page, with links to its evidence.",
			"Ответ, который ещё пригодится, сохраняй страницей-вопросом со ссылками на доказательства."),
	}, {
		Name: "antigravity",
		Role: l.Say("Incubates ideas", "Вынашивает идеи"),
		Add:  all(path.Join(home, "incubations")),
		Instructions: l.Say("Write down ideas that connect distant pages. Add to an idea; never rewrite it.",
			"Записывай идеи, которые связывают далёкие друг от друга страницы. Дополняй идею, но не переписывай её."),
	}}
}
