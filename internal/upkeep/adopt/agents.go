package adopt

import (
	"path"
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/text/lang"
	"nexus/schema"
)

// firstTeam returns the agents that a vault starts with, in zones that fit its layout.
func firstTeam(l lang.Lang, layout *schema.Layout) []policy.Policy {
	claudeCode := CodingAgent("claude-code", l, layout)
	return []policy.Policy{hermes(l, layout), claudeCode, codex(l, layout), antigravity(l, layout)}
}

// allIn returns a glob for each folder.
func allIn(folders ...string) (globs []string) {
	for _, folder := range folders {
		globs = append(globs, path.Join(folder, "**"))
	}
	return globs
}

// besideProjects returns the folder for another type of page.
func besideProjects(layout *schema.Layout, name string) string {
	return path.Join(path.Dir(layout.Projects), name)
}

func hermes(l lang.Lang, layout *schema.Layout) policy.Policy {
	return policy.Policy{
		Name: "hermes",
		Role: l.Say(
			"Orchestrates the team and keeps the wiki in order",
			"Руководит командой и следит за порядком в вики"),
		Write: slices.Concat(
			allIn(layout.Wiki...),
			allIn(layout.Ops, layout.Mocs, layout.Briefings, layout.Plans, layout.Journal),
			[]string{layout.Index}),
		Add: allIn(layout.Raw...),
		Instructions: l.Say(
			"Compile each new source into the pages that it bears on. Hand work to the others as tasks. "+
				"Bring what needs a decision to the owner.",
			"Разбирай каждый новый источник по страницам, которых он касается. Передавай работу другим задачами. "+
				"С тем, что требует решения, иди к владельцу."),
	}
}

// CodingAgent returns the policy of one that works on a project's code.
func CodingAgent(name string, l lang.Lang, layout *schema.Layout) policy.Policy {
	return policy.Policy{
		Name: name,
		Role: l.Say(
			"Keeps the wiki pages of the project it works on",
			"Ведёт страницы проекта, над которым работает"),
		Write: []string{layout.Projects + "/{project}.md", layout.Projects + "/{project}/**"},
		Add:   allIn(layout.Raw...),
		Instructions: l.Say(
			"Record each decision under your project's decisions/ folder, with the options that you rejected. "+
				"End every session with a hand-off.",
			"Записывай каждое решение в папку decisions/ своего проекта вместе с отвергнутыми вариантами. "+
				"Каждый сеанс заканчивай передачей дел."),
	}
}

func codex(l lang.Lang, layout *schema.Layout) policy.Policy {
	return policy.Policy{
		Name: "codex",
		Role: l.Say(
			"Keeps the prompts, and answers questions from the wiki",
			"Ведёт промпты и отвечает на вопросы по вики"),
		Write: allIn(layout.Ops+"/prompts", besideProjects(layout, "queries")),
		Instructions: l.Say(
			"Keep each answer that is worth having twice as a query page, with links to its evidence.",
			"Ответ, который ещё пригодится, сохраняй страницей-вопросом со ссылками на доказательства."),
	}
}

func antigravity(l lang.Lang, layout *schema.Layout) policy.Policy {
	return policy.Policy{
		Name: "antigravity",
		Role: l.Say("Incubates ideas", "Вынашивает идеи"),
		Add:  allIn(besideProjects(layout, "incubations")),
		Instructions: l.Say(
			"Write down ideas that connect distant pages. Add to an idea; never rewrite it.",
			"Записывай идеи, которые связывают далёкие друг от друга страницы. Дополняй идею, но не переписывай её."),
	}
}
