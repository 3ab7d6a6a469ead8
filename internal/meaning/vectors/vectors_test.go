package vectors

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/toymodel"
	"nexus/internal/meaning/model"
	"nexus/internal/storage/disk"
	"nexus/internal/text/words"
)

type bench struct {
	*testing.T
	model model.Folder
	root  string
}

func newBench(t *testing.T) bench { return bench{t, toymodel.Install(t), t.TempDir()} }

func (b bench) open() *Space {
	b.Helper()
	s, err := Require(b.model, b.root)
	b.check(err)
	b.Cleanup(s.Close)
	return s
}

func (b bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) embed(s *Space, texts ...Text) {
	b.check(s.Embed(b.Context(), texts, 0, func(int, int) {}))
}

func numbered(count int) (texts []Text) {
	for i := range count {
		texts = append(texts, Sentence(fmt.Sprint("dog ", i)))
	}
	return texts
}

func TestAQuestionFindsItsNeighboursAndTexts(t *testing.T) {
	b := newBench(t)
	dog, bread := Sentence("Собаки и puppy"), Sentence("bread, хлеб, dog_food2")
	b.embed(b.open(), dog, bread)
	q := b.open().Ask("dog", []string{"dog", "dog2", "the"})
	near := q.Neighbours("dog")
	expect.Equal(t, "the translation", near[0], words.Neighbour{Stem: "собак", Share: 1})
	if len(near) != 2 || near[1].Stem != "puppi" || near[1].Share > 0.6 {
		t.Errorf("a synonym should follow, and count for less: %v", near)
	}
	expect.Equal(t, "an identifier's", len(q.Neighbours("dog2")), 0)
	ofDog, _ := q.Cosine(dog.Key)
	ofBread, _ := q.Cosine(bread.Key)
	if _, isKnown := q.Cosine(KeyOf("cat")); isKnown || ofDog < 0.99 || ofBread > 0.6 {
		t.Errorf("the cosines are %g and %g, and a text that was never embedded is known: %v", ofDog, ofBread, isKnown)
	}
}

func TestEachStemIsEmbeddedOnceInItsCommonestSpelling(t *testing.T) {
	b := newBench(t)
	s := b.open()
	b.embed(s, Sentence("bread"))
	var got []string
	for _, j := range s.jobsOf([]Text{Sentence("Cats cat 42 of parseConfig bread"), Sentence("cat dogs")}) {
		got = append(got, j.text)
	}
	expect.Equal(t, "jobs", got, []string{"cat", "Cats cat 42 of parseConfig bread", "dogs", "cat dogs"})
}

func TestARunThatIsStoppedGoesOn(t *testing.T) {
	b := newBench(t)
	texts := numbered(500)
	ctx, stop := context.WithCancel(t.Context())
	if err := b.open().Embed(ctx, texts, 0, func(int, int) { stop() }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	s := b.open()
	left := len(s.Pending(texts))
	if left == 0 || left == len(texts) {
		t.Fatalf("%d of %d are pending", left, len(texts))
	}
	b.check(s.Embed(t.Context(), texts, 0, func(_, total int) { expect.Equal(t, "to do", total, left) }))
	expect.Equal(t, "pending", len(b.open().Pending(texts)), 0)
}

func TestCatchingUpWaitsForNobody(t *testing.T) {
	b := newBench(t)
	s := b.open()
	unlock, err := disk.Lock(t.Context(), s.files.StatePath("vectors.lock"), 0)
	b.check(err)
	expect.Equal(t, "while another process embeds", s.CatchUp(numbered(2)), 2)
	unlock()
	expect.Equal(t, "afterwards", s.CatchUp(numbered(2)), 0)
}

func TestSegmentsStayFewAndOldTextsGo(t *testing.T) {
	b := newBench(t)
	s, texts := b.open(), numbered(40)
	for i := range texts {
		s.CatchUp(texts[:i+1])
	}
	if files := disk.List(s.chain.dir); len(files) > 5 || len(s.Pending(texts)) > 0 {
		t.Errorf("the files are %q, and %d texts are pending", files, len(s.Pending(texts)))
	}
	b.embed(s, texts[:10]...)
	expect.Equal(t, "gone", len(s.Pending(texts)), 30)
	if cosine, _ := s.Ask("собака", nil).Cosine(texts[0].Key); cosine < 0.99 {
		t.Errorf("after its merges a vector has the cosine %g", cosine)
	}
}

func TestWhatFollowsALostSegmentIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"deleted": os.Remove,
		"rotten":  rot,
		"cut":     func(path string) error { return os.Truncate(path, 100) },
	} {
		b := newBench(t)
		s, texts := b.open(), numbered(21)
		b.embed(s, texts[:20]...)
		b.embed(s, texts...) // whose one word is in the first segment
		first := filepath.Join(s.chain.dir, slices.Min(disk.List(s.chain.dir)))
		s.chain.close()
		b.check(damage(first))
		s = b.open()
		expect.Equal(t, name, len(s.Pending(texts)), 21)
		b.embed(s, texts...)
		expect.Equal(t, name+", neighbours", len(s.Ask("", []string{"собака"}).Neighbours("собака")), 1)
	}
}

func TestAModelThatShouldBeThereIsMissedInOneLine(t *testing.T) {
	b := newBench(t)
	fallback := func() string {
		s, line := Open(b.model, b.root)
		s.Close()
		return line
	}
	s, _ := Open(b.model, b.root)
	b.embed(s, Sentence("dog"))
	s.Close()
	expect.Equal(t, "sound", fallback(), "")
	b.check(os.Truncate(b.model.File(), 1000))
	expect.Text(t, fallback(), "damaged", "doctor")
	b.check(os.Remove(b.model.File()))
	expect.Text(t, fallback(), "missing")
	b.check(Remove(b.root))
	expect.Equal(t, "never used here", fallback(), "")
}

// rot changes a file's last vectors, and keeps its time.
func rot(path string) error {
	info, statErr := os.Stat(path)
	data, readErr := os.ReadFile(path)
	data[len(data)-100]++
	writeErr := os.WriteFile(path, data, 0o666)
	return errors.Join(statErr, readErr, writeErr, os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func TestALargeNoteHoldsUpNoQuestion(t *testing.T) {
	large := Sentence("cat")
	large.Size = 1 << 20
	expect.Equal(t, "pending", newBench(t).open().CatchUp([]Text{large, Sentence("dog")}), 1)
}

func TestARemovedModelLeavesNoVectors(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not remove a file that is in use")
	}
	b := newBench(t)
	err := b.open().Embed(t.Context(), numbered(2), 0, func(int, int) { _ = os.Remove(b.model.File()) })
	expect.Refusal(t, err, fault.NotFound, "removed")
	expect.Equal(t, "missed", IsExpected(b.model, b.root), false)
}
