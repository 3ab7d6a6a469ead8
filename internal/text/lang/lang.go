// Package lang words generated notes in English or Russian. Each phrase stands
// in the code in both languages, so neither can go missing.
package lang

import (
	"fmt"
	"time"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Lang is "en" or "ru".
type Lang string

// Say formats the phrase in this language.
func (l Lang) Say(english, russian string, args ...any) string {
	if l == "ru" {
		english = russian
	}
	if len(args) == 0 {
		return english
	}
	return fmt.Sprintf(english, args...)
}

// Noun is a noun's forms after a number: English for 1 and 2, Russian for 1, 2 and 5.
type Noun [5]string

// Nouns that several notes count.
var (
	Pages = Noun{"page", "pages", "страница", "страницы", "страниц"}
	Days  = Noun{"day", "days", "день", "дня", "дней"}
)

// Count writes a number with its noun.
func (l Lang) Count(n int, noun Noun) string {
	form := noun[1]
	if l == "ru" {
		form = map[plural.Form]string{plural.One: noun[2], plural.Few: noun[3], plural.Many: noun[4]}[plural.Cardinal.MatchPlural(language.Russian, max(n, -n), 0, 0, 0, 0)]
	} else if n == 1 {
		form = noun[0]
	}
	return fmt.Sprintf("%d %s", n, form)
}

var (
	months   = [...]string{"января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября", "ноября", "декабря"}
	weekdays = [...]string{"воскресенье", "понедельник", "вторник", "среда", "четверг", "пятница", "суббота"}
)

// Date writes a day and a month: "2 March", "2 марта".
func (l Lang) Date(day time.Time) string {
	return l.Say(day.Format("2 January"), fmt.Sprintf("%d %s", day.Day(), months[day.Month()-1]))
}

// LongDate adds the weekday and the year.
func (l Lang) LongDate(day time.Time) string {
	return fmt.Sprintf("%s, %s %d", l.Say(day.Weekday().String(), weekdays[day.Weekday()]), l.Date(day), day.Year())
}
