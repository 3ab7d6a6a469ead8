package spelling_test

import (
	"fmt"
	"testing"

	"nexus/internal/text/spelling"
)

func TestTheLongerAWordTheMoreSlipsItMayHave(t *testing.T) {
	known := []string{"a", "add", "Status", "successor", "чай", "cat", "car"}
	for _, c := range []struct {
		word, nearest string
		slip          bool
	}{
		{"STATUS", "Status", true},
		{"b", "a", false},          // one letter allows none
		{"adx", "add", true},       // up to four allow one
		{"xddx", "add", false},     // and no more
		{"stauts", "Status", true}, // longer ones allow two
		{"suxxexsor", "successor", false},
		{"чаи", "чай", true}, // letters count, and not bytes
		{"чхх", "чай", false},
		{"cap", "cat", true}, // of equals, the first
	} {
		if nearest, slip := spelling.Nearest(c.word, known); nearest != c.nearest || slip != c.slip {
			t.Errorf("%q gives %q, %v, want %q, %v", c.word, nearest, slip, c.nearest, c.slip)
		}
	}
}

func TestWithNoKnownWordsNothingIsNear(t *testing.T) {
	if nearest, slip := spelling.Nearest("word", nil); nearest != "" || slip {
		t.Errorf("it gives %q, %v, want nothing", nearest, slip)
	}
}

func TestIsWord(t *testing.T) {
	for word, want := range map[string]bool{
		"safe": true, "logins": true, "colour": true, "ошибок": true, "елками": true,
		"databse": false, "qeueu": false,
	} {
		if spelling.IsWord(word) != want {
			t.Errorf("%s is a word: %v", word, !want)
		}
	}
	passing := 0
	for i := range 10_000 {
		if spelling.IsWord(fmt.Sprint("zq", i)) {
			passing++
		}
	}
	if passing > 150 {
		t.Errorf("%d of 10,000 pieces of nonsense pass for words", passing)
	}
}
