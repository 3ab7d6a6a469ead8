package web

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"nexus/internal/parallel"
)

// coreSize bounds the pages that the force layout moves, whose cost grows faster than their number.
const coreSize = 1500

// arrange lays out the best connected pages by force. Each other page goes near
// a neighbour, and pages with none go on the rim.
func arrange(n int, edges [][2]int) []r2.Vec {
	neighbours, order := make([][]int, n), make([]int, n)
	for _, e := range edges {
		if e[0] != e[1] {
			neighbours[e[0]], neighbours[e[1]] = append(neighbours[e[0]], e[1]), append(neighbours[e[1]], e[0])
		}
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(neighbours[b]) - len(neighbours[a]) })
	queue := slices.DeleteFunc(slices.Clone(order[:min(n, coreSize)]), func(i int) bool { return len(neighbours[i]) == 0 })
	random := rand.New(rand.NewPCG(1, 1))
	places, placed := forceLayout(queue, neighbours, random), make([]bool, n)
	for _, i := range queue {
		placed[i] = true
	}
	around := func(radius, turns float64) r2.Vec {
		sin, cos := math.Sincos(2 * math.Pi * turns)
		return r2.Vec{X: radius * cos, Y: radius * sin}
	}
	for next := 0; ; {
		for ; len(queue) > 0; queue = queue[1:] {
			for _, i := range neighbours[queue[0]] {
				if !placed[i] {
					anchor := leastConnected(neighbours, placed, i)
					places[i], placed[i], queue = r2.Add(places[anchor], around(0.015+0.05*random.Float64(), random.Float64())), true, append(queue, i)
				}
			}
		}
		for next < n && placed[order[next]] {
			next++
		}
		if next == n {
			return places
		}
		const goldenTurn = 0.381966
		i := order[next]
		places[i], placed[i], queue = around(0.94+0.06*random.Float64(), goldenTurn*float64(next)), true, []int{i}
	}
}

// leastConnected picks the placed neighbour that says most about where a page belongs, which is no hub.
func leastConnected(neighbours [][]int, placed []bool, i int) int {
	return slices.MinFunc(slices.DeleteFunc(slices.Clone(neighbours[i]), func(j int) bool { return !placed[j] }),
		func(a, b int) int { return len(neighbours[a]) - len(neighbours[b]) })
}

// forceLayout lets pages repel and links pull. gonum's own layout has no bound
// on a step, and flies apart on a real wiki's hubs.
func forceLayout(core []int, neighbours [][]int, random *rand.Rand) []r2.Vec {
	const rounds = 120
	size, places, inCore := math.Sqrt(float64(len(core))), make([]r2.Vec, len(neighbours)), make([]bool, len(neighbours))
	next := make([]r2.Vec, len(core))
	for k, i := range core {
		next[k], inCore[i] = r2.Vec{X: size * random.NormFloat64(), Y: size * random.NormFloat64()}, true
	}
	for round := range rounds {
		now := slices.Clone(next)
		for k, i := range core {
			places[i] = now[k]
		}
		parallel.Each(len(core), func(k int) {
			force := r2.Scale(-0.6, now[k]) // towards the centre
			for _, other := range now {
				away := r2.Sub(now[k], other)
				force = r2.Add(force, r2.Scale(1/(r2.Norm2(away)+0.01), away))
			}
			for _, j := range neighbours[core[k]] {
				if link := r2.Sub(places[j], now[k]); inCore[j] {
					force = r2.Add(force, r2.Scale(r2.Norm(link)/float64(len(neighbours[j])+len(neighbours[core[k]])), link))
				}
			}
			longest := size / 3 * math.Pow(1-float64(round)/rounds, 2)
			next[k] = r2.Add(now[k], r2.Scale(min(1, longest/r2.Norm(force)), force))
		})
	}
	reach := 0.0
	for _, at := range next {
		reach = max(reach, r2.Norm(at))
	}
	for k, i := range core {
		places[i] = r2.Scale(0.9/reach, next[k])
	}
	return places
}
