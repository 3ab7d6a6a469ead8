// Package adopt plans init: it makes a vault in an empty folder, or works out
// how a folder of notes is laid out and adds what Nexus needs beside them.
package adopt

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/policyfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

//go:embed files
var files embed.FS

// Text returns a file of the scaffold, in the vault's language and with its folders.
func Text(rules *schema.Schema, name string) string {
	folders := func(list ...string) string {
		var spans []string
		for _, folder := range list {
			spans = append(spans, note.Code(folder+"/"))
		}
		return strings.Join(spans, ", ")
	}
	l := rules.Layout
	var out strings.Builder
	t := template.Must(template.ParseFS(files, "files/"+rules.Language+"/"+name))
	_ = t.Execute(&out, struct{ Raw, Wiki, Ops, Index, Log string }{ // a test runs every template
		folders(l.Raw...), folders(l.Wiki...), folders(l.Ops), note.Code(l.Index), note.Code(l.Log)})
	return strings.ReplaceAll(out.String(), "\r\n", "\n")
}

// standardFolders returns those of a new vault.
func standardFolders(l *schema.Layout) []string {
	folders := []string{l.Raw[0], l.Wiki[0]}
	for _, name := range []string{"projects", "concepts", "entities", "decisions", "queries", "incubations"} {
		folders = append(folders, path.Join(l.Wiki[0], name))
	}
	for _, name := range []string{"procedures", "prompts", "templates", "lessons", "tasks", "proposals"} {
		folders = append(folders, path.Join(l.Ops, name))
	}
	return append(folders, l.Mocs, l.Briefings, l.Plans, l.Journal)
}

// Scaffold adds what a vault is missing. A file that exists is only ever
// appended to. block is the yaml nexus block, or "" if SCHEMA.md has one.
func Scaffold(p *change.Plan, block string) error {
	rules := p.Before.Schema
	s := scaffold{p: p, l: lang.Lang(rules.Language)}
	if block != "" {
		s.extend("SCHEMA.md", "", Text(rules, "SCHEMA.md")+"\n"+block,
			s.l.Say("## Rules that Nexus enforces\n\n", "## Правила, за которыми следит Nexus\n\n")+block)
	}
	if text, _ := p.Read("SCHEMA.md"); block != "" && !schema.HasBlock(text) && note.NotText(text).Text == "" {
		return fault.New(fault.Invalid, "SCHEMA.md ends inside a code block, which would swallow the rules").WithHint("Close its last fence, and run nexus init again.")
	}
	agents := Text(rules, "AGENTS.md")
	if block != "" {
		s.extend("AGENTS.md", "nexus context", agents, "#"+agents)
	} else {
		s.create("AGENTS.md", agents)
	}
	if p.Before.File(rules.Layout.Log) == nil {
		s.create(rules.Layout.Log, s.l.Say("# Log\n\nEvery change to this vault, oldest first. Only Nexus writes here.\n",
			"# Лог\n\nВсе изменения хранилища, от старых к новым. Пишет сюда только Nexus.\n"))
	}
	s.create(rules.Layout.Index, string(note.SetRegion([]byte(s.l.Say(
		"# Index\n\nWrite your own way in here. Below, Nexus lists every page that you do not link to.\n",
		"# Указатель\n\nЗдесь можно составить своё оглавление. Ниже Nexus перечисляет страницы, на которые вы не сослались.\n")), "")))
	s.gitRules(block != "")
	if len(p.Before.Team) == 0 { // an agent that the owner removed stays removed
		for _, agent := range agentsFor(s.l, &rules.Layout) {
			s.create(policyfile.Path(agent.Name), string(policyfile.Text(agent)))
		}
	}
	if block != "" {
		s.templates()
	}
	return s.err
}

// scaffold keeps the first error.
type scaffold struct {
	p   *change.Plan
	l   lang.Lang
	err error
}

func (s *scaffold) update(file string, edit func(data []byte) []byte) {
	if s.err != nil {
		return
	}
	resolved, err := s.p.Before.Locate(file)
	if err != nil || resolved != file {
		if file == "SCHEMA.md" {
			s.err = fault.New(fault.Conflict, "SCHEMA.md cannot be written, because of %s", cmp.Or(resolved, "a symlink")).
				WithHint("Rename that to SCHEMA.md, or to something else.")
		}
		s.p.Warn("init", file, "left alone: it is a symlink, or is there under another spelling")
		return
	}
	s.err = s.p.Update(file, change.Granted, func(data []byte) ([]byte, error) {
		if m := note.NotText(data); m.Text != "" && !bytes.Equal(edit(data), data) {
			return nil, fault.New(fault.Invalid, "line %d: %s", m.Line, message.Stored(m.Text)).WithHint("Nexus has to add to this file.")
		}
		return edit(data), nil
	})
}

func (s *scaffold) create(file, text string) {
	s.update(file, func(data []byte) []byte {
		if data == nil {
			return []byte(text)
		}
		return data
	})
}

// extend creates a file, or adds a section to one that does not hold marker.
func (s *scaffold) extend(file, marker, whole, section string) {
	s.update(file, func(data []byte) []byte {
		switch {
		case data == nil:
			return []byte(whole)
		case marker != "" && bytes.Contains(data, []byte(marker)):
			return data
		}
		return note.AppendBlock(data, section)
	})
}

func (s *scaffold) lines(file string, wanted ...string) {
	s.update(file, func(data []byte) []byte {
		have := strings.Split(note.Tidy(string(data)), "\n")
		for _, line := range wanted {
			if !slices.Contains(have, line) {
				data = note.Append(data, line)
			}
		}
		return data
	})
}

func (s *scaffold) templates() {
	rules := s.p.Before.Schema
	if len(rules.Layout.Templates) > 1 { // the vault has its own
		return
	}
	folder := rules.Layout.Templates[0]
	for _, t := range [][3]string{
		{"project", "Goal|Status|Decisions|Open questions", "Цель|Состояние|Решения|Открытые вопросы"},
		{"concept", "In short|Details|Related", "Коротко|Подробности|Связанное"},
		{"entity", "Who or what|Facts|Related", "Кто или что|Факты|Связанное"},
		{"decision", "Context|Decision|Rejected options|Consequences", "Обстоятельства|Решение|Отвергнутые варианты|Последствия"},
		{"query", "Question|Answer|Evidence", "Вопрос|Ответ|Доказательства"},
		{"incubation", "Idea|Why it might matter|How to test it", "Идея|Чем может быть полезна|Как проверить"},
	} {
		var out strings.Builder
		for _, field := range rules.FieldsOf(t[0]) {
			value := map[string]string{rules.Key("title"): `"{{title}}"`, rules.Key("created"): `"{{date}}"`,
				rules.Key("updated"): `"{{date}}"`, rules.Key("type"): t[0], rules.Key("agent"): "owner"}[field.Name]
			if field.IsList() {
				value = "[]"
			} else if value == "" && len(field.Choices) > 0 {
				value = note.Text(field.Choices[0]).String()
			}
			if !field.Optional {
				out.WriteString(strings.TrimSpace(fmt.Sprintf("%s: %s", note.Text(field.Name), value)) + "\n")
			}
		}
		text := "# {{title}}\n\n## " + strings.ReplaceAll(s.l.Say(t[1], t[2]), "|", "\n\n## ") + "\n"
		if out.Len() > 0 {
			text = "---\n" + out.String() + "---\n" + text
		}
		// The suffix keeps a template from taking the links to a page of that name.
		s.create(folder+"/"+t[0]+"-template.md", text)
	}
	if !s.p.Before.IsFolder(".obsidian") {
		s.create(".obsidian/app.json", "{\n  \"alwaysUpdateLinks\": true\n}\n")
		s.create(".obsidian/templates.json", fmt.Sprintf("{\n  \"folder\": %q\n}\n", folder))
	}
}
