package web

import "math"

// vector is a place on the plane, or a step or a force in it.
type vector struct{ x, y float64 }

func (v vector) plus(w vector) vector { return vector{v.x + w.x, v.y + w.y} }

func (v vector) minus(w vector) vector { return vector{v.x - w.x, v.y - w.y} }

func (v vector) times(factor float64) vector { return vector{factor * v.x, factor * v.y} }

func (v vector) squaredLength() float64 { return v.x*v.x + v.y*v.y }

func (v vector) length() float64 { return math.Hypot(v.x, v.y) }

// around returns a point of the circle about the origin.
func around(radius, turns float64) vector {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return vector{cos, sin}.times(radius)
}
