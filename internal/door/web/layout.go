package web

import (
	"math"
	"math/rand/v2"
	"slices"

	"nexus/internal/parallel"
)

// coreSize bounds the pages that the force layout moves, whose cost grows faster than their number.
const coreSize = 1500

// arrange lays out the best connected pages by force. Each other page goes near
// a neighbour, and pages with none go on the rim.
func arrange(n int, edges [][2]int) []vector {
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
	for next := 0; ; {
		for ; len(queue) > 0; queue = queue[1:] {
			for _, i := range neighbours[queue[0]] {
				if !placed[i] {
					anchor := leastConnected(neighbours, placed, i)
					places[i], placed[i], queue = places[anchor].plus(around(0.015+0.05*random.Float64(), random.Float64())), true, append(queue, i)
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

// forceLayout lets pages repel and links pull. Each step is bounded, or it would fly apart on a real wiki's hubs.
func forceLayout(core []int, neighbours [][]int, random *rand.Rand) []vector {
	const rounds = 120
	size, places, inCore := math.Sqrt(float64(len(core))), make([]vector, len(neighbours)), make([]bool, len(neighbours))
	next := make([]vector, len(core))
	for k, i := range core {
		next[k], inCore[i] = vector{random.NormFloat64(), random.NormFloat64()}.times(size), true
	}
	for round := range rounds {
		now := slices.Clone(next)
		for k, i := range core {
			places[i] = now[k]
		}
		parallel.Each(len(core), func(k int) {
			force := now[k].times(-0.6) // towards the centre
			for _, other := range now {
				away := now[k].minus(other)
				force = force.plus(away.times(1 / (away.squaredLength() + 0.01)))
			}
			for _, j := range neighbours[core[k]] {
				if inCore[j] {
					link := places[j].minus(now[k])
					force = force.plus(link.times(link.length() / float64(len(neighbours[j])+len(neighbours[core[k]]))))
				}
			}
			longest := size / 3 * math.Pow(1-float64(round)/rounds, 2)
			next[k] = now[k].plus(force.times(min(1, longest/force.length())))
		})
	}
	reach := 0.0
	for _, at := range next {
		reach = max(reach, at.length())
	}
	for k, i := range core {
		places[i] = next[k].times(0.9 / reach)
	}
	return places
}
