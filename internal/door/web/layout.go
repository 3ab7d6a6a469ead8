package web

import (
	"math"
	"math/rand/v2"
	"slices"

	"nexus/internal/parallel"
)

// coreSize bounds the pages that the force layout moves, whose cost grows faster than their number.
const coreSize = 1500

// layout is a graph whose pages, known by their indexes, are being given places.
type layout struct {
	neighbours [][]int
	places     []vector
	isPlaced   []bool
	random     *rand.Rand
}

// arrange lays out the best connected pages by force. Each other page goes near
// a neighbour, and pages with none go on the rim.
func arrange(pages int, edges [][2]int) []vector {
	l := newLayout(pages, edges)
	order := l.byLinks()
	core := slices.Clone(order[:min(pages, coreSize)])
	core = slices.DeleteFunc(core, func(page int) bool { return l.links(page) == 0 })
	l.placeByForce(core)
	l.spreadFrom(core...)
	for rank, page := range order {
		if !l.isPlaced[page] {
			const goldenTurn = 0.381966
			l.place(page, around(0.94+0.06*l.random.Float64(), goldenTurn*float64(rank)))
			l.spreadFrom(page)
		}
	}
	return l.places
}

func newLayout(pages int, edges [][2]int) *layout {
	l := &layout{
		neighbours: make([][]int, pages),
		places:     make([]vector, pages),
		isPlaced:   make([]bool, pages),
		random:     rand.New(rand.NewPCG(1, 1)),
	}
	for _, edge := range edges {
		from, to := edge[0], edge[1]
		if from != to {
			l.neighbours[from] = append(l.neighbours[from], to)
			l.neighbours[to] = append(l.neighbours[to], from)
		}
	}
	return l
}

func (l *layout) links(page int) int { return len(l.neighbours[page]) }

// byLinks returns the pages, the best connected first.
func (l *layout) byLinks() []int {
	order := make([]int, len(l.places))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return l.links(b) - l.links(a) })
	return order
}

func (l *layout) place(page int, at vector) {
	l.places[page] = at
	l.isPlaced[page] = true
}

// spreadFrom places all that can be reached from some pages that have their places.
func (l *layout) spreadFrom(queue ...int) {
	for ; len(queue) > 0; queue = queue[1:] {
		for _, page := range l.neighbours[queue[0]] {
			if !l.isPlaced[page] {
				nearby := around(0.015+0.05*l.random.Float64(), l.random.Float64())
				l.place(page, l.places[l.anchorOf(page)].plus(nearby))
				queue = append(queue, page)
			}
		}
	}
}

// anchorOf picks the placed neighbour that says most about where a page belongs, which is no hub.
func (l *layout) anchorOf(page int) int {
	placed := slices.DeleteFunc(slices.Clone(l.neighbours[page]), func(other int) bool { return !l.isPlaced[other] })
	return slices.MinFunc(placed, func(a, b int) int { return l.links(a) - l.links(b) })
}

// placeByForce lets pages repel and links pull. Each step is bounded, or it would fly apart on a real wiki's hubs.
func (l *layout) placeByForce(core []int) {
	const rounds = 120
	size := math.Sqrt(float64(len(core)))
	next := make([]vector, len(core))
	for i := range next {
		next[i] = vector{l.random.NormFloat64(), l.random.NormFloat64()}.times(size)
	}
	for round := range rounds {
		now := slices.Clone(next)
		for i, page := range core {
			l.place(page, now[i])
		}
		longestStep := size / 3 * math.Pow(1-float64(round)/rounds, 2)
		parallel.Each(len(core), func(i int) {
			force := l.forceOn(core[i], now)
			next[i] = now[i].plus(force.times(min(1, longestStep/force.length())))
		})
	}
	reach := 0.0
	for _, at := range next {
		reach = max(reach, at.length())
	}
	for i, page := range core {
		l.place(page, next[i].times(0.9/reach))
	}
}

func (l *layout) forceOn(page int, crowd []vector) vector {
	here := l.places[page]
	force := here.times(-0.6) // towards the centre
	for _, other := range crowd {
		away := here.minus(other)
		force = force.plus(away.times(1 / (away.squaredLength() + 0.01)))
	}
	for _, neighbour := range l.neighbours[page] {
		if l.isPlaced[neighbour] {
			link := l.places[neighbour].minus(here)
			pull := link.length() / float64(l.links(neighbour)+l.links(page))
			force = force.plus(link.times(pull))
		}
	}
	return force
}
