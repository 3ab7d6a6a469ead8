package encoder

import (
	"math"
	"slices"
	"strings"

	"nexus/internal/text/words"
)

// Cosine tells how alike two texts are. Unrelated ones have about 0.1.
func (v *Vector) Cosine(other *Vector) float64 {
	var sum float32
	for i, x := range v {
		sum += x * other[i]
	}
	return float64(sum)
}

// Add adds a multiple of another vector.
func (v *Vector) Add(other *Vector, times float32) {
	for i, x := range other {
		v[i] += times * x
	}
}

// Normalize gives a vector the length 1. One of zeros stays.
func (v *Vector) Normalize() {
	scale := float32(1 / math.Sqrt(v.Cosine(v)+1e-20))
	for i := range v {
		v[i] *= scale
	}
}

// Distinguish takes from the vector of a single word what all words in its script have in common.
func (e *Encoder) Distinguish(word string, v *Vector) {
	script := 0
	if words.Cyrillic(word) {
		script = 1
	}
	v.Add(&e.usual[script], -1)
	v.Normalize()
}

// usualWords averages an even sample of the tokenizer's whole words, in Latin and then in Cyrillic.
func (e *Encoder) usualWords() []Vector {
	const sampled, shortest = 400, 5
	usual := make([]Vector, 2)
	for script, isInScript := range []func(string) bool{words.English, words.Russian} {
		var all, sample []Tokens
		for i := range e.pieces.Len() {
			word, isWhole := strings.CutPrefix(string(e.pieces.At(i)), wordMark)
			if isWhole && isInScript(word) && len([]rune(word)) >= shortest {
				all = append(all, Tokens{openToken, e.entries[i].id, closeToken})
			}
		}
		if len(all) < sampled { // too few to tell
			continue
		}
		for run := range slices.Chunk(all, len(all)/sampled+1) {
			sample = append(sample, run[0])
		}
		for _, v := range e.Embed(sample) {
			usual[script].Add(&v, 1/float32(len(sample)))
		}
	}
	return usual
}
