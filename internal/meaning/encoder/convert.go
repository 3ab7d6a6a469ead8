package encoder

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"nexus/internal/meaning/kernel"
	"nexus/internal/storage/sealed"
)

// Convert reads a model's model.safetensors and tokenizer.json, and writes the file that Open takes.
func Convert(weightsPath, tokenizerPath, path string) error {
	sections := make([][]byte, sectionCount)
	entries, err := readPieces(tokenizerPath)
	if err != nil {
		return err
	}
	sections[piecesSection], sections[entriesSection] = sortPieces(entries)

	source, err := openTensors(weightsPath)
	if err != nil {
		return err
	}
	defer source.file.Close()
	const embeddings = "embeddings.word_embeddings.weight"
	sections[embeddingsSection] = kernel.NewMatrix(Width, source.rows(embeddings)).Bytes
	sections[layersSection] = make([]byte, layersSize(source.countLayers()))
	e := fromSections(sections)
	source.eachRow(embeddings, Width, func(token int, row []float32) { e.embeddings.Set(token, row, 0) })
	source.fill(&e.weights)
	if source.err != nil {
		return source.err
	}
	sections[usualSection] = kernel.BytesOf(e.usualWords())
	return sealed.Write(path, fileKind, sections...)
}

// readPieces leaves out the special tokens, so that a text cannot hold one.
func readPieces(path string) (map[string]entry, error) {
	data, err := os.ReadFile(path)
	entries := map[string]entry{}
	for id, pair := range gjson.GetBytes(data, "model.vocab").Array() {
		if score := pair.Get("1").Float(); score != 0 {
			entries[pair.Get("0").String()] = entry{uint32(id), float32(score)}
		}
	}
	return entries, err
}

func sortPieces(byPiece map[string]entry) (pieces, entries []byte) {
	sorted := slices.Sorted(maps.Keys(byPiece))
	inOrder := make([]entry, len(sorted))
	for i, piece := range sorted {
		inOrder[i] = byPiece[piece]
	}
	return sealed.TableOf(sorted), kernel.BytesOf(inOrder)
}

func layerName(i int) string { return fmt.Sprintf("encoder.layer.%d.", i) }

func (t *tensors) countLayers() (count int) {
	for t.rows(layerName(count)+"output.dense.weight") > 0 {
		count++
	}
	return count
}

func (t *tensors) fill(w *weights) {
	t.copyTo(w.positions, "embeddings.position_embeddings.weight")
	var firstSegment Vector // which every token is in
	t.copyTo(firstSegment[:], "embeddings.token_type_embeddings.weight")
	for row := range slices.Chunk(w.positions, Width) {
		(*Vector)(row).Add(&firstSegment, 1)
	}
	t.fillNorm(w.afterLookUp, "embeddings.LayerNorm")
	for i, l := range w.layers {
		name := layerName(i)
		t.fillDense(l.queryKeyValue.Slice(0, Width), name+"attention.self.query", float32(1/math.Sqrt(headWidth)))
		t.fillDense(l.queryKeyValue.Slice(Width, Width), name+"attention.self.key", 1)
		t.fillDense(l.queryKeyValue.Slice(2*Width, Width), name+"attention.self.value", 1)
		t.fillDense(l.output, name+"attention.output.dense", 1)
		t.fillNorm(l.afterAttention, name+"attention.output.LayerNorm")
		t.fillDense(l.widen, name+"intermediate.dense", 1)
		t.fillDense(l.narrow, name+"output.dense", 1)
		t.fillNorm(l.afterInner, name+"output.LayerNorm")
	}
}

func (t *tensors) fillNorm(n layerNorm, name string) {
	t.copyTo(n.scale, name+".weight")
	t.copyTo(n.shift, name+".bias")
}

func (t *tensors) fillDense(m kernel.Matrix, name string, times float32) {
	biases := make([]float32, m.Columns())
	t.copyTo(biases, name+".bias")
	t.eachRow(name+".weight", m.Depth, func(column int, row []float32) {
		for i := range row {
			row[i] *= times
		}
		m.Set(column, row, biases[column]*times)
	})
}
