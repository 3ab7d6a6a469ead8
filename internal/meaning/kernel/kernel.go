package kernel

// kernels is the loops that take the time, as written for one kind of processor.
type kernels struct {
	name string
	// tile multiplies 6 rows by a panel. The rows of out are stride apart.
	tile func(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)
	// quantize fills out with values divided by the scale that it returns.
	quantize func(out []int16, values []float32) float32
	blend    func(out *[BlendWidth]float32, weights, rows []float32, stride int)
}

var active = fastest()

// fastest relies on the order in which each processor's file lists its kernels.
func fastest() kernels { return supported()[0] }

// Name tells which kernels are in use: "avx512", "avx2", "neon" or "go".
func Name() string { return active.name }

// AreVectorized reports whether this processor has kernels of its own. The plain ones take many times as long.
func AreVectorized() bool { return active.name != plain.name }

// BlendWidth is the length of the rows that Blend adds up.
const BlendWidth = 32

// Blend sets out to the sum of rows, each times its weight. The rows start stride apart.
func Blend(out *[BlendWidth]float32, weights, rows []float32, stride int) {
	active.blend(out, weights, rows[:(len(weights)-1)*stride+BlendWidth], stride)
}

var plain = kernels{name: "go", tile: plainTile, quantize: plainQuantize, blend: plainBlend}

func plainTile(out []float32, stride int, rows []int16, scales []float32, bytes []byte, depth int) {
	p := Matrix{Depth: depth, Bytes: bytes}.panelOf(0)
	for row := range tileRows {
		for first := 0; first < tileColumns; first += 4 {
			for i, sum := range fourSums(rows[row*depth:][:depth], p.numbers[2*first:]) {
				out[row*stride+first+i] = float32(sum)*scales[row]*p.scales[first+i] + p.biases[first+i]
			}
		}
	}
}

// fourSums takes as many columns as have their sums fit the registers.
func fourSums(row []int16, columns []byte) [4]int32 {
	var a, b, c, d int32
	for i := 0; i+1 < len(row); i += 2 {
		even, odd := int32(row[i]), int32(row[i+1])
		pairs := (*[8]byte)(columns[i*tileColumns:])
		a += even*int32(int8(pairs[0])) + odd*int32(int8(pairs[1]))
		b += even*int32(int8(pairs[2])) + odd*int32(int8(pairs[3]))
		c += even*int32(int8(pairs[4])) + odd*int32(int8(pairs[5]))
		d += even*int32(int8(pairs[6])) + odd*int32(int8(pairs[7]))
	}
	return [4]int32{a, b, c, d}
}

func plainQuantize(out []int16, values []float32) float32 {
	scale := largest(values) / rowRange
	inverse := 1 / scale
	for i, v := range values {
		out[i] = int16(nearest(v * inverse))
	}
	return scale
}

func plainBlend(out *[BlendWidth]float32, weights, rows []float32, stride int) {
	clear(out[:])
	for i, weight := range weights {
		for j, v := range (*[BlendWidth]float32)(rows[i*stride:]) {
			out[j] += weight * v
		}
	}
}
