package lang_test

import (
	"testing"
	"time"

	"nexus/internal/text/lang"
)

func TestAnyLanguageButRussianSpeaksEnglish(t *testing.T) {
	phrase := lang.Phrase{English: "by %s", Russian: "от %s"}
	for l, want := range map[lang.Lang]string{"en": "by codex", "ru": "от codex", "de": "by codex", "": "by codex"} {
		if got := phrase.In(l, "codex"); got != want {
			t.Errorf("in %q it is %q, want %q", l, got, want)
		}
	}
}

func TestAPhraseWithNoArgumentsIsNoFormat(t *testing.T) {
	phrase := lang.Phrase{English: "100% done"}
	if got := phrase.In(lang.English); got != phrase.English {
		t.Errorf("it is %q, want %q", got, phrase.English)
	}
}

func TestANounAgreesWithItsNumber(t *testing.T) {
	for _, c := range []struct {
		n                int
		english, russian string
	}{
		{0, "0 days", "0 дней"},
		{1, "1 day", "1 день"},
		{2, "2 days", "2 дня"},
		{5, "5 days", "5 дней"},
		{11, "11 days", "11 дней"},
		{14, "14 days", "14 дней"},
		{21, "21 days", "21 день"},
		{104, "104 days", "104 дня"},
		{-2, "-2 days", "-2 дня"},
	} {
		english, russian := lang.English.Count(c.n, lang.Days), lang.Russian.Count(c.n, lang.Days)
		if english != c.english || russian != c.russian {
			t.Errorf("%d gives %q and %q, want %q and %q", c.n, english, russian, c.english, c.russian)
		}
	}
}

func TestDatesAreWrittenInWords(t *testing.T) {
	first := time.Date(2026, 1, 4, 0, 0, 0, 0, time.UTC)
	last := time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		l           lang.Lang
		day         time.Time
		short, long string
	}{
		{lang.English, first, "4 January", "Sunday, 4 January 2026"},
		{lang.Russian, first, "4 января", "воскресенье, 4 января 2026"},
		{lang.Russian, last, "26 декабря", "суббота, 26 декабря 2026"},
	} {
		short, long := c.l.Date(c.day), c.l.LongDate(c.day)
		if short != c.short || long != c.long {
			t.Errorf("%v in %s is %q and %q, want %q and %q", c.day, c.l, short, long, c.short, c.long)
		}
	}
}
