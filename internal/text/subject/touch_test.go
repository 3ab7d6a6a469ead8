package subject

import (
	"strings"
	"testing"
)

func TestWhichOfTwoPromptsTouchesMore(t *testing.T) {
	const sentence = "Caching sessions in SQLite was abandoned, because of locks"
	index := NewReader(nil).Index(append([]string{sentence}, sentences...))
	log := strings.Repeat("nothing of note ", 5000)
	for _, c := range []struct{ why, more, less string }{
		{"a name", "add SQLite", "add sessions"},
		{"the word itself", "add SQLite", "add sqlite3"},
		{"a part of a word", "add sqlite3", "add walruses"},
		{"its kind", "add Postgres", "add walruses"},
		{"the claim", "add sessions", "add locks"},
		{"what was given up, and not how", "add sessions", "it was abandoned"},
		{"a proposal", "let's add SQLite", "add SQLite"},
		{"no chore", "SQLite", "fix SQLite"},
		{"no one spot", "SQLite", "SQLite in open_store"},
		{"what is asked, and not what is pasted", "why sessions?", "why?\n```\nSQLite sessions\n```"},
		{"the ends of a long prompt", log + "SQLite", log + "SQLite " + log},
	} {
		more, less := index.Prompt(c.more).Touches(sentence), index.Prompt(c.less).Touches(sentence)
		if more <= less {
			t.Errorf("%s should count: got %.2f against %.2f", c.why, more, less)
		}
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
