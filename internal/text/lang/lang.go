// Package lang words generated notes in English or Russian. Each phrase stands
// in the code in both languages, so neither can go missing.
package lang

import (
	"fmt"
	"time"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Lang is a language, as SCHEMA.md names it.
type Lang string

// The languages. Any other value speaks English.
const (
	English Lang = "en"
	Russian Lang = "ru"
)

// Say formats the phrase in this language.
func (l Lang) Say(english, russian string, args ...any) string {
	format := english
	if l == Russian {
		format = russian
	}
	if len(args) == 0 {
		return format
	}
	return fmt.Sprintf(format, args...)
}

// Phrase is a phrase in both languages, for a table.
type Phrase struct{ English, Russian string }

// Both returns one.
func Both(english, russian string) Phrase { return Phrase{English: english, Russian: russian} }

// In formats the phrase in a language.
func (p Phrase) In(l Lang, args ...any) string { return l.Say(p.English, p.Russian, args...) }

// Noun is a noun's forms after a number: English for 1 and 2, Russian for 1, 2 and 5.
type Noun [5]string

// Nouns that several packages count.
var (
	Changes  = Noun{"change", "changes", "изменение", "изменения", "изменений"}
	Chats    = Noun{"conversation", "conversations", "разговор", "разговора", "разговоров"}
	Days     = Noun{"day", "days", "день", "дня", "дней"}
	Entries  = Noun{"entry", "entries", "запись", "записи", "записей"}
	Errors   = Noun{"error", "errors", "ошибка", "ошибки", "ошибок"}
	Files    = Noun{"file", "files", "файл", "файла", "файлов"}
	Findings = Noun{"finding", "findings", "замечание", "замечания", "замечаний"}
	Keys     = Noun{"credential", "credentials", "ключ", "ключа", "ключей"}
	Lines    = Noun{"line", "lines", "строка", "строки", "строк"}
	Links    = Noun{"link", "links", "ссылка", "ссылки", "ссылок"}
	Notes    = Noun{"note", "notes", "заметка", "заметки", "заметок"}
	Pages    = Noun{"page", "pages", "страница", "страницы", "страниц"}
	Records  = Noun{"record", "records", "запись", "записи", "записей"}
	Sources  = Noun{"source", "sources", "источник", "источника", "источников"}
	Tasks    = Noun{"task", "tasks", "задача", "задачи", "задач"}
	Turns    = Noun{"turn", "turns", "реплика", "реплики", "реплик"}
	Warnings = Noun{"warning", "warnings", "предупреждение", "предупреждения", "предупреждений"}
)

// Count writes a number with its noun.
func (l Lang) Count(n int, noun Noun) string { return fmt.Sprintf("%d %s", n, noun.after(n, l)) }

// The places of the forms in a Noun.
const (
	englishOne = iota
	englishOther
	russianOne
	russianFew
	russianMany
)

func (noun Noun) after(n int, l Lang) string {
	if l == Russian {
		return noun[russianForm(n)]
	}
	if n == 1 {
		return noun[englishOne]
	}
	return noun[englishOther]
}

func russianForm(n int) int {
	switch plural.Cardinal.MatchPlural(language.Russian, max(n, -n), 0, 0, 0, 0) {
	case plural.One:
		return russianOne
	case plural.Few:
		return russianFew
	}
	return russianMany
}

var (
	months = [...]string{
		"января", "февраля", "марта", "апреля", "мая", "июня",
		"июля", "августа", "сентября", "октября", "ноября", "декабря",
	}
	weekdays = [...]string{"воскресенье", "понедельник", "вторник", "среда", "четверг", "пятница", "суббота"}
)

// Date writes a day and a month: "2 March", "2 марта".
func (l Lang) Date(day time.Time) string {
	return l.Say(day.Format("2 January"), fmt.Sprintf("%d %s", day.Day(), months[day.Month()-1]))
}

// LongDate adds the weekday and the year.
func (l Lang) LongDate(day time.Time) string {
	weekday := l.Say(day.Weekday().String(), weekdays[day.Weekday()])
	return fmt.Sprintf("%s, %s %d", weekday, l.Date(day), day.Year())
}
