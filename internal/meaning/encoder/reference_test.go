package encoder

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nexus/internal/meaning/kernel"
)

// published opens the real model, which .ci/model installs.
func published(t testing.TB) *Encoder {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(os.Getenv("NEXUS_TEST_MODEL"), "*.model"))
	if len(files) == 0 {
		t.Skip("set NEXUS_TEST_MODEL to the folder of the installed model, as .ci/model does")
	}
	e, err := Open(files[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// reference is a line that tools/reference prints.
type reference struct {
	Text   string
	Tokens Tokens
	Vector Vector
}

func readReferences(t *testing.T) (all []reference) {
	t.Helper()
	file, err := os.Open(os.Getenv("NEXUS_TEST_REFERENCE"))
	if err != nil {
		t.Fatalf("NEXUS_TEST_REFERENCE must name the output of tools/reference: %v", err)
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var r reference
		if err := lines.Decode(&r); err != nil {
			t.Fatal(err)
		}
		r.Vector.Normalize()
		all = append(all, r)
	}
	return all
}

func TestTokensAndVectorsAreTheReferences(t *testing.T) {
	e := published(t)
	references := readReferences(t)
	var texts []Tokens
	for _, r := range references {
		tokens := e.Tokenize(r.Text, MaxTokens)
		if !slices.Equal(tokens, r.Tokens) {
			t.Errorf("%q has the tokens\n%v, not\n%v", r.Text, tokens, r.Tokens)
		}
		texts = append(texts, tokens)
	}
	least := 1.0
	for i, v := range e.Embed(texts) {
		least = min(least, v.Cosine(&references[i].Vector))
	}
	t.Logf("%s kernels: the least cosine of %d texts is %.5f", kernel.Name(), len(texts), least)
	if len(texts) == 0 || !(least > 0.99) {
		t.Error("that is too little")
	}
}

// BenchmarkEmbed has the shapes that tools/reference times.
func BenchmarkEmbed(b *testing.B) {
	e := published(b)
	shapes := []struct {
		name          string
		texts, length int
	}{{"question", 1, 24}, {"words", 192, 5}, {"gists", 16, 64}}
	for _, s := range shapes {
		tokens := make(Tokens, s.texts*s.length)
		for i := range tokens {
			tokens[i] = rand.Uint32N(250_000)
		}
		texts := slices.Collect(slices.Chunk(tokens, s.length))
		b.Run(s.name, func(b *testing.B) {
			for b.Loop() {
				e.Embed(texts)
			}
			b.ReportMetric(float64(b.N*len(tokens))/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
