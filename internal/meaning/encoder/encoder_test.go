package encoder_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/toymodel"
	"nexus/internal/meaning/encoder"
	"nexus/internal/meaning/model"
)

func open(t *testing.T, m toymodel.Model) *encoder.Encoder {
	t.Helper()
	dir := t.TempDir()
	if err := m.InstallIn(dir); err != nil {
		t.Fatal(err)
	}
	e, err := model.Folder(dir).Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func TestAWordIsCutIntoItsLikeliestPieces(t *testing.T) {
	m := toymodel.New()
	m.Pieces = []string{"<s>", "<pad>", "</s>", "<unk>", "▁", "▁a", "▁ab", "b", "bcd", "c", "d", "й", "s"}
	e := open(t, m)
	for text, want := range map[string]string{
		"":                   "",
		"abcd":               "▁a bcd", // which the longest first piece would miss
		" a\u00a0\tab\r\n":   "▁a ▁ab",
		"\uFEFFａ\x00b":       "▁ab",
		"и\u0306":            "▁ й",
		"a??b\xff":           "▁a <unk> b",
		"<s>":                "▁ <unk> s <unk>",
		"a a a a a a a a ab": "▁a ▁a ▁a ▁a ▁a ▁a",
	} {
		var pieces []string
		for _, token := range e.Tokenize(text, 8) {
			pieces = append(pieces, m.Pieces[token])
		}
		expect.Equal(t, text, pieces, strings.Fields("<s> "+want+" </s>"))
	}
}

const layer = "encoder.layer.0."

// withLayer gives the toy one of random weights.
func withLayer() toymodel.Model {
	const width = encoder.Width
	m, random := toymodel.New(), rand.New(rand.NewPCG(3, 4))
	m.Tensors["embeddings.position_embeddings.weight"] = toymodel.Noise(random, encoder.MaxTokens, width, 1)
	for name, shape := range map[string][2]int{
		"attention.self.query": {width, width}, "attention.self.key": {width, width},
		"attention.self.value": {width, width}, "attention.output.dense": {width, width},
		"intermediate.dense": {4 * width, width}, "output.dense": {width, 4 * width},
		"attention.output.LayerNorm": {1, width}, "output.LayerNorm": {1, width},
	} {
		weights, biases := toymodel.Noise(random, shape[0], shape[1], 0.08), shape[0]
		if shape[0] == 1 {
			weights, biases = toymodel.Noise(random, 1, width, 1), width
		}
		m.Tensors[layer+name+".weight"] = weights
		m.Tensors[layer+name+".bias"] = toymodel.Noise(random, 1, biases, 0.1)
	}
	return m
}

// textbook is the model as its paper has it, in floats and with no regard for speed.
type textbook map[string]toymodel.Tensor

func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func (m textbook) dense(x []float32, name string) (out []float32) {
	for i, row := range m[layer+name+".weight"] {
		out = append(out, dot(x, row)+m[layer+name+".bias"][0][i])
	}
	return out
}

func (m textbook) addAndNormalize(x, change []float32, name string) []float32 {
	x = slices.Clone(x)
	var mean float32
	for i := range x {
		x[i] += change[i]
		mean += x[i] / encoder.Width
	}
	spread := float32(math.Sqrt(float64(dot(x, x)/encoder.Width - mean*mean)))
	for i := range x {
		x[i] = (x[i]-mean)/spread*m[name+".LayerNorm.weight"][0][i] + m[name+".LayerNorm.bias"][0][i]
	}
	return x
}

func attend(query []float32, keys, values toymodel.Tensor) []float32 {
	const headWidth = 32
	out := make([]float32, encoder.Width)
	for i := range out {
		head := i / headWidth * headWidth
		var total float32
		for token, key := range keys {
			share := float32(math.Exp(float64(dot(query[head:][:headWidth], key[head:])) / math.Sqrt(headWidth)))
			out[i] += share * values[token][i]
			total += share
		}
		out[i] /= total
	}
	return out
}

func (m textbook) embed(tokens encoder.Tokens) (mean encoder.Vector) {
	var states, keys, values toymodel.Tensor
	for i, token := range tokens {
		word, position := m["embeddings.word_embeddings.weight"][token], m["embeddings.position_embeddings.weight"][i]
		x := m.addAndNormalize(word, position, "embeddings")
		states = append(states, x)
		keys = append(keys, m.dense(x, "attention.self.key"))
		values = append(values, m.dense(x, "attention.self.value"))
	}
	for _, x := range states {
		attended := attend(m.dense(x, "attention.self.query"), keys, values)
		x = m.addAndNormalize(x, m.dense(attended, "attention.output.dense"), layer+"attention.output")
		inner := m.dense(x, "intermediate.dense")
		for i, v := range inner {
			inner[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
		}
		mean.Add((*encoder.Vector)(m.addAndNormalize(x, m.dense(inner, "output.dense"), layer+"output")), 1)
	}
	mean.Normalize()
	return mean
}

func TestALayerComputesWhatTheTextbookSays(t *testing.T) {
	m := withLayer()
	e := open(t, m)
	long := e.Tokenize(strings.Repeat("dog cat bread queue ", 9), encoder.MaxTokens) // longer than a head is wide
	texts := []encoder.Tokens{e.Tokenize("dog", 9), long, e.Tokenize("", 9)}
	got := e.Embed(slices.Repeat(texts, 3)) // which takes more than one batch
	for i, text := range texts {
		want := textbook(m.Tensors).embed(text)
		if cosine := want.Cosine(&got[i]); !(cosine > 0.999) {
			t.Errorf("text %d has the cosine %g", i, cosine)
		}
		if alone := e.Embed(texts[i : i+1])[0]; alone != got[i] || alone != got[i+6] {
			t.Errorf("text %d has another vector beside other texts", i)
		}
	}
}
