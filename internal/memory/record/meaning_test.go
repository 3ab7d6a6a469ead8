package record_test

import (
	"os"
	"testing"

	"nexus/internal/door/present"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/toymodel"
)

func TestANameIsRecalledInEitherScript(t *testing.T) {
	m := newMemory(t)
	m.decide("Images are built in Docker")
	m.decide("Логотип рисуем сами")
	expect.Equal(t, "in Russian", m.ask("докер"), "Images are built in Docker")
	expect.Equal(t, "in English", m.ask("logotype"), "Логотип рисуем сами")
}

func TestTheModelFindsARecordInTheOtherLanguage(t *testing.T) {
	m := newMemory(t)
	const dogs, bread = "Собак держим дома", "Хлеб печём сами"
	old := m.decide(dogs)
	m.decide(bread)
	expect.Equal(t, "without it", m.ask("what about the dog?"), "")
	m.Model = toymodel.Install(t)
	expect.Equal(t, "with it", m.ask("what about the dog?"), dogs)
	expect.Equal(t, "an identifier", m.ask("dog_id"), "")
	expect.Equal(t, "another subject", m.ask("what about the cat?"), "")

	similar := m.write("A dog eats at night").Similar
	if len(similar) != 1 || similar[0].ID != old {
		t.Errorf("a write points at %v", similar)
	}
	expect.Equal(t, "the reversal first", m.ask("собак держим дома?"), "A dog eats at night; "+dogs)
	expect.Equal(t, "by words", m.recall(asked{Question: "bread", Words: true}), "")
	expect.Equal(t, "in quotes", m.ask(`"bread"`), "")

	m.Check(os.Truncate(m.Model.File(), 100))
	text := present.Recalled(m.answer(coder, asked{Question: "хлеб"}))
	expect.Text(t, text.Result.String()+text.Remarks.String(), bread, "model is damaged")
}

func TestRecallPrefersTheTimeThatIsNamed(t *testing.T) {
	m := newMemory(t)
	const tuesday = "Invoices are checked before the release"
	const later, may = "Release notes are short", "May owns the logo"
	m.decide(tuesday) // 3 March
	m.Now = m.Now.AddDate(0, 0, 5)
	m.decide(later) // Monday 9 March
	m.decide(may)
	for question, want := range map[string]string{
		"release":              later + "; " + tuesday,
		"release last Tuesday": tuesday,
		"release на прошлой неделе":     tuesday + "; " + later, // which is the day after
		"release in January":            later + "; " + tuesday,
		"what did we decide yesterday":  later,
		"какие решения приняли 4 марта": tuesday,
		"what does May own?":            may,
	} {
		expect.Equal(t, question, m.ask(question), want)
	}
	remarks := present.Recalled(m.answer(coder, asked{Question: "release last week"})).Remarks
	expect.Text(t, remarks.String(), "from 2026-03-02 to 2026-03-08")
}
