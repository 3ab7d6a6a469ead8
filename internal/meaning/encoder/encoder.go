// Package encoder turns a text into a vector of what it means, with a BERT model that runs in the process.
//
// [Convert] writes the published weights once in the form that the kernels take, and [Open] maps that file.
package encoder

import (
	"fmt"

	"nexus/internal/meaning/kernel"
	"nexus/internal/parallel"
	"nexus/internal/storage/sealed"
)

// The shape of the model.
const (
	Width = 384
	// MaxTokens is the longest text, with the two tokens that open and close it.
	MaxTokens  = 128
	headWidth  = kernel.BlendWidth
	innerWidth = 4 * Width
)

// Vector has length 1, so the dot product of two is their cosine.
type Vector [Width]float32

// Encoder is an open model. Several goroutines may use it at once.
type Encoder struct {
	file *sealed.File
	tokenizer
	weights
	// usual is the mean vector of words in each script.
	usual []Vector
}

// Open maps a file that Convert wrote. Of the token embeddings, which are most of it, only those in use are read.
func Open(path string) (*Encoder, error) {
	f, err := sealed.Open(path, fileKind)
	if err != nil {
		return nil, err
	}
	if err := f.Check(piecesSection, entriesSection, layersSection, usualSection); err != nil {
		f.Close()
		return nil, err
	}
	e := fromSections(f.Sections[:])
	e.file = f
	return e, nil
}

// Check reads the whole file for damage.
func (e *Encoder) Check() error { return e.file.CheckAll() }

// ID is the same for two files that give the same vectors.
func (e *Encoder) ID() string {
	return fmt.Sprintf("%08x", e.file.Sum(layersSection)^e.file.Sum(embeddingsSection))
}

// Close gives the memory back.
func (e *Encoder) Close() { e.file.Close() }

// batchTokens is about as many as have their activations fit a core's own cache.
const batchTokens = 96

// Embed returns the vector of each text, on every core.
func (e *Encoder) Embed(texts []Tokens) []Vector {
	vectors := make([]Vector, len(texts))
	starts := batchStarts(texts)
	parallel.Each(len(starts)-1, func(i int) {
		p := passes.Get().(*pass)
		defer passes.Put(p)
		p.rows.OnAllCores = len(starts) == 2
		p.run(&e.weights, texts[starts[i]:starts[i+1]], vectors[starts[i]:])
	})
	return vectors
}

// batchStarts returns the place of the first text of each batch, and then their number.
func batchStarts(texts []Tokens) []int {
	var starts []int
	room := 0
	for i, text := range texts {
		if len(text) > 2*room { // most of it would stand out
			starts = append(starts, i)
			room = batchTokens
		}
		room -= len(text)
	}
	return append(starts, len(texts))
}
