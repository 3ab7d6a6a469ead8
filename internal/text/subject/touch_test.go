package subject

import (
	"math"
	"strings"
	"testing"
)

func touches(prompt string, sense Sense) float64 {
	const sentence = "Caching sessions in SQLite was abandoned, because of locks"
	index := NewReader(nil).Index(append([]string{sentence}, sentences...))
	return index.Prompt(prompt).Touches(0, sentence, sense)
}

func TestWhichOfTwoPromptsTouchesMore(t *testing.T) {
	log := strings.Repeat("nothing of note ", 5000)
	for _, c := range []struct{ why, more, less string }{
		{"a name", "add SQLite", "add sessions"},
		{"the word itself", "add SQLite", "add sqlite3"},
		{"a part of a word", "add sqlite3", "add walruses"},
		{"the other script", "добавь кэшинг", "добавь моржей"},
		{"its kind", "add Postgres", "add walruses"},
		{"the claim", "add sessions", "add locks"},
		{"what was given up, and not how", "add sessions", "it was abandoned"},
		{"a proposal", "let's add SQLite", "add SQLite"},
		{"no chore", "SQLite", "fix SQLite"},
		{"no word of everyday work", "sessions", "show sessions"},
		{"no one spot", "SQLite", "SQLite in open_store"},
		{"what is asked, and not what is pasted", "why sessions?", "why?\n```\nSQLite sessions\n```"},
		{"a numbered list", "Plan:\n  1. SQLite", "Plan:\n  1 | SQLite"},
		{"the last paragraph's manner", "The test is fixed.\r\n\r\nAdd SQLite", "The test is fixed. Add SQLite"},
		{"the ends of a long prompt", log + "SQLite", log + "SQLite " + log},
	} {
		more, less := touches(c.more, Sense{}), touches(c.less, Sense{})
		if more <= less {
			t.Errorf("%s should count: got %.2f against %.2f", c.why, more, less)
		}
	}
}

func TestPolitenessSaysNothing(t *testing.T) {
	plain, polite := touches("show sessions", Sense{}), touches("Can you show sessions, please?", Sense{})
	if plain != polite {
		t.Errorf("got %.2f against %.2f", polite, plain)
	}
}

func TestWhatTheModelAddsToAPrompt(t *testing.T) {
	sensed := func(cosine, proposes float64) Sense {
		return Sense{Cosine: func(int) (float64, bool) { return cosine, cosine != 0 }, Proposes: proposes}
	}
	const prompt = "show sessions"
	byWords := touches(prompt, Sense{})
	for why, holds := range map[string]bool{
		"what is near rises":                     touches(prompt, sensed(0.6, 0)) > byWords,
		"what is far falls":                      touches(prompt, sensed(0.05, 0)) < byWords,
		"a chore falls":                          touches(prompt, sensed(0.6, -3)) < touches(prompt, sensed(0.6, 0)),
		"a sure proposal counts as a likely one": touches(prompt, sensed(0.6, 50)) == touches(prompt, sensed(0.6, 10)),
		"what is not embedded goes by words":     touches(prompt, sensed(0, -3)) == byWords,
		"a name outweighs its doubt":             touches("SQLite", sensed(0.01, -9)) > 0,
		"what shares no word must be near":       math.IsInf(touches("let's go", sensed(0.3, 9)), -1),
		"no word need be shared":                 touches("keep logins in a file", sensed(0.8, 3)) > 0,
	} {
		if !holds {
			t.Errorf("it should hold that %s", why)
		}
	}
}

func TestTheGistOfAPrompt(t *testing.T) {
	index := NewReader(nil).Index(sentences)
	for prompt, want := range map[string]string{
		"давай дальше":                                    "",
		"cache\ninvoices\n```\ncode\n```":                 "cache invoices",
		"cache " + strings.Repeat("so ", 99) + "invoices": "cache " + strings.Repeat("so ", 26) + "invoices",
	} {
		if got := index.Prompt(prompt).Gist(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// A prompt of as many different words as are read, beside an index that has both scripts.
func BenchmarkPrompt(b *testing.B) {
	index := NewReader(nil).Index(append(strings.Fields(generalRussian+kindsFile), sentences...))
	for b.Loop() {
		index.Prompt(kindsFile)
	}
}

func TestAStopWordIsNoStem(t *testing.T) {
	if NewReader(nil).Index(sentences).Prompt("проверка при входе").sharedWith("Приём отвергли").words > 0 {
		t.Error("при is taken for приём")
	}
}

func TestARussianPrefixMakesAnotherWord(t *testing.T) {
	index := NewReader(nil).Index(sentences)
	for prompt, want := range map[string]bool{"после сохранения": false, "нужно видеохранение": true} {
		if got := index.Prompt(prompt).sharedWith("Хранение отвергли").words > 0; got != want {
			t.Errorf("%q shares a word: %v", prompt, got)
		}
	}
}

func FuzzAnyPromptHasOdds(f *testing.F) {
	for _, seed := range []string{"", "\n\n", "Let's add SQLite", "давай кэшинг\r\n\r\n\xd0", "```\n  1. 缓存"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		if odds := touches(prompt, Sense{}); math.IsNaN(odds) || math.IsInf(odds, 1) {
			t.Errorf("the odds are %g", odds)
		}
	})
}
