package kernel

import (
	"math"
	"slices"

	"nexus/internal/parallel"
)

// rowRange is the largest number in a row.
const rowRange = 1<<13 - 1

// Rows is vectors that are ready to be multiplied. The zero value is empty, and its memory is used again by each Load.
type Rows struct {
	// OnAllCores shares the columns of each product among the cores, for a caller that leaves them idle.
	OnAllCores bool

	depth   int
	numbers []int16
	// scales has one for each row, and for those that fill the last tile.
	scales []float32
}

// Load takes vectors of one depth that follow each other.
func (r *Rows) Load(values []float32, depth int) {
	count := len(values) / depth
	r.depth = depth
	r.scales = Resize(r.scales, RoundUp(count, tileRows))
	r.numbers = Resize(r.numbers, len(r.scales)*depth)
	clear(r.scales[count:])
	for i := range count {
		r.scales[i] = active.quantize(r.numbers[i*depth:][:depth], values[i*depth:][:depth])
	}
}

// Times returns the product of each row with each column, plus that column's bias. It uses the memory of out.
// The rows of the product are m.Columns() long, and a few of no use may follow them.
func (r *Rows) Times(m Matrix, out []float32) []float32 {
	if m.Depth != r.depth {
		panic("kernel: the depths differ")
	}
	columns := m.Columns()
	out = Resize(out, len(r.scales)*columns)
	timesPanel := func(i int) {
		column := i * tileColumns
		panel := m.Slice(column, tileColumns).Bytes
		for row := 0; row < len(r.scales); row += tileRows {
			active.tile(out[row*columns+column:], columns, r.numbers[row*r.depth:], r.scales[row:], panel, r.depth)
		}
	}
	if r.OnAllCores {
		parallel.Each(columns/tileColumns, timesPanel)
		return out
	}
	for i := range columns / tileColumns {
		timesPanel(i)
	}
	return out
}

// Resize returns a slice of a length, in the memory of old if that has room. It may hold anything.
func Resize[T any](old []T, length int) []T { return slices.Grow(old[:0], length)[:length] }

// tiny keeps a vector of zeros from being divided by zero.
const tiny = 1e-30

func largest(values []float32) float32 {
	most := math.Float32bits(tiny)
	for _, v := range values {
		most = max(most, math.Float32bits(v)&^(1<<31)) // without their signs, floats are ordered as their bits are
	}
	return math.Float32frombits(most)
}

// nearest rounds a number under 4 million: in the sum, the last bits count whole units.
func nearest(v float32) int32 {
	const shift = 3 << 22
	return int32(math.Float32bits(v+shift) - math.Float32bits(shift))
}
