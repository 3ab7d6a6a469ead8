// Package kernel multiplies matrices, with AVX2 or AVX-512 on amd64, NEON on arm64, and plain Go elsewhere.
//
// A [Matrix] has 8-bit numbers, so it is a quarter of the size and is read from a mapped file as it is.
// The [Rows] that it multiplies have 14-bit ones, which is enough for the outliers in a language model's activations.
package kernel

import (
	"math"
	"unsafe"
)

// A tile is what one call of a kernel computes.
const (
	tileRows    = 6
	tileColumns = 16
)

// MaxDepth is the longest column for which no sum leaves 32 bits.
const MaxDepth = math.MaxInt32 / math.MaxInt8 / rowRange

// Matrix is columns of equal depth, each with a scale and a bias.
//
// Its bytes are panels of 16 columns. A panel has their scales, their biases, and then, for each two places in
// depth, those two numbers of every column.
type Matrix struct {
	// Depth is a multiple of 8.
	Depth int
	Bytes []byte
}

const panelHead = 2 * tileColumns * 4

// NewMatrix returns one of zeros, with room for at least so many columns.
func NewMatrix(depth, columns int) Matrix {
	return Matrix{Depth: depth, Bytes: make([]byte, Size(depth, columns))}
}

// Size is the bytes that a matrix takes.
func Size(depth, columns int) int {
	return RoundUp(columns, tileColumns) / tileColumns * panelSize(depth)
}

func panelSize(depth int) int { return panelHead + depth*tileColumns }

// RoundUp returns the least multiple of step that is n or more.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }

// Columns counts them, with the zeros that fill the last panel.
func (m Matrix) Columns() int { return len(m.Bytes) / panelSize(m.Depth) * tileColumns }

// Slice returns up to count columns, from one that starts a panel.
func (m Matrix) Slice(first, count int) Matrix {
	from := Size(m.Depth, first)
	return Matrix{Depth: m.Depth, Bytes: m.Bytes[from:min(len(m.Bytes), from+Size(m.Depth, count))]}
}

// panel is the part of a matrix that has one column.
type panel struct {
	scales, biases []float32
	numbers        []byte
}

func (m Matrix) panelOf(column int) panel {
	bytes := m.Bytes[column/tileColumns*panelSize(m.Depth):][:panelSize(m.Depth)]
	head := View[float32](bytes[:panelHead])
	return panel{scales: head[:tileColumns], biases: head[tileColumns:], numbers: bytes[panelHead:]}
}

func placeOf(column, depth int) int { return depth/2*2*tileColumns + column%tileColumns*2 + depth%2 }

// Set stores a column.
func (m Matrix) Set(column int, values []float32, bias float32) {
	p := m.panelOf(column)
	scale := largest(values) / math.MaxInt8
	p.scales[column%tileColumns] = scale
	p.biases[column%tileColumns] = bias
	for i, v := range values {
		p.numbers[placeOf(column, i)] = byte(nearest(v / scale))
	}
}

// Get reads a column into values.
func (m Matrix) Get(column int, values []float32) {
	p := m.panelOf(column)
	scale := p.scales[column%tileColumns]
	for i := range values {
		values[i] = scale * float32(int8(p.numbers[placeOf(column, i)]))
	}
}

// View returns bytes as the numbers, or structs of numbers, that they are in this machine's order.
func View[Number any](bytes []byte) []Number {
	var one Number
	return unsafe.Slice((*Number)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(unsafe.Sizeof(one)))
}

// BytesOf is the reverse of View.
func BytesOf[Number any](numbers []Number) []byte {
	var one Number
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(one)))
}
