//go:build !purego

package kernel

func supported() []kernels {
	neon := kernels{name: "neon", tile: tileNEON, quantize: plainQuantize, blend: blendNEON}
	return []kernels{neon, plain}
}

//go:noescape
func tileNEON(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)

//go:noescape
func blendNEON(out *[BlendWidth]float32, weights, rows []float32, stride int)
