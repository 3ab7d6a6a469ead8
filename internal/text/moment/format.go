package moment

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"nexus/internal/text/lazy"
)

// Format is how Obsidian names a daily note, in the letters of Moment.js: "YYYY/MM/YYYY-MM-DD".
type Format string

var formatToken = lazy.Regexp(`\[[^\]]*\]|YYYY|YY|gggg|GGGG|M{1,4}|DDDD|Do|D{1,2}|d{1,4}|[wW]{1,2}|Q|[*?\\]`)

// NamesADay reports whether the format has a year, and a day of that or of a month.
func (f Format) NamesADay() bool {
	var letters string
	for _, token := range formatToken.FindAllStringSubmatch(string(f), -1) {
		letters += token[0][:1]
	}
	return strings.ContainsAny(letters, "YgG") && strings.Contains(letters, "D")
}

// monthStarts are how their names start, in any case of the noun.
var monthStarts = strings.Fields("[яЯ]нв [фФ]ев [мМ]ар [аА]пр [мМ]а[йя] " +
	"[иИ]юн [иИ]юл [аА]вг [сС]ен [оО]кт [нН]оя [дД]ек")

// Globs returns the patterns, for path.Match, of a day's name in English and in Russian.
// A weekday or a week's number matches anything, and so does a month's name where its number is there too.
func (f Format) Globs(day time.Time) []string {
	if !strings.Contains(string(f), "MMM") || monthsNumber.MatchString(string(f)) {
		return []string{f.glob(day, "")}
	}
	return []string{f.glob(day, day.Format("Jan")), f.glob(day, monthStarts[day.Month()-1])}
}

var monthsNumber = lazy.Regexp(`(?:^|[^M])M{1,2}(?:$|[^M])`)

func (f Format) glob(day time.Time, month string) string {
	layouts := map[string]string{"YYYY": "2006", "YY": "06", "MM": "01", "M": "1", "DD": "02", "D": "2", "DDDD": "002"}
	return formatToken.ReplaceAllStringFunc(string(f), func(token string) string {
		switch {
		case layouts[token] != "":
			return day.Format(layouts[token])
		case token == "Do":
			return strconv.Itoa(day.Day()) + "[^0-9]*"
		case strings.HasPrefix(token, "MMM"):
			return month + "*"
		case token == "Q":
			return fmt.Sprint((int(day.Month()) + 2) / 3)
		case token[0] == '[':
			return strings.NewReplacer("[", "", "]", "", "*", "?", `\`, "?").Replace(token)
		}
		return "*"
	})
}
