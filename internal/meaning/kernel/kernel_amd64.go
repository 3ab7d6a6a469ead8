//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func supported() []kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []kernels{plain}
	}
	avx2 := kernels{name: "avx2", tile: tileAVX2, quantize: quantizeAVX2, blend: blendAVX2}
	if !cpu.X86.HasAVX512VNNI || !cpu.X86.HasAVX512BW {
		return []kernels{avx2, plain}
	}
	avx512 := kernels{name: "avx512", tile: tileAVX512, quantize: quantizeAVX2, blend: blendAVX2}
	return []kernels{avx512, avx2, plain}
}

//go:noescape
func tileAVX512(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)

//go:noescape
func tileAVX2(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)

//go:noescape
func quantizeAVX2(out []int16, values []float32) float32

//go:noescape
func blendAVX2(out *[BlendWidth]float32, weights, rows []float32, stride int)
