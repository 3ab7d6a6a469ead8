package excerpt

import (
	"strings"
	"testing"
	"unicode/utf8"

	"nexus/internal/fixture/expect"
)

func TestASnippetIsWholeSentences(t *testing.T) {
	long := "It goes on" + strings.Repeat(" and on", 25) + "."
	for _, c := range []struct{ text, want string }{
		{"First one.\u00a0Second has the WORD. Third. Fourth.", "Second has the WORD. Third."},
		{
			"Before. The WORD is in a sentence that can stand by itself here. " + long,
			"The WORD is in a sentence that can stand by itself here.",
		},
		{
			"By Wu et al. (2021), e.g. Fig. 3, the WORD is 3.5 m.",
			"By Wu et al. (2021), e.g. Fig. 3, the WORD is 3.5 m.",
		},
		{"Как писал А. С. Пушкин, т. е. WORD! «Ещё.» Третье.", "Как писал А. С. Пушкин, т. е. WORD! «Ещё.»"},
		{"Gone.[^1] A line that is\r\nwrapped at the WORD\r\nends.", "A line that is wrapped at the WORD ends."},
		{"- one\n- **two** has [[a/b|the WORD]][^src]\n\n# Next", "two has the WORD"},
		{"> Gone. A quoted\n> WORD here.", "A quoted WORD here."},
		{"## The WORD\n\nWhat is under it. And more.", "The WORD: What is under it."},
		{"1. The WORD is [first. Or not](x.md).", "1. The WORD is first. Or not."},
		{"第一句。第二句有WORD。", "第二句有WORD。"},
	} {
		expect.Equal(t, c.text, At(c.text, strings.Index(c.text, "WORD"), 300), c.want)
	}
}

func TestASentenceThatIsTooLongShowsItsPlace(t *testing.T) {
	text := strings.Repeat("слово ", 900) + "**a [bold WORD](x.md)**" + strings.Repeat(" слово", 900)
	got := At(text, strings.Index(text, "WORD"), 100)
	expect.Text(t, got, "…слово", " a bold WORD слово")
	expect.Equal(t, "letters", utf8.RuneCountInString(got) <= 100, true)
}

func TestTheStartIsProse(t *testing.T) {
	const body = "\n# Title\n![[cover.png]]\n[[Home]] | [[Up]]\n#tag\n\n" +
		"**Tea** is a [drink](https://x.org).\n## More\n- hot"
	expect.Text(t, body[Opening(body):][:7], "**Tea**")
	expect.Equal(t, "start", Start(body), "Tea is a drink. hot")
}

func TestTheShapeOfALineAndOfABody(t *testing.T) {
	for line, want := range map[string]bool{
		"- [[Tea]] — a drink": true, "1. **[Tea](x.md)**": true, "[^1]: A book": true, "[[A]], [[B]]": true,
		"[[Tea]] is a drink": false, "- [ ] buy [[Tea]]": false, "- see [[Tea]]": false,
	} {
		expect.Equal(t, line, IsPointer("Above\n"+line, 8), want)
	}
	for body, want := range map[string]bool{
		"Ann: Hi\nBob: Hello\nAnn: So\nBob: Yes":                  true,
		"[9:00] **Аня:** да\n**Боря**: нет\nАня: да\nБоря: нет":   true,
		"user: One. assistant: Two! user: Three? assistant: Four": true,
		"# Monday\nOh, hi Mel! Long time.":                        true,
		"This is high time. Hello is a word.":                     false,
		"Source: one\nText\nSource: two\nNote: three":             false,
	} {
		expect.Equal(t, body, IsDialogue(body), want)
	}
}

func FuzzAt(f *testing.F) {
	f.Add("# A\n\n> b. C\r\n- [[d|e]]。\xff", 5)
	f.Fuzz(func(t *testing.T, text string, at int) {
		at = min(max(at, 0), len(text))
		if got := At(text, at, 40); !utf8.ValidString(got) || utf8.RuneCountInString(got) > 40 {
			t.Errorf("got %q", got)
		}
		if Opening(text) > len(text) || !utf8.ValidString(Start(text)) {
			t.Errorf("the start is %q", Start(text))
		}
	})
}
