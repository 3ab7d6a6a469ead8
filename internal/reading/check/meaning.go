package check

import (
	"cmp"

	"nexus/internal/text/lang"
)

// Meaning says in a few words what a rule finds.
func Meaning(rule string, l lang.Lang) string { return cmp.Or(meanings[rule].In(l), rule) }

var meanings = map[string]lang.Phrase{
	"unreadable":     lang.Both("cannot be read", "файл не читается"),
	"frontmatter":    lang.Both("fields against the schema", "поля не по схеме"),
	"unknown-tag":    lang.Both("a tag outside the taxonomy", "тег не из списка"),
	"missing-source": lang.Both("a source is missing", "нет источника"),
	"stale-source":   lang.Both("cites an outdated source", "источник обновился"),
	"raw-modified":   lang.Both("a source was changed", "источник изменён"),
	"log-rewritten":  lang.Both("the log's past was changed", "журнал переписан"),
	"secret":         lang.Both("holds a credential", "внутри ключ или токен"),
	"merge-conflict": lang.Both("two versions to reconcile", "две версии, нужно свести"),
	"broken-link":    lang.Both("broken links", "битые ссылки"),
	"orphan":         lang.Both("nothing links here", "нет входящих ссылок"),
	"few-links":      lang.Both("too few links", "мало ссылок"),
	"broken-anchor":  lang.Both("links to missing headings", "ссылки на несуществующие заголовки"),
	"ambiguous-link": lang.Both("ambiguous links", "неоднозначные ссылки"),
	"zone-violation": lang.Both("the rules were changed outside Nexus", "правила изменены вне Nexus"),
	"retired-agent":  lang.Both("work for a retired agent", "работа для агента, которого больше нет"),
	"lesson":         lang.Both("a corrected statement is back", "вернулось исправленное утверждение"),
	"contested":      lang.Both("an objection is open", "есть возражение"),
	"duplicate":      lang.Both("pages with one name", "одинаковые названия"),
	"index-drift":    lang.Both("missing from the index", "нет в указателе"),
	"file-name":      lang.Both("a name that Windows or macOS refuses", "имя не подходит для Windows или macOS"),
}
