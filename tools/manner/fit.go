package main

import "math"

// example is a row of numbers, of which those that are left out are 0, and its label.
type example struct {
	features []feature
	isYes    bool
}

type feature struct {
	place int
	value float64
}

// fit is logistic regression by gradient descent with momentum, with a penalty on large weights.
func fit(examples []example, width int, penalty float64) (weights []float64) {
	const rounds, pace, momentum = 1000, 1.0, 0.95
	weights = make([]float64, width)
	slope := make([]float64, width)
	for range rounds {
		for i, weight := range weights {
			slope[i] = momentum*slope[i] + penalty*weight
		}
		for _, e := range examples {
			miss := e.miss(weights)
			for _, f := range e.features {
				slope[f.place] += miss * f.value
			}
		}
		for i := range weights {
			weights[i] -= pace * slope[i] / float64(len(examples))
		}
	}
	return weights
}

// miss is by how much the chance that weights give it is too high.
func (e example) miss(weights []float64) float64 {
	odds := 0.0
	for _, f := range e.features {
		odds += weights[f.place] * f.value
	}
	chance := 1 / (1 + math.Exp(-odds))
	if e.isYes {
		return chance - 1
	}
	return chance
}
