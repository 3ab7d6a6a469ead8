//go:build !purego

package kernel

func fastest() kernels {
	return kernels{name: "neon", tile: tileNEON, quantize: plainQuantize, blend: blendNEON}
}

//go:noescape
func tileNEON(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)

//go:noescape
func blendNEON(out *[BlendWidth]float32, weights, rows []float32, stride int)
