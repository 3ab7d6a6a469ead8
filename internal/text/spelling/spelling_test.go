package spelling_test

import (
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
