package encoder

import (
	"math"
	"sync"

	"nexus/internal/meaning/kernel"
)

// pass takes a batch of texts through the layers. Its slices have a row for each token of them all.
type pass struct {
	state, attended, product []float32
	rows                     kernel.Rows
	// keys has one head's keys for one text, with a column for each token.
	keys      [headWidth * MaxTokens]float32
	attention [MaxTokens]float32
}

var passes = sync.Pool{New: func() any { return new(pass) }}

func (p *pass) run(w *weights, texts []Tokens, vectors []Vector) {
	p.lookUp(w, texts)
	for _, l := range w.layers {
		p.multiply(p.state, l.queryKeyValue)
		first := 0
		for _, text := range texts {
			p.attend(first, len(text))
			first += len(text)
		}
		p.multiply(p.attended, l.output)
		l.afterAttention.addAndNormalize(p.state, p.product)

		p.multiply(p.state, l.widen)
		inner := p.product[:4*len(p.state)]
		kernel.GELU(inner)
		p.multiply(inner, l.narrow)
		l.afterInner.addAndNormalize(p.state, p.product)
	}
	rest := p.state
	for i, text := range texts {
		for range text {
			vectors[i].Add((*Vector)(rest), 1)
			rest = rest[Width:]
		}
		vectors[i].Normalize()
	}
}

func (p *pass) lookUp(w *weights, texts []Tokens) {
	p.state = p.state[:0]
	var embedding Vector
	for _, text := range texts {
		for position, token := range text {
			w.embeddings.Get(int(token), embedding[:])
			w.afterLookUp.addAndNormalize(embedding[:], w.positions[position*Width:])
			p.state = append(p.state, embedding[:]...)
		}
	}
	p.attended = kernel.Resize(p.attended, len(p.state))
}

func (p *pass) multiply(values []float32, m kernel.Matrix) {
	p.rows.Load(values, m.Depth)
	p.product = p.rows.Times(m, p.product)
}

// attend lets each token of one text look at the others. The product has their queries, keys and values.
func (p *pass) attend(first, length int) {
	const stride = 3 * Width
	for head := 0; head < Width; head += headWidth {
		queries := p.product[first*stride+head:]
		keys, values := queries[Width:], queries[2*Width:]
		for token := range length {
			for i, key := range keys[token*stride:][:headWidth] {
				p.keys[i*MaxTokens+token] = key
			}
		}
		for token := range length {
			query := queries[token*stride:][:headWidth]
			for at := 0; at < length; at += headWidth {
				kernel.Blend((*[headWidth]float32)(p.attention[at:]), query, p.keys[at:], MaxTokens)
			}
			kernel.Softmax(p.attention[:length])
			out := (*[headWidth]float32)(p.attended[(first+token)*Width+head:])
			kernel.Blend(out, p.attention[:length], values, stride)
		}
	}
}

// addAndNormalize adds to each row of state that of change, and gives it the layer's mean and spread.
func (n layerNorm) addAndNormalize(state, change []float32) {
	scale, shift := (*Vector)(n.scale), (*Vector)(n.shift)
	for at := 0; at < len(state); at += Width {
		row, added := (*Vector)(state[at:]), (*Vector)(change[at:])
		var sum, squares float32
		for i := range row {
			row[i] += added[i]
			sum += row[i]
			squares += row[i] * row[i]
		}
		mean := sum / Width
		inverse := float32(1 / math.Sqrt(float64(squares/Width-mean*mean)+1e-12))
		for i := range row {
			row[i] = (row[i]-mean)*inverse*scale[i] + shift[i]
		}
	}
}
