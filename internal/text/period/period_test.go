package period

import (
	"math"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

var wednesday = time.Date(2026, time.October, 14, 15, 0, 0, 0, time.UTC)

// readings has the days as seen on wednesday, and the questions that name them.
var readings = []struct{ days, questions string }{
	{"2026-10-14", "today|what did we do today?|this morning|сегодня|что решили сегодня утром|2 hours ago|" +
		"on Wednesday|в среду|что решили в среду вечером|today's standup|earlier today"},
	{"2026-10-13", "Yesterday|вчера вечером|on Tuesday|last Tuesday|this Tuesday|во вторник|в прошлый вторник|" +
		"yesterday’s meeting|на вчерашнем созвоне|what are the notes from Tuesday|a day ago|(yesterday)|" +
		"what did we say yesterday about next Monday|can you tell me what broke on Tuesday|" +
		"за вчерашний день|yesterday after lunch|where is the note I wrote on Tuesday"},
	{"2026-10-12", "the day before yesterday|позавчера|two days ago|2 дня тому назад|Monday's call|on Monday morning"},
	{"2026-10-07", "last Wednesday|в прошлую среду"},
	{"2026-10-06", "on Tuesday last week|Tuesday of last week|last week on Tuesday|во вторник на прошлой неделе|" +
		"на прошлой неделе во вторник|в позапрошлый вторник"},
	{"2026-09-23", "twenty one days ago|двадцать один день назад|21 день назад"},
	{"2026-10-13 2026-10-14", "last night|прошлой ночью|in the last 24 hours|за последние сутки|вчера и сегодня|" +
		"today or yesterday|since yesterday"},
	{"2026-10-12 2026-10-14", "this week|на этой неделе|since Monday|с понедельника|с начала недели|" +
		"начиная с понедельника|from Monday to today|что нового с понедельника по проекту"},
	{"2026-10-05 2026-10-11", "last week|на прошлой неделе|итоги прошлой недели|last week's decisions"},
	{"2026-09-28 2026-10-04", "the week before last|на позапрошлой неделе"},
	{"2026-10-09 2026-10-11", "late last week|at the end of last week|в конце прошлой недели"},
	{"2026-10-10 2026-10-11", "last weekend|over the weekend|на выходных|в прошлые выходные"},
	{"2026-10-01 2026-10-14", "this month|в этом месяце|in October|this quarter|since the start of the month"},
	{"2026-09-01 2026-09-30", "last month|в прошлом месяце|in Sept.|за сентябрь"},
	{"2026-07-01 2026-09-30", "last quarter|в прошлом квартале"},
	{"2026-01-01 2026-10-14", "this year|в этом году|in 2026|с начала года"},
	{"2025-01-01 2025-12-31", "last year|в прошлом году|in 2025|в 2025 году|за 2025 г.|in 2025 we chose what?"},
	{"2026-10-11 2026-10-12", "a couple of days ago|пару дней назад|2-3 дня назад|two or three days ago"},
	{"2026-10-09 2026-10-12", "a few days ago|несколько дней назад"},
	{"2026-10-04 2026-10-10", "a week ago|неделю назад|about one week ago"},
	{"2026-07-30 2026-08-29", "2 months ago|примерно два месяца назад"},
	{"2026-10-07 2026-10-14", "in the last 7 days|the past week|over the last week|за последнюю неделю|" +
		"в течение последних 7 дней"},
	{"2026-10-11 2026-10-14", "last three days|за последние три дня|в течение последних трёх дней"},
	{"2026-04-14 2026-10-14", "за последние полгода|in the past six months"},
	{"2020-01-01 2022-12-31", "from 2020 to 2022|в период с 2020 по 2022 год"},
	{"2026-03-01 2026-03-31", "in March|in march about auth|March 2026|last March|this March|в марте|" +
		"в марте 2026 года|back in March|ещё в марте|в марте 5 человек ушли"},
	{"2026-05-01 2026-05-31", "in May|what broke in may?|In May I wrote what?|в мае"},
	{"2025-03-01 2025-03-31", "in March 2025|March of 2025|in March last year|в марте прошлого года|" +
		"в прошлом году в марте"},
	{"2025-11-01 2025-11-30", "in November|в ноябре"},
	{"2025-10-01 2025-10-31", "last October"},
	{"2026-03-01 2026-03-10", "early March|at the beginning of March|в начале марта"},
	{"2026-03-11 2026-03-20", "mid-March|in mid March|в середине марта"},
	{"2025-02-21 2025-02-28", "late February 2025|в конце февраля 2025 года"},
	{"2026-03-05", "March 5|on March 5th, 2026|the 5th of March|5 March|Mar. 5|5 марта 2026 года|5-го марта|" +
		"2026-03-05|on 05.03.2026|5.3.2026|Thursday, March 5, 2026|в четверг, 5 марта|заметки от 5 марта"},
	{"2026-05-05", "May 5|on may 5 something broke|the May 5 outage|5 мая"},
	{"2024-02-29", "February 29, 2024|29.02.2024"},
	{"2026-03-03 2026-03-10", "between March 3 and 10|from March 3 to March 10|March 3-10|3–10 марта|" +
		"с 3 по 10 марта|между 3 и 10 марта|from 2026-03-03 to 2026-03-10|from the 3rd to the 10th of March"},
	{"2025-03-03 2025-03-10", "March 3-10, 2025|с 3 по 10 марта 2025 года|from March 3, 2025 to March 10"},
	{"2025-12-28 2026-01-03", "from December 28 to January 3|с 28 декабря по 3 января"},
	{"2026-10-10 2026-10-14", "с 10 по 20 октября|since October 10"},
	{"2026-03-01 2026-04-30", "in March and April|с марта по апрель|between March and April"},
}

var noPeriods = []string{
	"|May I deploy?|what may break|Theresa May|logging in may fail|step 5 may fail|May 5 workers run at once?",
	"the March on Rome|march of progress|in march of progress|August Kekulé|in August Kekulé's lab|a mail from Jan",
	"в среде разработки|среда выполнения|деплой в среду разработки|выкатили в среду staging|Марта сказала|с Мартой",
	"Black Friday|on Black Friday|every Monday|on Mondays|по понедельникам|каждый понедельник|every March 5",
	"from Monday to Friday|с понедельника по пятницу|перенесли с понедельника на среду|on monday.com",
	"the last week of the sprint|in the last week of the sprint|last year of his reign|his last year in office",
	"the last Friday of the month|в последнюю неделю спринта|за последний год правления|в конце месяца",
	"today's date format|на сегодняшний день|на сегодня|as of today|USA Today|what do we use today?",
	"какую базу мы используем сегодня|do we deploy on Friday?|что будет в пятницу|what will we ship in March",
	"1.2.3|10.5|in 10.5|2024.1.2|version 1.2.2020|on port 2020|in 2000 ms|в 2000 раз|from 2000 to 5000|20260305",
	"\"last week\"|the `in March` flag|«на прошлой неделе»|“what broke yesterday”|the song 'Yesterday'",
	"since:2026-03-01|--since 2026-03-01|2026-03-01-notes.md|daily/2026-03-01|[[2026-03-01]]|03/04/2026",
	"next week|next Tuesday|next March 5|tomorrow|this Friday|this weekend|Friday this week|in 3 days|через неделю",
	"на следующей неделе|2026-10-15|October 20|in March 2027|in 2027|February 30|February 29",
	"in 1989|March 5, 1850|5 марта 1953 года|in May of 1756|between 1980 and 2000|300 years ago|много лет назад",
	"before March 5|until yesterday|до 5 марта|after last week|half a year ago|откатить на неделю назад",
	"sessions last 30 days|will this last a week|on Tuesday in 2000 files|what should be deployed today|even today",
	"in March and June|between March 5 and the release|с понедельника до релиза|yesterday, unlike last month",
}

func read(question string, now time.Time) string {
	p, _ := In(question, now)
	switch {
	case p == nil:
		return ""
	case p.From == p.To:
		return p.From
	}
	return p.From + " " + p.To
}

func TestAQuestionNamesItsDays(t *testing.T) {
	for _, c := range readings {
		for question := range strings.SplitSeq(c.questions, "|") {
			if got := read(question, wednesday); got != c.days {
				t.Errorf("%q: got %q, want %q", question, got, c.days)
			}
		}
	}
}

func TestWordsThatMayMeanSomethingElseNameNone(t *testing.T) {
	for question := range strings.SplitSeq(strings.Join(noPeriods, "|"), "|") {
		if p, rest := In(question, wednesday); p != nil || rest != question {
			t.Errorf("%q: got %v and %q", question, p, rest)
		}
	}
}

func TestTheRestLacksTheTimeAndItsPreposition(t *testing.T) {
	for question, want := range map[string]string{
		"what did we decide on Tuesday?":           "what did we decide?",
		"In March, who chose Redis?":               "who chose Redis?",
		"что мы решили на прошлой неделе про кеш":  "что мы решили про кеш",
		"Ёлка с 3 по 10 марта 2026 г. by:codex":    "Ёлка by:codex",
		`"last week" in the past 3 days in:wiki/a`: `"last week" in:wiki/a`,
		"yesterday's standup":                      "standup",
		"yesterday":                                "",
	} {
		if _, rest := In(question, wednesday); rest != want {
			t.Errorf("%q: got %q, want %q", question, rest, want)
		}
	}
}

func TestTheEdgesOfTheCalendar(t *testing.T) {
	for _, c := range []struct{ zone, now, question, days string }{
		{"Asia/Tokyo", "2026-03-02 00:10", "today", "2026-03-02"},
		{"America/Los_Angeles", "2026-03-01 23:50", "this week", "2026-02-23 2026-03-01"},
		{"Europe/Berlin", "2026-03-30 00:30", "yesterday", "2026-03-29"},
		{"Europe/Berlin", "2026-10-25 23:30", "yesterday", "2026-10-24"},
		{"America/Santiago", "2026-09-07 00:30", "yesterday", "2026-09-06"}, // a day that has no midnight
		{"UTC", "2026-03-31 12:00", "last month", "2026-02-01 2026-02-28"},
		{"UTC", "2026-03-31 12:00", "the past month", "2026-02-28 2026-03-31"},
		{"UTC", "2026-05-31 12:00", "in April", "2026-04-01 2026-04-30"},
		{"UTC", "2026-01-01 12:00", "last week", "2025-12-22 2025-12-28"},
		{"UTC", "2026-01-01 12:00", "last quarter", "2025-10-01 2025-12-31"},
		{"UTC", "2026-01-01 12:00", "в декабре", "2025-12-01 2025-12-31"},
		{"UTC", "2026-01-01 12:00", "in January", "2026-01-01"},
		{"UTC", "2028-03-01 12:00", "вчера", "2028-02-29"},
		{"UTC", "2028-02-29 12:00", "the past year", "2027-02-28 2028-02-29"},
		{"UTC", "2029-01-10 12:00", "29 февраля", "2028-02-29"},
		{"UTC", "2026-10-18 12:00", "last weekend", "2026-10-10 2026-10-11"},
		{"UTC", "2026-10-18 12:00", "this weekend", "2026-10-17 2026-10-18"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, err := time.ParseInLocation("2006-01-02 15:04", c.now, zone)
		if err != nil {
			t.Fatal(err)
		}
		if got := read(c.question, now); got != c.days {
			t.Errorf("%q at %s in %s: got %q, want %q", c.question, c.now, c.zone, got, c.days)
		}
	}
}

func TestADayIsInsideOrSomeDaysAway(t *testing.T) {
	p := &Period{From: "2028-03-01", To: "2028-03-31"}
	for day, want := range map[string]int{
		"2028-02-28": 2, "2028-03-01": 0, "2028-03-31": 0, "2028-04-01": 1, "": math.MaxInt32,
	} {
		if got := p.DaysAway(day); got != want || p.Has(day) != (want == 0) {
			t.Errorf("%q: %d days away, want %d; has it: %t", day, got, want, p.Has(day))
		}
	}
	var none *Period
	if none.Has("2028-03-01") || none.DaysAway("2028-03-01") != math.MaxInt32 {
		t.Error("a day is near no period")
	}
}

func FuzzIn(f *testing.F) {
	for _, c := range readings {
		for question := range strings.SplitSeq(c.questions, "|") {
			f.Add(question, uint16(0))
		}
	}
	f.Fuzz(func(t *testing.T, question string, daysLater uint16) {
		now := wednesday.AddDate(0, 0, int(daysLater))
		p, rest := In(question, now)
		if len(rest) > len(question) || p == nil && rest != question {
			t.Errorf("the rest is %q", rest)
		}
		if p != nil && (p.From > p.To || p.To > now.Format(time.DateOnly)) {
			t.Errorf("the period is %v", *p)
		}
	})
}

func BenchmarkAnOrdinaryQuestion(b *testing.B) {
	for b.Loop() {
		In("which database does the server run on?", wednesday)
		In("на какой базе данных работает сервер?", wednesday)
	}
}
