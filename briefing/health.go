package briefing

import (
	"cmp"
	"slices"
	"strings"

	"nexus/internal/rhythm/activity"
	"nexus/internal/text/lang"
	"nexus/internal/text/note"
	"nexus/lint"
	"nexus/vault"
)

func (p *page) health(h Health, entries []*vault.Entry) {
	p.missed(h.Troubles)
	if h.IsNew == nil {
		changed := map[string]bool{}
		for _, e := range entries {
			for _, c := range e.Changes {
				changed[c.Path] = changed[c.Path] || activity.Counts(p.snap.Vault, e, c)
			}
		}
		h.IsNew = func(f lint.Finding) bool { return changed[f.Path] }
	}
	errors, fresh := 0, []lint.Finding{}
	for _, f := range h.Findings {
		if f.Severity == lint.Error {
			errors++
		}
		if f.Rule != "contested" && h.IsNew(f) {
			fresh = append(fresh, f)
		}
	}
	p.newFindings(fresh)
	pages := 0
	for range p.snap.Pages() {
		pages++
	}
	week := func(back int) int {
		return activity.Growth(p.snap.Vault, activity.Between(p.History, p.start(p.Day.Date.AddDate(0, 0, 1-7*back-7)), p.start(p.Day.Date.AddDate(0, 0, 1-7*back))))
	}
	lints := p.Say("Lint finds nothing.", "Замечаний нет.")
	if len(h.Findings) > 0 {
		lints = p.Say("%s, %s: `nexus lint`", "%s, %s: `nexus lint`", p.Count(errors, lang.Noun{"error", "errors", "ошибка", "ошибки", "ошибок"}),
			p.Count(len(h.Findings)-errors, lang.Noun{"warning", "warnings", "предупреждение", "предупреждения", "предупреждений"}))
	}
	growth := ""
	if week(0) != 0 || week(1) != 0 {
		growth = p.Say(" (%+d this week, %+d the week before)", " (%+d за неделю, %+d неделей раньше)", week(0), week(1))
	}
	p.line("- " + p.Count(pages, lang.Pages) + growth + ". " + lints)
}

// newFindings gives each rule one line, errors first.
func (p *page) newFindings(findings []lint.Finding) {
	slices.SortStableFunc(findings, func(a, b lint.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule))
	})
	var lines []string
	for len(findings) > 0 {
		var files []string
		first := findings[0]
		for last := ""; len(findings) > 0 && findings[0].Rule == first.Rule; findings = findings[1:] {
			if findings[0].Path != last {
				last, files = findings[0].Path, append(files, p.link(findings[0].Path))
			}
		}
		lines = append(lines, p.Say("New: %s %s: %s", "Новое: %s %s: %s", p.rule(first.Rule), note.Code(first.Rule), p.some(files, 3)))
	}
	p.items(lines, 4, "`nexus lint`")
}

func (p *page) finding(f lint.Finding) string {
	return p.link(f.Path) + ": " + p.rule(f.Rule) + " " + note.Code(f.Rule)
}

func (p *page) rule(name string) string {
	words, known := ruleWords[name]
	if !known {
		return strings.ReplaceAll(name, "-", " ")
	}
	return p.Say(words[0], words[1])
}

var ruleWords = map[string][2]string{
	"unreadable":     {"cannot be read", "файл не читается"},
	"frontmatter":    {"fields against the schema", "поля не по схеме"},
	"unknown-tag":    {"a tag outside the taxonomy", "тег не из списка"},
	"missing-source": {"a source is missing", "нет источника"},
	"raw-modified":   {"a source was changed", "источник изменён"},
	"log-rewritten":  {"the log's past was changed", "журнал переписан"},
	"secret":         {"holds a credential", "внутри ключ или токен"},
	"merge-conflict": {"two versions to reconcile", "две версии, нужно свести"},
	"broken-link":    {"broken links", "битые ссылки"},
	"orphan":         {"nothing links here", "нет входящих ссылок"},
	"few-links":      {"too few links", "мало ссылок"},
	"broken-anchor":  {"links to missing headings", "ссылки на несуществующие заголовки"},
	"ambiguous-link": {"ambiguous links", "неоднозначные ссылки"},
	"zone-violation": {"the rules were changed outside Nexus", "правила изменены вне Nexus"},
	"retired-agent":  {"work for a retired agent", "работа для агента, которого больше нет"},
	"lesson":         {"a corrected statement is back", "вернулось исправленное утверждение"},
	"duplicate":      {"pages with one name", "одинаковые названия"},
	"index-drift":    {"missing from the index", "нет в указателе"},
	"file-name":      {"a name that Windows or macOS refuses", "имя не подходит для Windows или macOS"},
}

func (p *page) missed(troubles []Trouble) {
	days := map[string][]string{}
	for _, t := range troubles {
		if t.Error == "" {
			days[t.Job] = append(days[t.Job], p.Lang.Date(t.Date))
		}
	}
	if both := days["brief"]; len(both) > 0 && slices.Equal(both, days["closeout"]) {
		p.item("The scheduled briefing and closeout were missed on %s", "Пропущены сводка и итоги дня: %s", p.some(both, 4))
		return
	}
	if len(days["brief"]) > 0 {
		p.item("The scheduled briefing was missed on %s", "Пропущена утренняя сводка: %s", p.some(days["brief"], 4))
	}
	if len(days["closeout"]) > 0 {
		p.item("The scheduled closeout was missed on %s", "Пропущены итоги дня: %s", p.some(days["closeout"], 4))
	}
}
