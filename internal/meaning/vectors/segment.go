package vectors

import (
	"maps"
	"slices"

	"nexus/internal/meaning/encoder"
	"nexus/internal/meaning/kernel"
	"nexus/internal/storage/sealed"
)

var segmentKind = sealed.Kind{'n', 'x', 'v', 'e', 'c', 's', '0', '1'}

// shelf is a kind of vector. Each has two sections of a segment: its keys, and a matrix with a column for each.
type shelf int

const (
	wordShelf shelf = iota
	textShelf
	shelves
)

// segment is one file of vectors. It has what the saves from first to last added.
type segment struct {
	*sealed.File
	first, last int
}

func (s segment) keys(of shelf) sealed.Table { return s.Sections[2*of] }

func (s segment) matrix(of shelf) kernel.Matrix {
	return kernel.Matrix{Depth: encoder.Width, Bytes: s.Sections[2*of+1]}
}

func (s segment) size() int { return s.keys(wordShelf).Len() + s.keys(textShelf).Len() }

func openSegment(path string) (*sealed.File, error) {
	f, err := sealed.Open(path, segmentKind)
	if err != nil {
		return nil, err
	}
	if err := f.CheckAll(); err != nil { // which costs little, since a question reads it all
		f.Close()
		return nil, err
	}
	return f, nil
}

// draft is a segment in the making. Under each key it has what reads the vector, so that a merge copies them once.
type draft [shelves]map[string]func(*encoder.Vector)

func newDraft() draft { return draft{{}, {}} }

func (d draft) size() int { return len(d[wordShelf]) + len(d[textShelf]) }

func (d draft) add(to shelf, key string, v *encoder.Vector) {
	d[to][key] = func(into *encoder.Vector) { *into = *v }
}

func (d draft) addAll(s segment) {
	for of := range shelves {
		keys, matrix := s.keys(of), s.matrix(of)
		for i := range keys.Len() {
			d[of][string(keys.At(i))] = func(into *encoder.Vector) { matrix.Get(i, into[:]) }
		}
	}
}

func (d draft) write(path string) error {
	var sections [][]byte
	var v encoder.Vector
	for _, vectors := range d {
		keys := slices.Sorted(maps.Keys(vectors))
		matrix := kernel.NewMatrix(encoder.Width, len(keys))
		for i, key := range keys {
			vectors[key](&v)
			matrix.Set(i, v[:], 0)
		}
		sections = append(sections, sealed.TableOf(keys), matrix.Bytes)
	}
	return sealed.Write(path, segmentKind, sections...)
}
