package kernel

import (
	"math"
	"sync"
)

// curve is a function, sampled finely enough that its error is below that of 8-bit weights.
type curve [samples]float32

const samples, samplesPerUnit = 4096, 256

func sampled(from float64, f func(float64) float64) *curve {
	var c curve
	for i := range c {
		c[i] = float32(f(from + float64(i)/samplesPerUnit))
	}
	return &c
}

// at takes the distance from the first sample, and is level beyond both ends.
func (c *curve) at(distance float32) float32 {
	return c[min(max(nearest(distance*samplesPerUnit), 0), samples-1)]
}

const normalReach = samples / samplesPerUnit / 2

var (
	normalBelow = sync.OnceValue(func() *curve {
		return sampled(-normalReach, func(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 })
	})
	decay = sync.OnceValue(func() *curve { return sampled(0, func(x float64) float64 { return math.Exp(-x) }) })
)

// GELU weighs each value by the share of a normal distribution that lies below it.
func GELU(values []float32) {
	below := normalBelow()
	for i, v := range values {
		values[i] = v * below.at(v+normalReach)
	}
}

// Softmax turns values into shares that add up to 1, in proportion to their exponents.
func Softmax(values []float32) {
	most := values[0]
	for _, v := range values {
		if v > most {
			most = v
		}
	}
	exponent := decay()
	var sum float32
	for i, v := range values {
		values[i] = exponent.at(most - v)
		sum += values[i]
	}
	inverse := 1 / sum
	for i := range values {
		values[i] *= inverse
	}
}
