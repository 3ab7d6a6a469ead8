package subject

import (
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/words"
)

var sentences = []string{
	"Use SQLite, since it needs no server",
	"Deployment is by hand on Fridays",
	"Список ошибок хранится неделю",
	"Export each report as a PDF",
	"Tabs, not spaces, because the deployment script chokes on them",
}

func best(matches []Match) string {
	if len(matches) == 0 {
		return ""
	}
	return sentences[matches[0].Text]
}

func anyText(int) bool { return true }

func TestWhichSentenceAnswers(t *testing.T) {
	index := NewReader(nil).Index(sentences)
	for question, want := range map[string]string{
		"how do we deploy?":      sentences[1], // a word's kin, and a claim before a reason
		"где ошибки?":            sentences[2], // a vowel that drops out
		"PDFs":                   sentences[3],
		"which database?":        sentences[0], // a kind of thing
		"какая у нас СУБД?":      sentences[0],
		"what is it?":            "",
		"the colour of a walrus": "",
	} {
		expect.Equal(t, question, best(index.Answering(question, Sense{}, 1, anyText)), want)
	}
}

func TestAChoiceIsLikeAnotherOfItsKind(t *testing.T) {
	index := NewReader(nil).Index(sentences)
	expect.Equal(t, "the likest", best(index.Like("Switch to Postgres", anyText)), sentences[0])
}

func TestClaim(t *testing.T) {
	for text, want := range map[string]string{
		"Use raster tiles, because they spare the battery": "Use raster tiles",
		"Database: we use SQLite; it needs no server":      "Database: we use SQLite",
		"Берём растровые плитки, потому что так быстрее":   "Берём растровые плитки",
		"Pin go.mod to 1.26": "Pin go.mod to 1.26",
	} {
		expect.Equal(t, text, Claim(text), want)
	}
}

func TestEachListedWordIsOfOneKind(t *testing.T) {
	for line := range strings.Lines(kindsFile) {
		members := strings.Fields(line)
		if len(members) == 0 || members[0] == "#" {
			continue
		}
		for _, word := range members {
			expect.Equal(t, word, kinds().of(word, words.Term(word)), kindMark+members[0])
		}
	}
}

func TestWhatWasSavedIsNotReadAgain(t *testing.T) {
	saved := NewReader(nil).Save(sentences[:3])
	want := NewReader(nil).Index(sentences).Like("Deploy SQLite", anyText)
	for _, row := range []struct {
		name  string
		saved []byte
		fresh int
	}{
		{"whole", saved, 2},
		{"cut short", saved[:len(saved)-3], 5},
		{"of other rules", append([]byte("x"), saved[1:]...), 5},
	} {
		r := NewReader(row.saved)
		index := r.Index(sentences)
		expect.Equal(t, row.name+": read", r.Fresh, row.fresh)
		expect.Equal(t, row.name+": matches", index.Like("Deploy SQLite", anyText), want)
	}
}
