package search_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/fixture/toymodel"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/team/say"
	"nexus/search"
)

func embedded(t *testing.T, notes map[string]string) library {
	l := newLibrary(t, notes)
	l.Model = toymodel.Install(t)
	l.Check(search.Embed(t.Context(), l.Snapshot(), l.options()))
	return l
}

var pets = map[string]string{
	"dog":   "Собака любит корм, и собаке он нужен весь день.",
	"puppy": "A puppy needs food. Feed the puppy.",
	"cat":   "Кошка спит на солнце весь день.",
	"code":  "Call walk_dog 42 times.",
}

func TestAQuestionFindsTheOtherLanguage(t *testing.T) {
	l := embedded(t, pets)
	l.expectEach(t, map[string]string{
		"cat":              "cat",
		"where is the cat": "cat",
		"bread":            "",
		`"кошка"`:          "cat",
		`"puppy"`:          "puppy",
		"food -корм":       "puppy",
		"cat_food":         "cat puppy", // by a file's name and by a word, and not by their meaning
		"42":               "code",
	})
	a := l.ask("food")
	expect.Equal(t, "results", namesIn(a), "puppy dog")
	expect.Equal(t, "also", a.Also, []search.Also{{Word: "food", As: "корм"}})
	expect.Text(t, a.Results[1].Snippet, "любит **корм**,")
	expect.Equal(t, "pending", a.Pending, 0)
	expect.Equal(t, "by words", namesIn(l.answer(search.Query{Text: "food", Words: true})), "puppy")
}

func TestLikeFindsTheTwinInTheOtherLanguage(t *testing.T) {
	l := embedded(t, pets)
	q := search.Query{Like: l.Snapshot().File("wiki/puppy.md"), Limit: 1}
	expect.Equal(t, "by meaning", namesIn(l.answer(q)), "dog")
	q.Words = true
	expect.Equal(t, "by words", namesIn(l.answer(q)), "")
}

func TestOneCommonWordOfAnotherSubjectIsNoAnswer(t *testing.T) {
	l := embedded(t, map[string]string{"a": "The dog wants a schedule.", "b": "A schedule for the cat."})
	const question = "schedule for baking sourdough bread"
	expect.Equal(t, "by meaning", namesIn(l.ask(question)), "")
	expect.Equal(t, "by words", len(l.answer(search.Query{Text: question, Words: true}).Results), 2)
}

func TestWhatIsNotEmbeddedIsCountedAndRanksNoLower(t *testing.T) {
	l := embedded(t, map[string]string{"old": "A dog and a walrus, and a few words more."})
	l.Save("wiki/new.md", "A dog and a walrus, and a few words.")
	unlock := testvault.Must(disk.Lock(t.Context(), store.Store{Root: l.Root}.StatePath("vectors.lock"), 0))
	a := l.ask("dog walrus")
	unlock()
	expect.Equal(t, "while another process embeds", fmt.Sprint(namesIn(a), ", ", a.Pending), "new old, 1")
	expect.Equal(t, "once a search has caught up", l.ask("dog").Pending, 0)
}

func TestWhatWordsFindForCertainStays(t *testing.T) {
	l := embedded(t, map[string]string{"number": "The cat has the tag 4711."})
	testvault.Must(l.As("owner").Say(t.Context(), say.Request{Text: "Kubernetes is postponed"}))
	l.expectEach(t, map[string]string{"who baked bread for invoice 4711": "number", "4712": ""})
	inLog := search.Filter{In: []string{"log.md"}}
	a := l.answer(search.Query{Text: "почему хлеб не пекут в кубернетес", Filter: inLog})
	expect.Text(t, fmt.Sprint(a.Results), "is postponed")
}

func TestANoteIsFoundByTheNameOfItsFile(t *testing.T) {
	l := embedded(t, map[string]string{"Blade Runner": "---\nrating: 7\n---\nThe cat liked all of it."})
	l.expectEach(t, map[string]string{"blade runner bread": "Blade Runner"})
}

func TestANearlyEmptyNoteHasNoGist(t *testing.T) {
	l := embedded(t, map[string]string{"empty": "", "short": "dog2", "long": "dog2 is what this note has."})
	l.expectEach(t, map[string]string{"собака": "long"})
}

func TestAnOpeningThatSaysNothingDoesNotDecide(t *testing.T) {
	filler := strings.Repeat("Ann: Other words stand here.\nBob: So they do.\n", 60)
	l := embedded(t, map[string]string{
		"a": "Ann: Hi! How is the puppy?\n" + filler + "Ann: A walrus met a dog.",
		"z": "Ann: Hi! How is the cat?\n" + filler + "Ann: A walrus met a dog. That walrus!",
	})
	l.expectEach(t, map[string]string{"dog walrus": "z a"})
}

func TestADamagedModelFallsBackToWords(t *testing.T) {
	l := embedded(t, pets)
	data := testvault.Must(os.ReadFile(l.Model.File()))
	data[len(data)/2]++
	l.Check(os.WriteFile(l.Model.File(), data, 0o666))
	a := l.ask("food")
	expect.Equal(t, "results", namesIn(a), "puppy")
	expect.Text(t, a.Fallback, "damaged", "!\n")
	expect.Equal(t, "by words", l.answer(search.Query{Text: "food", Words: true}).Fallback, "")
}
