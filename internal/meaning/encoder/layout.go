package encoder

import (
	"nexus/internal/meaning/kernel"
	"nexus/internal/storage/sealed"
)

var fileKind = sealed.Kind{'n', 'x', 'b', 'e', 'r', 't', '0', '1'}

// The sections of a model's file.
const (
	piecesSection = iota
	entriesSection
	embeddingsSection
	layersSection
	usualSection
	sectionCount
)

// weights points into the file.
type weights struct {
	// embeddings has a column for each token, and positions a row for each place in a text.
	embeddings  kernel.Matrix
	positions   []float32
	afterLookUp layerNorm
	layers      []layer
}

type layer struct {
	queryKeyValue, output, widen, narrow kernel.Matrix
	afterAttention, afterInner           layerNorm
}

type layerNorm struct{ scale, shift []float32 }

func fromSections(sections [][]byte) *Encoder {
	e := &Encoder{usual: kernel.View[Vector](sections[usualSection])}
	e.pieces = sections[piecesSection]
	e.entries = kernel.View[entry](sections[entriesSection])
	e.embeddings = kernel.Matrix{Depth: Width, Bytes: sections[embeddingsSection]}

	rest := unread(sections[layersSection])
	e.positions = rest.floats(MaxTokens * Width)
	e.afterLookUp = rest.layerNorm()
	for len(rest) > 0 {
		e.layers = append(e.layers, rest.layer())
	}
	return e
}

// layersSize is the bytes that fromSections takes for so many layers.
func layersSize(layers int) int {
	const normSize = 2 * 4 * Width
	matrices := kernel.Size(Width, 3*Width+Width+innerWidth) + kernel.Size(innerWidth, Width)
	return 4*MaxTokens*Width + normSize + layers*(matrices+2*normSize)
}

// unread is what is left of the section of the layers.
type unread []byte

func (u *unread) take(size int) []byte {
	taken := (*u)[:size]
	*u = (*u)[size:]
	return taken
}

func (u *unread) floats(count int) []float32 { return kernel.View[float32](u.take(4 * count)) }

func (u *unread) layerNorm() layerNorm { return layerNorm{u.floats(Width), u.floats(Width)} }

func (u *unread) matrix(depth, columns int) kernel.Matrix {
	return kernel.Matrix{Depth: depth, Bytes: u.take(kernel.Size(depth, columns))}
}

func (u *unread) layer() layer {
	return layer{
		queryKeyValue:  u.matrix(Width, 3*Width),
		output:         u.matrix(Width, Width),
		widen:          u.matrix(Width, innerWidth),
		narrow:         u.matrix(innerWidth, Width),
		afterAttention: u.layerNorm(),
		afterInner:     u.layerNorm(),
	}
}
