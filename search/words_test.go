package search_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/record"
	"nexus/internal/text/filename"
	"nexus/search"
)

// library is a vault whose notes are known by their names.
type library struct{ *testvault.Vault }

func newLibrary(t *testing.T, notes map[string]string) library {
	t.Parallel()
	l := library{testvault.English(t)}
	for name, text := range notes {
		l.Save("wiki/"+name+".md", text)
	}
	return l
}

func (l library) options() search.Options {
	return search.Options{Now: l.Now, ModelDir: string(l.Model)}
}

func (l library) answer(q search.Query) search.Answer {
	index := testvault.Must(search.Open(l.Snapshot(), l.options()))
	defer index.Close()
	if len(q.Filter.In) == 0 {
		q.Filter.In = []string{"wiki", "raw"}
	}
	return testvault.Must(index.Search(q))
}

func (l library) ask(text string) search.Answer { return l.answer(search.Query{Text: text, Limit: 10}) }

func namesIn(a search.Answer) string {
	var names []string
	for _, r := range a.Results {
		names = append(names, filename.Stem(r.Path))
	}
	return strings.Join(names, " ")
}

func (l library) expectEach(t *testing.T, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		expect.Equal(t, text, namesIn(l.ask(text)), want)
	}
}

func TestANameIsFoundInEitherScript(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"a": "Собираем образы в докере.", "b": "Images are built in Docker.",
		"c": "Manchester is wet, says `ask manchester` at manchester.org.",
		"d": "Играем в покер.",
	})
	l.expectEach(t, map[string]string{
		"Docker": "b a", "докер": "a b", "в Манчестере": "c", `"докер"`: "a", "Docker -докер": "b", "docker_file": "b",
		"`Docker`": "b", "Docker-7": "b", "--docker": "b",
	})
	a := l.ask("Манчестер")
	expect.Equal(t, "also", a.Also, []search.Also{{Word: "Манчестер", As: "Manchester"}})
	expect.Equal(t, "snippet", a.Results[0].Snippet, "**Manchester** is wet, says `ask manchester` at manchester.org.")
	expect.Equal(t, "corrections", len(a.Corrections), 0)
}

func TestARepeatedWordCountsAgain(t *testing.T) {
	l := newLibrary(t, map[string]string{"a": "A heron.", "z": "A walrus."})
	l.expectEach(t, map[string]string{
		"is a walrus a heron":                        "a z",
		"is a walrus a heron, and does a walrus fly": "z a",
	})
}

func TestATicketCountsWhole(t *testing.T) {
	l := newLibrary(t, map[string]string{"a": "ERR-43 came 42 times.", "z": "Then, on one of those days, came ERR-42."})
	l.expectEach(t, map[string]string{"ERR-42 came": "z a"})
}

func TestOnlyATypoIsCorrected(t *testing.T) {
	l := newLibrary(t, map[string]string{"a": "He says that logics differ. Белка ест булку."})
	l.expectEach(t, map[string]string{"safe": "", "logins": "", "балка": "", "lgoics": "a", "белак": "a"})
	expect.Equal(t, "correction", l.ask("difefr").Corrections, []search.Correction{{From: "difefr", To: "differ"}})
}

func TestAVowelMayDropOut(t *testing.T) {
	l := newLibrary(t, map[string]string{"a": "Много цапель и окон.", "b": "Одно окно, одна цапля."})
	l.expectEach(t, map[string]string{"цапля": "b a", "цапель": "a b", "окна": "b a", "окон": "a b"})
}

func TestUnspacedScriptsAreFound(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"thai": "วันนี้ฝนตกหนักมากที่กรุงเทพ", "other": "แมวชอบกินปลา",
		"lao": "ຂ້ອຍຮັກພາສາລາວ", "khmer": "ខ្ញុំចូលចិត្តភាសាខ្មែរ",
	})
	for word, want := range map[string]string{"กรุงเทพ": "thai", "ปลา": "other", "ພາສາ": "lao", "ភាសា": "khmer"} {
		first, _, _ := strings.Cut(namesIn(l.ask(word)), " ")
		expect.Equal(t, word, first, want)
	}
	l.expectEach(t, map[string]string{`"ฝนตก"`: "thai", `"ตกฝน"`: ""})
}

func TestAQuestionLeadsToTheDefinition(t *testing.T) {
	const links = "\n## See also\n- [[a]] — beats Autoformer, since Autoformer is slow\n- [[b]] — extends Autoformer\n"
	l := newLibrary(t, map[string]string{
		"autoformer": "# Autoformer\n\n![[chart.png]]\nA model that forecasts[^1].\n" + links,
		"glossary":   "# Terms\nSome say Autoformer, Autoformer.\n\n## Autoformer\nA forecaster.\n",
		"timesnet":   "# TimesNet\nIt follows Autoformer.\n" + links,
	})
	want := map[string]string{
		"autoformer": "A model that forecasts.", "glossary": "Autoformer: A forecaster.",
		"timesnet": "It follows Autoformer.",
	}
	for _, question := range []string{"what is Autoformer", "что такое Autoformer?"} {
		got := map[string]string{}
		for _, r := range l.ask(question).Results {
			got[filename.Stem(r.Path)] = r.Snippet
		}
		expect.Equal(t, question, got, want)
	}
}

func TestSnippetsKeepToTheAnswersBudget(t *testing.T) {
	sentence := "The walrus" + strings.Repeat(" goes on", 40) + "."
	notes := map[string]string{}
	for i := range 10 {
		notes[fmt.Sprint(i)] = "Before. " + sentence + " After."
	}
	results := newLibrary(t, notes).ask("walrus").Results
	expect.Equal(t, "the best one", results[0].Snippet, sentence)
	letters := 0
	for _, r := range results {
		letters += len([]rune(r.Snippet))
	}
	if letters > 2200 {
		t.Errorf("ten snippets have %d letters", letters)
	}
}

func TestSourcesDoNotCrowdOutTheirPages(t *testing.T) {
	filler := strings.Repeat("Other words stand here. ", 20)
	l := newLibrary(t, map[string]string{
		"cites": "---\nsources: [\"[[raw/s00]]\"]\n---\nA walrus and a walrus. " + filler,
		"other": "A walrus. " + filler,
	})
	for i := range 70 {
		l.Save(fmt.Sprintf("raw/s%02d.md", i), "A walrus, a walrus, a walrus. "+filler)
	}
	l.Save("raw/detail.md", "The walrus has tusks.")
	names := namesIn(l.ask("walrus"))
	expect.Text(t, names, "cites", "other")
	expect.Equal(t, "a source above its page", strings.Contains(strings.Split(names, "cites")[0], "s00"), false)
	expect.Equal(t, "what only a source says", l.ask("walrus tusks").Results[0].Path, "raw/detail.md")
}

// Today is Monday 2 March 2026.
func TestAQuestionMayNameATime(t *testing.T) {
	dated := func(day, text string) string { return "---\nupdated: " + day + "\n---\n" + text }
	l := newLibrary(t, map[string]string{
		"january":    dated("2026-01-10", "The deploy failed, and the deploy was fixed."),
		"tuesday":    dated("2026-02-24", "We talked of a deploy, among many other things."),
		"2026-02-27": "Lunch.",
		"may":        dated("2025-01-01", "Theresa May may march on 2026-01-10."),
	})
	l.expectEach(t, map[string]string{
		"deploy":              "january tuesday",
		"deploy last Tuesday": "tuesday january",
		"deploy на прошлой неделе":   "tuesday january",
		"deploy in October":          "january tuesday",
		"what happened last week?":   "2026-02-27 tuesday",
		"что было в прошлую пятницу": "2026-02-27",
		"2026-01-10":                       "january may 2026-02-27",
		"Theresa May":                      "may",
		"who may march":                    "may",
		"what did Theresa say in May 2025": "may",
	})
	expect.Equal(t, "period", l.ask("deploy last week").Period, &search.Period{From: "2026-02-23", To: "2026-03-01"})
	expect.Equal(t, "none", l.ask("Theresa May").Period, nil)
}

func TestDaysAreThoseOfTheVaultsZone(t *testing.T) {
	l := library{testvault.New(t, t.TempDir(), "Pacific/Honolulu", "en")} // where it is still Sunday
	for _, r := range []record.RememberRequest{{Text: "Buy green tea", As: "decided"}, {Text: "Coffee is out"}} {
		testvault.Must(l.As("owner").Remember(t.Context(), r))
	}
	l.Save("wiki/a.md", "---\ncreated: 2026-03-01\n---\nA page.")
	anywhere := search.Filter{In: []string{"wiki", "ops"}}
	a := l.answer(search.Query{Text: "what did we decide today", Limit: 1, Filter: anywhere})
	expect.Equal(t, "period", a.Period, &search.Period{From: "2026-03-01", To: "2026-03-01"})
	expect.Text(t, fmt.Sprint(a.Results), "Buy green tea")
}
