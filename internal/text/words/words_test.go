package words_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nexus/internal/text/words"
)

func TestHowTextIsSplit(t *testing.T) {
	// A compound word stands in brackets.
	for text, want := range map[string]string{
		"":                        "",
		"Tea, чай — 42!":          "Tea чай 42",
		"well-known":              "well known",
		"go.mod":                  "go mod [go.mod]",
		"max_note_bytes and a.b":  "max note bytes [max_note_bytes] and a b [a.b]",
		"The end. Next":           "The end Next",
		"C++ and C#":              "C++ and C#",
		"a#b tea#":                "a b tea",
		"Anna's cat’s o'sullivan": "Anna cat o sullivan",
		"cafe\u0301 \u0301x":      "cafe\u0301 x",
		"東京都":                     "東 京 [東京] 都 [京都]",
		"東 京go":                   "東 京 go",

		strings.Repeat("a", 80):        strings.Repeat("a", 80),
		strings.Repeat("a", 81) + " b": "b",
	} {
		var found []string
		words.Scan(text, func(w words.Word) {
			word := text[w.Start:w.End]
			if w.Compound {
				word = "[" + word + "]"
			}
			found = append(found, word)
		})
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%q is split into %q, want %q", text, got, want)
		}
	}
}

func TestFoldingDropsCaseAndAccents(t *testing.T) {
	for word, want := range map[string]string{
		"TEA":          "tea",
		"Ёлка":         "елка",
		"Чай":          "чай",
		"чаи\u0306":    "чай",
		"за\u0301мок":  "замок",
		"Café":         "cafe",
		"Straße":       "strasse",
		"Łódź":         "lodz",
		"ﬁle":          "file",
		"soft\u00adly": "softly",
		"한국":           "한국",
	} {
		if got := words.Fold(word); got != want {
			t.Errorf("Fold(%q) is %q, want %q", word, got, want)
		}
	}
}

// Indexes hold these terms, so a change here needs a new Version.
func TestTheFormsOfAWordShareOneTerm(t *testing.T) {
	for want, forms := range map[string][]string{
		"run":    {"run", "Runs", "running"},
		"заметк": {"заметка", "Заметки", "заметками"},
		"елк":    {"Ёлка", "елки"},
		"cafe":   {"Café", "cafes"},
		"йод":    {"Йод", "и\u0306ода"},
		"utf8s":  {"UTF8s"}, // in neither language, so it is only folded
	} {
		for _, word := range forms {
			if got := words.Term(word); got != want {
				t.Errorf("Term(%q) is %q, want %q", word, got, want)
			}
			initial := words.Initial(want)
			if got := words.Initial(word); got != initial {
				t.Errorf("Initial(%q) is %q, want %q, as of its term", word, got, initial)
			}
		}
	}
}

func TestAnInitialIsFolded(t *testing.T) {
	for word, letter := range map[string]string{"Tea": "t", "Чай": "ч", "Ёж": "е", "Йод": "и", "Éa": "e", "42": "4"} {
		want, _ := utf8.DecodeRuneInString(letter)
		if got := words.Initial(word); got != want {
			t.Errorf("Initial(%q) is %q, want %q", word, got, want)
		}
	}
}

func TestTermsLeaveOutCompounds(t *testing.T) {
	const text = "Reading go.mod"
	want := []string{"read", "go", "mod"}
	if got := words.Terms(text); !slices.Equal(got, want) {
		t.Errorf("Terms(%q) are %q, want %q", text, got, want)
	}
}

func TestWhichScriptAWordIsIn(t *testing.T) {
	type script struct{ english, russian, cjk bool }
	for word, want := range map[string]script{
		"tea":  {english: true},
		"чай":  {russian: true},
		"茶":    {cjk: true},
		"teaч": {},
		"4x":   {},
		"":     {},
	} {
		if got := (script{words.English(word), words.Russian(word), words.Unspaced(word)}); got != want {
			t.Errorf("%q is %+v, want %+v", word, got, want)
		}
	}
}

func TestIsCode(t *testing.T) {
	for text, want := range map[string]bool{
		"4711": true, "8080?": true, "--force": true, "(go.mod)": true, "a_b": true, "ERR-42": true, "`ls`": true,
		"word.": false, "well-known": false, "2015-го": false, "edit go.mod": false,
	} {
		if words.IsCode(text) != want {
			t.Errorf("%q is code: %v", text, !want)
		}
	}
}
