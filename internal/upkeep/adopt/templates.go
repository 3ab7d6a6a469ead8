package adopt

import (
	"fmt"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/schema"
)

// pageTemplate is what Obsidian starts a page of one type from.
type pageTemplate struct {
	pageType string
	// english and russian are the headings of its sections.
	english, russian []string
}

var pageTemplates = []pageTemplate{{
	pageType: "project",
	english:  []string{"Goal", "Status", "Decisions", "Open questions"},
	russian:  []string{"Цель", "Состояние", "Решения", "Открытые вопросы"},
}, {
	pageType: "concept",
	english:  []string{"In short", "Details", "Related"},
	russian:  []string{"Коротко", "Подробности", "Связанное"},
}, {
	pageType: "entity",
	english:  []string{"Who or what", "Facts", "Related"},
	russian:  []string{"Кто или что", "Факты", "Связанное"},
}, {
	pageType: "decision",
	english:  []string{"Context", "Decision", "Rejected options", "Consequences"},
	russian:  []string{"Обстоятельства", "Решение", "Отвергнутые варианты", "Последствия"},
}, {
	pageType: "query",
	english:  []string{"Question", "Answer", "Evidence"},
	russian:  []string{"Вопрос", "Ответ", "Доказательства"},
}, {
	pageType: "incubation",
	english:  []string{"Idea", "Why it might matter", "How to test it"},
	russian:  []string{"Идея", "Чем может быть полезна", "Как проверить"},
}}

func (s *scaffold) addTemplates() {
	if len(s.rules.Layout.Templates) > 1 { // the vault has its own
		return
	}
	folder := s.rules.Layout.Templates[0]
	for _, t := range pageTemplates {
		// The suffix keeps a template from taking the links to a page of that name.
		file := harmlessName(s.p.Before, folder+"/"+t.pageType+"-template.md")
		s.create(file, t.frontmatter(s.rules)+t.body(s.language))
	}
	if !s.p.Before.IsFolder(".obsidian") {
		s.create(".obsidian/app.json", "{\n  \"alwaysUpdateLinks\": true\n}\n")
		s.create(".obsidian/templates.json", fmt.Sprintf("{\n  \"folder\": %q\n}\n", folder))
	}
}

// frontmatter has the required fields, and is empty if there is none.
func (t pageTemplate) frontmatter(rules *schema.Schema) string {
	lines := ""
	for _, field := range rules.FieldsOf(t.pageType) {
		if !field.Optional {
			line := fmt.Sprintf("%s: %s", note.Text(field.Name), t.valueOf(rules, field))
			lines += strings.TrimSpace(line) + "\n"
		}
	}
	if lines == "" {
		return ""
	}
	return "---\n" + lines + "---\n"
}

func (t pageTemplate) valueOf(rules *schema.Schema, field schema.Field) string {
	if field.IsList() {
		return "[]"
	}
	switch field.Name {
	case rules.Key("title"):
		return `"{{title}}"`
	case rules.Key("created"), rules.Key("updated"):
		return `"{{date}}"`
	case rules.Key("type"):
		return t.pageType
	case rules.Key("agent"):
		return policy.Owner
	}
	if len(field.Choices) > 0 {
		return note.Text(field.Choices[0]).String()
	}
	return ""
}

func (t pageTemplate) body(l lang.Lang) string {
	headings := t.english
	if l == lang.Russian {
		headings = t.russian
	}
	text := "# {{title}}\n"
	for _, heading := range headings {
		text += "\n## " + heading + "\n"
	}
	return text
}
